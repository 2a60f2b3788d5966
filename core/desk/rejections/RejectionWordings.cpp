#include "core/desk/ReasonWording.h"
#include "core/domain/Text.h"

namespace redrive::desk {

std::map<Reason, Wording> rejectionWordings() {
    return {
        {Reason::CanResubmit,
         {Verdict::Ready, Text::tr("Ready"), Text::tr("Each enters its flow, once"),
          Text::tr("Its cells are valid now. Resubmitting enters it into its flow once; the original stays readable, "
                   "and cannot be sent as well.")}},
        {Reason::CanReread,
         {Verdict::Ready, Text::tr("Ready"), Text::tr("The files are read again, from where they stopped"),
          Text::tr(
              "The file will be read again under today's settings. No record that has entered will enter again.")}},
        {Reason::ResubmitAnyway,
         {Verdict::Ready, Text::tr("Ready"), Text::tr("Resubmitted by your decision"),
          Text::tr("It will be resubmitted, as you decided.")}},
        {Reason::NeedsRepair,
         {Verdict::Blocked, Text::tr("Needs a repair"), Text::tr("As they are, they would be rejected again"),
          Text::tr("As it is, it would be rejected again. Repair it, change the inbox's settings, or return it to the "
                   "partner.")}},
        {Reason::FileUnfit,
         {Verdict::Blocked, Text::tr("File does not fit"),
          Text::tr("Under the same settings they would be rejected again"),
          Text::tr("Nothing of this file has entered, and it would be rejected again. Change the inbox's settings, or "
                   "ask the partner for a corrected file and dismiss this one.")}},
        {Reason::Returned,
         {Verdict::NeedsDecision, Text::tr("Returned"),
          Text::tr("They went back to the partner, who may send them again"),
          Text::tr("It was returned to the partner, who may send it again; it would then be paid twice. Resubmit it "
                   "only if the partner will not."),
          &Decisions::newKey}},
        {Reason::DeliveredTwice,
         {Verdict::NeedsDecision, Text::tr("Delivered twice"),
          Text::tr("A file with the same content has entered already"),
          Text::tr("A file with the same content has entered already, so this one is held. Dismiss it unless both were "
                   "meant."),
          &Decisions::evenIfAlike}},
    };
}

} // namespace redrive::desk
