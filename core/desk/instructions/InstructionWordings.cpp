#include "core/desk/ReasonWording.h"
#include "core/domain/Text.h"

namespace redrive::desk {

std::map<Reason, Wording> instructionWordings() {
    using enum Verdict;
    return {
        {Reason::CanPay,
         {Ready, Text::tr("Ready"), Text::tr("Paid now, on today's business date"),
          Text::tr("The account has the funds. A retry pays it on the business date, {businessDate}. The payment "
                   "claims its due date, {date}, so nothing can pay that date again.")}},
        {Reason::StillShort,
         {Blocked, Text::tr("Still short"), Text::tr("Their accounts still lack the funds"),
          Text::tr("The account still lacks the funds. It becomes ready once they are there.")}},
        {Reason::InstructionOff,
         {Blocked, Text::tr("Disabled"), Text::tr("Their instructions are disabled or deleted"),
          Text::tr("Its instruction is disabled or deleted. Enable it to pay this date, or dismiss the case."), nullptr,
          Tone::Neutral}},
        {Reason::InactiveAccount,
         {Blocked, Text::tr("Account not active"), Text::tr("One of their accounts is not active"),
          Text::tr("The account that pays or the one that is paid is not active. It becomes ready once both are.")}},
        {Reason::NotDueYet,
         {Blocked, Text::tr("Not due yet"), Text::tr("Their due dates are after the business date"),
          Text::tr("It is due on {date}, and the business date has moved back to {businessDate}. It can be paid from "
                   "its due date on.")}},
        {Reason::WholeJobOnly,
         {Blocked, Text::tr("Whole job only"), Text::tr("Fineract cannot run one instruction; run the job"),
          Text::tr("Fineract can only run the whole job, which pays what is due on the business date and still unpaid. "
                   "Run the job before the date moves. After that, pay by hand and dismiss this case.")}},
        {Reason::CanRunInstructions,
         {Ready, Text::tr("Ready"), Text::tr("Pays every standing instruction that is due and unpaid"),
          Text::tr("A run pays every instruction that is due on {businessDate} and still unpaid. Running the job from "
                   "Instructions shows those payments first.")}},
        {Reason::WouldPayTwice,
         {Blocked, Text::tr("Would pay twice"), Text::tr("It would pay standing instructions a second time"),
          Text::tr("The business date has moved back, and Fineract would pay instructions a second time for it."),
          nullptr, Tone::Bad}},
    };
}

} // namespace redrive::desk
