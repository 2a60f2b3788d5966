#include "core/desk/Verdict.h"

#include "core/desk/QueueRules.h"
#include "core/desk/ReasonWording.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

std::map<Reason, Wording> readyWordings() {
    const auto ready = [](const QString& summary, const QString& explanation) {
        return Wording{Verdict::Ready, Text::tr("Ready"), summary, explanation};
    };
    return {
        {Reason::FreeKey, ready(Text::tr("Sent under their original keys"),
                                Text::tr("The original key is free and will be used again, so this cannot run twice, "
                                         "even if the sender retries too."))},
        {Reason::NewKey, ready(Text::tr("Sent under new keys, by your decision"),
                               Text::tr("It will be sent under a new key, which every desk would choose alike."))},
        {Reason::RiskAccepted, ready(Text::tr("Sent under their original keys, by your decision"),
                                     Text::tr("It will be sent under its original key, as you decided."))},
        {Reason::SameKeyAgain,
         {Verdict::Ready, Text::tr("No answer yet"), Text::tr("Unanswered; sent again under the same keys"),
          Text::tr("A retry left {age} ago and no answer came. Retrying repeats it under the same key, so it cannot "
                   "run twice."),
          nullptr, Tone::Warning}},
        {Reason::CanApprove,
         ready(Text::tr("Run as soon as they are approved"),
               Text::tr("Approving runs this command now, against the business date {businessDate}."))},
        {Reason::CanApproveAlike,
         {Verdict::Ready, Text::tr("Has a look-alike"), Text::tr("Approved, although each looks like another command"),
          Text::tr(
              "Another command has the same target and amount, or the same fields. Make sure that both are meant."),
          nullptr, Tone::Warning}},
        {Reason::CanReject, ready(Text::tr("Rejected for good"), Text::tr("Rejecting closes this command for good."))},
        {Reason::CanDismiss, ready(Text::tr("Taken off the queue; they can be restored"),
                                   Text::tr("Dismissing sends nothing, and can be undone."))},
        {Reason::CanRestore,
         ready(Text::tr("Put back on the queue"), Text::tr("Restoring puts it back on the queue."))},
        {Reason::CanRun,
         ready(Text::tr("Run again now"),
               Text::tr("The job will run again now, in full. Its run history will tell how that ended."))},
        {Reason::CanCloseLoan,
         ready(Text::tr("Their close of business is run again"),
               Text::tr("This loan's close of business will run again now. If that works, the loan is unlocked."))},
    };
}

std::map<Reason, Wording> blockedWordings() {
    const auto blocked = [](const QString& label, const QString& summary, const QString& explanation,
                            std::optional<Tone> tone = {}) {
        return Wording{Verdict::Blocked, label, summary, explanation, nullptr, tone};
    };
    return {
        {Reason::DateAhead,
         blocked(Text::tr("Date still ahead"), Text::tr("Their date is still after the business date"),
                 Text::tr("It is dated {date} and the business date is {businessDate}, so it would fail now. Move the "
                          "business date, or correct the date."))},
        {Reason::Dismissed, blocked(Text::tr("Dismissed"), Text::tr("Dismissed; restore them first"),
                                    Text::tr("It was dismissed. Restore it to work on it again."), Tone::Neutral)},
        {Reason::RejectedByChecker,
         blocked(Text::tr("Rejected"), Text::tr("A checker rejected them"),
                 Text::tr("A checker rejected it, which closes it for good."), Tone::Neutral)},
        {Reason::HeldByRun,
         blocked(Text::tr("In a run"), Text::tr("Another run holds them"),
                 Text::tr("Run {run} holds it. Wait for that run, or stop it. Another desk's run keeps a case whose "
                          "outcome it does not know for five minutes."),
                 Tone::Info)},
        {Reason::AwaitingChecker, blocked(Text::tr("Awaiting approval"), Text::tr("They wait for a checker"),
                                          Text::tr("It has waited {age} for a checker, and nothing has happened yet. "
                                                   "It is in Approvals, on the server that holds it."),
                                          Tone::Info)},
        {Reason::StillProcessing,
         blocked(Text::tr("Under processing"), Text::tr("The server shows them as under processing"),
                 Text::tr("The server has shown it as under processing for {age}. If that stays, the work may or may "
                          "not have happened: check the account, then dismiss this case with what you found."))},
        {Reason::Unconfirmed,
         blocked(
             Text::tr("No answer yet"), Text::tr("An earlier request for them has no known outcome"),
             Text::tr("A request left {age} ago and no answer came. Redrive keeps looking it up. It cannot be "
                      "edited meanwhile, and where the server ignores keys it is not sent again for five minutes."))},
        {Reason::OwnedByFlow,
         blocked(Text::tr("Sent by a flow"), Text::tr("A flow sent them; retry their transactions"),
                 Text::tr("A flow sent this command, and its key names the transaction. Retry it in Transactions, so "
                          "that it has one owner. If that has ended without it, dismiss this."),
                 Tone::Neutral)},
        {Reason::NoRoute,
         blocked(Text::tr("Unknown route"), Text::tr("Redrive does not know how to send these commands"),
                 Text::tr("Redrive has no route for {permission}. Add one to the connection's routes file, or redo the "
                          "work in Fineract."))},
        {Reason::Masked,
         blocked(Text::tr("Masked payload"), Text::tr("Their payloads held passwords, which are not kept"),
                 Text::tr("Its payload held a password, which was masked. Its sender must send it again."))},
        {Reason::MovesDate,
         blocked(
             Text::tr("Moves the date"), Text::tr("They would move the business date"),
             Text::tr("Sending an old date change could move the date back. Set the business date itself instead."))},
        {Reason::NoPermission,
         blocked(Text::tr("No permission"), Text::tr("You lack the permission"),
                 Text::tr("{user} may not do this. Ask an administrator for the rights on {permission}."))},
        {Reason::ReadOnlyNode, blocked(Text::tr("Read-only server"), Text::tr("This server takes no changes"),
                                       Text::tr("This node is read-only. Connect to one that takes changes."))},
        {Reason::TooYoung,
         blocked(Text::tr("Just failed"), Text::tr("They failed less than a minute ago"),
                 Text::tr("It failed {age} ago, and Fineract may still be retrying it itself. Wait for a minute."))},
        {Reason::OnlySingly,
         blocked(Text::tr("One at a time"), Text::tr("Their keys cannot be seen, so each needs its own decision"),
                 Text::tr("This connection cannot see keys, so retry it by itself."))},
        {Reason::OwnItem, blocked(Text::tr("Your own"), Text::tr("You made them, so another checker must decide"),
                                  Text::tr("You made it, so another checker must decide."), Tone::Neutral)},
        {Reason::ShortOfFunds,
         blocked(Text::tr("Short of funds"), Text::tr("The account is short, and a failed approval is lost for good"),
                 Text::tr("The account lacks the funds now, and a failed approval leaves the queue for good. Wait for "
                          "the funds, or reject it."))},
        {Reason::DecidedElsewhere,
         blocked(Text::tr("Decided"), Text::tr("They were decided otherwise meanwhile"),
                 Text::tr("It no longer awaits approval, and did not end as you chose."), Tone::Neutral)},
        {Reason::WrongQueue, blocked(Text::tr("Not offered"), Text::tr("This queue does not offer that action"),
                                     Text::tr("This queue does not offer that action. Approvals are approved or "
                                              "rejected, and other cases retried."))},
        {Reason::Forgotten, blocked(Text::tr("Gone"), Text::tr("The server no longer has them"),
                                    Text::tr("The server's log no longer has this case."), Tone::Neutral)},
        {Reason::Changed, blocked(Text::tr("Changed"), Text::tr("They changed after the preview"),
                                  Text::tr("Its request changed after the preview. Look at it again."))},
        {Reason::JobRunning,
         blocked(Text::tr("Running"), Text::tr("They are running, or have just been started"),
                 Text::tr("It is running, or has just been started. The server will show how it ends."), Tone::Info)},
        {Reason::JobMovesDate,
         blocked(Text::tr("Moves the date"), Text::tr("Each of their runs adds a day to a business date"),
                 Text::tr("Each run of this job adds a day, whatever the calendar says. Set the business date itself "
                          "instead, and then dismiss this case."))},
        {Reason::BehindUnknown,
         blocked(Text::tr("Held back"), Text::tr("An earlier request on their account has no known outcome"),
                 Text::tr("An earlier request on its account has no known outcome, and their order is kept."))},
    };
}

std::map<Reason, Wording> otherWordings() {
    const auto decide = [](bool Decisions::* decision, const QString& label, const QString& summary,
                           const QString& explanation) {
        return Wording{Verdict::NeedsDecision, label, summary, explanation, decision};
    };
    return {
        {Reason::StoredFailure,
         decide(&Decisions::newKey, Text::tr("Needs a new key"), Text::tr("Their keys would replay a stored answer"),
                Text::tr("Its key holds a stored answer, which a retry would only replay. A new key can run it, but "
                         "cannot tell whether the sender has redone the work in some other way."))},
        {Reason::NeedsEdit,
         {Verdict::NeedsDecision, Text::tr("Needs an edit"),
          Text::tr("Unedited they would fail again; they also need new keys"),
          Text::tr("The same payload would most likely fail the same way. Edit it, and send it under a new key."),
          &Decisions::newKey, Tone::Neutral}},
        {Reason::KeyHidden,
         decide(&Decisions::newKey, Text::tr("Key unknown"), Text::tr("Their keys cannot be seen"),
                Text::tr("The audit list shows neither its key nor its error. A new key can run it, but the sender's "
                         "own retry could then run as well."))},
        {Reason::KeyMaybeHashed,
         decide(
             &Decisions::newKey, Text::tr("Key uncertain"), Text::tr("Only a hash of their keys may be left"),
             Text::tr("What is left of its key may be only a hash. If so, the sender's own retry could run as well."))},
        {Reason::MayBePurged,
         decide(&Decisions::newKey, Text::tr("Older than the purge"),
                Text::tr("The server may have purged their later successes"),
                Text::tr("The server deletes old successes, so the sender's retry may have worked and left no trace. "
                         "Check the account first."))},
        {Reason::AlikeSucceeded,
         decide(
             &Decisions::evenIfAlike, Text::tr("May be done"), Text::tr("A later command just like them succeeded"),
             Text::tr("A later command with the same target and amount, or the same payload, succeeded under another "
                      "key. It may be this one, redone. Dismiss this case unless both were meant."))},
        {Reason::AlikeOpen,
         decide(
             &Decisions::evenIfAlike, Text::tr("Has a look-alike"),
             Text::tr("Another open or pending case is just like them"),
             Text::tr("Another open or pending case has the same target and amount, or the same payload. They may be "
                      "one request tried twice. Dismiss this case unless both were meant."))},
        {Reason::SkipsChecker,
         decide(&Decisions::withoutChecker, Text::tr("Skips the checker"),
                Text::tr("As a super user you would get round maker-checker"),
                Text::tr("This command needs a checker, and {user} is a super user, whose commands no checker sees. "
                         "Sign in as an ordinary operator."))},
        {Reason::Resolved,
         {Verdict::AlreadyDone, Text::tr("Resolved"), Text::tr("The work has been done meanwhile"),
          Text::tr("The server says that this has been done.")}},
        {Reason::AlreadySo,
         {Verdict::AlreadyDone, Text::tr("Already so"), Text::tr("Nothing to change"),
          Text::tr("There is nothing to change.")}},
    };
}

const Wording& wordingOf(Reason reason) {
    static const std::map<Reason, Wording> all = [] {
        std::map<Reason, Wording> wordings = readyWordings();
        wordings.merge(blockedWordings());
        wordings.merge(otherWordings());
        wordings.merge(rejectionWordings());
        wordings.merge(transactionWordings());
        wordings.merge(instructionWordings());
        wordings.merge(replyWordings());
        return wordings;
    }();
    return all.at(reason);
}

} // namespace

Verdict verdictOf(Reason reason) {
    return wordingOf(reason).verdict;
}

Tone toneOf(Reason reason) {
    return wordingOf(reason).tone.value_or(toneOf(verdictOf(reason)));
}

QString labelOf(Reason reason) {
    return wordingOf(reason).label;
}

QString summaryOf(Reason reason) {
    return wordingOf(reason).summary;
}

bool Decisions::* decisionFor(Reason reason) {
    return wordingOf(reason).decision;
}

QString explain(Reason reason, const Case& subject, const client::Server& server, Instant now) {
    QString text = wordingOf(reason).explanation;
    if (text.contains('{')) {
        text.replace("{date}", dateText(subject.effectiveDate))
            .replace("{businessDate}", dateText(server.settings.businessDate))
            .replace("{age}", durationText(now - (subject.isInDoubt() ? subject.doubtAt : subject.lastAt)))
            .replace("{run}", QString::number(qint64(subject.heldBy)))
            .replace("{permission}", subject.permission)
            .replace("{user}", server.account.user);
    }
    const bool willRun = reason == Reason::FreeKey || reason == Reason::NewKey || reason == Reason::RiskAccepted ||
                         reason == Reason::StoredFailure || reason == Reason::KeyHidden || reason == Reason::CanApprove;
    if (willRun && subject.effectiveDate.isValid() && subject.effectiveDate < server.settings.businessDate)
        text += ' ' + Text::tr("It will be backdated to %1.").arg(dateText(subject.effectiveDate));
    return text;
}

QString nameOf(Action action) {
    static const QStringList names{"retry",    "approve", "reject",  "dismiss", "restore",
                                   "continue", "replay",  "rethrow", "abort",   "match"};
    return names.at(int(action));
}

QString titleOf(Action action) {
    static const QStringList titles{Text::tr("Retry"),   Text::tr("Approve"),  Text::tr("Reject"), Text::tr("Dismiss"),
                                    Text::tr("Restore"), Text::tr("Continue"), Text::tr("Replay"), Text::tr("Rethrow"),
                                    Text::tr("Abort"),   Text::tr("Match")};
    return titles.at(int(action));
}

QString titleOf(Action action, Queue queue) {
    const QString& own = rulesOf(queue).words().retry;
    return action == Action::Retry && !own.isEmpty() ? own : titleOf(action);
}

QString nameOf(Verdict verdict) {
    static const QStringList names{"ready", "blocked", "needs-decision", "already-done"};
    return names.at(int(verdict));
}

QString titleOf(Verdict verdict) {
    static const QStringList titles{Text::tr("Ready"), Text::tr("Blocked"), Text::tr("Needs a decision"),
                                    Text::tr("Already done")};
    return titles.at(int(verdict));
}

Tone toneOf(Verdict verdict) {
    return std::array{Tone::Good, Tone::Warning, Tone::Bad, Tone::Neutral}.at(size_t(verdict));
}

Action mainAction(Queue queue) {
    return rulesOf(queue).actions().front();
}

} // namespace redrive::desk
