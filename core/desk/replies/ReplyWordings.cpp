#include "core/desk/ReasonWording.h"
#include "core/domain/Text.h"

namespace redrive::desk {

std::map<Reason, Wording> replyWordings() {
    using enum Verdict;
    return {
        {Reason::SameIdAgain,
         {Ready, Text::tr("May be done"), Text::tr("Sent again under the same key and correlation id"),
          Text::tr("A retry sends the request again under the same key and correlation id, so a responder that "
                   "honours keys cannot do it twice."),
          nullptr, Tone::Warning}},
        {Reason::MayRunTwice,
         {NeedsDecision, Text::tr("Could run twice"),
          Text::tr("Their requests may have been done, or still be on the topic"),
          Text::tr("A retry puts the request on its topic a second time. Unless the responder looks at its "
                   "idempotencyKey header, it could be done twice."),
          &Decisions::evenIfUnknown}},
        {Reason::MayBeAnswered,
         {NeedsDecision, Text::tr("May be answered"), Text::tr("An unmatched reply names each of them"),
          Text::tr("Retry it only if that reply is not its own."), &Decisions::evenIfUnknown}},
        {Reason::SentTwice,
         {Ready, Text::tr("Could run twice"), Text::tr("Put on their topics again, by your decision"),
          Text::tr("The request will be put on its topic again, as you decided."), nullptr, Tone::Warning}},
        {Reason::CanMatch,
         {Ready, Text::tr("Ready"),
          Text::tr("Each takes the reply that its diagnosis shows as its own; nothing is sent again"),
          Text::tr("The reply that the diagnosis shows will count as the reply to this request.")}},
        {Reason::NothingToMatch,
         {Blocked, Text::tr("No such reply"), Text::tr("No unmatched reply names them"),
          Text::tr("No unmatched reply names this transaction's record."), nullptr, Tone::Neutral}},
        {Reason::OnlyByMatch,
         {Blocked, Text::tr("A reply"), Text::tr("They are replies, which are matched and never resubmitted"),
          Text::tr("It is a reply, so it cannot be resubmitted. Match it with its transaction, or look into it and "
                   "dismiss it."),
          nullptr, Tone::Neutral}},
    };
}

} // namespace redrive::desk
