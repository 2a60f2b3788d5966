#include "core/desk/ReasonWording.h"
#include "core/domain/Text.h"

namespace redrive::desk {

std::map<Reason, Wording> transactionWordings() {
    const auto ready = [](const QString& summary, const QString& explanation, const QString& label = {},
                          std::optional<Tone> tone = {}) {
        return Wording{
            Verdict::Ready, label.isEmpty() ? Text::tr("Ready") : label, summary, explanation, nullptr, tone};
    };
    const auto blocked = [](const QString& label, const QString& summary, const QString& explanation, Tone tone) {
        return Wording{Verdict::Blocked, label, summary, explanation, nullptr, tone};
    };
    return {
        {Reason::StepUnderSameKey, ready(Text::tr("The failed step runs again under the same key"),
                                         Text::tr("The failed step will run again under the same key, so a target that "
                                                  "honours keys cannot do it twice."))},
        {Reason::StepUnderNewKey, ready(Text::tr("The refused step runs again under a new key"),
                                        Text::tr("The target refused the step outright, so nothing happened. It will "
                                                 "run again under a new key, and be judged afresh."))},
        {Reason::StepUnderDecidedKey, ready(Text::tr("The failed step runs under a new key, by your decision"),
                                            Text::tr("The failed step will run under a new key, as you decided."))},
        {Reason::RetryEarly, ready(Text::tr("Retried now, ahead of their next automatic retry"),
                                   Text::tr("The engine will retry it by itself. Retrying now only saves the wait."),
                                   Text::tr("Retry due"), Tone::Info)},
        {Reason::CanContinue,
         ready(Text::tr("The failed step counts as done without being run, and the next ones follow"),
               Text::tr("The failed step will count as done without being run."), Text::tr("Skips a step"),
               Tone::Warning)},
        {Reason::CanRethrow,
         ready(Text::tr("The fault goes to the flow's error handler; with none, they end for good"),
               Text::tr("The fault will go to the flow's error handler. With none, the transaction ends for good."),
               Text::tr("May end them"), Tone::Warning)},
        {Reason::CanAbort, ready(Text::tr("Ended for good; what finished steps did is not undone"),
                                 Text::tr("It will end for good. What its finished steps did is not undone."),
                                 Text::tr("For good"), Tone::Bad)},
        {Reason::CanAbortHeld,
         ready(Text::tr("Ended for good, but a checker can still approve their held commands: reject those"),
               Text::tr("It will end for good. Its held command is not withdrawn, and runs if a checker approves it."),
               Text::tr("May still pay"), Tone::Bad)},
        {Reason::FromChosenStep,
         ready(Text::tr("They go on from the chosen step"), Text::tr("It will go on from the chosen step."))},
        {Reason::StepGone,
         ready(Text::tr("Retried at their step, which is configured again"),
               Text::tr("The engine started without its step. Retry it once the step is back, or from another step."),
               Text::tr("Step was gone"), Tone::Warning)},
        {Reason::WaitsForPart, ready(Text::tr("They go on, unless another part is still parked"),
                                     Text::tr("It goes on by itself once the part that failed has completed. Retry it "
                                              "only if that part was aborted."),
                                     Text::tr("Waits for a part"), Tone::Info)},
        {Reason::StepMayBeRenamed,
         {Verdict::NeedsDecision, Text::tr("Could run twice"),
          Text::tr("A step that they went through is gone; if it was renamed, it has its effect again"),
          Text::tr("A step that may have had its effect is no longer configured. Under another name it gets a new key, "
                   "and has that effect again."),
          &Decisions::evenIfUnknown}},
        {Reason::FlowChanged,
         {Verdict::NeedsDecision, Text::tr("Flow changed"),
          Text::tr("Steps that they had reached were changed, so one could run twice or be passed over"),
          Text::tr("Steps that it had reached were renamed, moved or changed, so one could run twice or be passed "
                   "over. Compare its history with its steps, or restore the configuration."),
          &Decisions::evenIfUnknown}},
        {Reason::EditNotApplied,
         blocked(Text::tr("Edit not applied"), Text::tr("An earlier request took effect in place of the edited one"),
                 Text::tr("An earlier request under this key took effect, so the edited one may not have. Check the "
                          "target. Then edit it back and retry, continue, or abort."),
                 Tone::Bad)},
        {Reason::PartAborted,
         blocked(Text::tr("A part ended"), Text::tr("A part of each has ended for good; continue or abort them"),
                 Text::tr("One of its parts has ended for good, so a retry would stop at the join again. Continue "
                          "without that part, or abort."),
                 Tone::Warning)},
        {Reason::OthersWait,
         blocked(Text::tr("Others wait"), Text::tr("Others would wait for them unseen; retry, continue or abort them"),
                 Text::tr("Its parent, or later transactions with its order key, would wait for it unseen. Retry, "
                          "continue or abort it."),
                 Tone::Warning)},
        {Reason::UnderWay, blocked(Text::tr("Under way"), Text::tr("The engine is at work on them"),
                                   Text::tr("The engine is at work on it, and it last moved {age} ago."), Tone::Info)},
        {Reason::NotInThisState, blocked(Text::tr("Not offered"), Text::tr("Their state does not allow this action"),
                                         Text::tr("Its state does not allow this action."), Tone::Neutral)},
        {Reason::NoSuchStep, blocked(Text::tr("No such step"), Text::tr("The engine has no such step for them"),
                                     Text::tr("The engine has no such step for it. Retry it from another step, or "
                                              "start the engine with the configuration that has this one."),
                                     Tone::Warning)},
        {Reason::Ended, blocked(Text::tr("Ended"), Text::tr("They were aborted, and are never retried"),
                                Text::tr("A policy or an operator ended it, and it is never retried."), Tone::Neutral)},
    };
}

} // namespace redrive::desk
