#include "core/desk/commands/CommandRules.h"

#include "core/desk/Judge.h"
#include "core/desk/commands/Attempts.h"
#include "core/desk/commands/Causes.h"
#include "core/desk/commands/CommandCases.h"
#include "core/desk/commands/Payload.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

bool needsNewKey(const Case& subject) {
    return subject.keyTaken || subject.keyUse == KeyUse::HoldsFailure || subject.keyUse == KeyUse::Hidden;
}

std::optional<Reason> whatBlocks(const Judge& judge, const Case& subject) {
    switch (subject.obstacle) {
    case Obstacle::OwnedByFlow:
        return Reason::OwnedByFlow;
    case Obstacle::Masked:
        return Reason::Masked;
    case Obstacle::MovesDate:
        return Reason::MovesDate;
    case Obstacle::NoRoute:
        return Reason::NoRoute;
    default:
        break;
    }
    if (subject.isInDoubt())
        return std::nullopt;
    if (judge.isDateAhead(subject))
        return Reason::DateAhead;
    // Fineract 1.11 shows an error between its own tries of one request.
    if (needsNewKey(subject) && judge.server.account.kind == client::ServerKind::Fineract &&
        judge.now - subject.lastAt < std::chrono::minutes(1))
        return Reason::TooYoung;
    if (subject.keyUse == KeyUse::Hidden && judge.terms.inBulk)
        return Reason::OnlySingly;
    return std::nullopt;
}

Reason judgeKey(const Judge& judge, const Case& subject) {
    if (subject.isInDoubt())
        return Reason::SameKeyAgain;
    const bool decided = judge.terms.decisions.newKey;
    const std::optional<Duration> purgeAge = judge.server.settings.purgeAge;
    const bool mayBePurged = purgeAge && judge.now - subject.firstAt >= *purgeAge;
    if (decided && needsNewKey(subject))
        return Reason::NewKey;
    if (mayBePurged || subject.keyUse == KeyUse::MaybeHashed)
        return decided ? Reason::RiskAccepted : mayBePurged ? Reason::MayBePurged : Reason::KeyMaybeHashed;
    if (subject.keyUse == KeyUse::Hidden)
        return Reason::KeyHidden;
    if (needsNewKey(subject))
        return subject.needsEdit && !judge.terms.edited ? Reason::NeedsEdit : Reason::StoredFailure;
    return Reason::FreeKey;
}

Conclusion concludeDone(Index& index, const Case& subject, const StoredItem& item) {
    if (item.payload.isEmpty())
        return {Outcome::Succeeded};
    const client::CommandRow ran = lastAttemptOf(index.database(), subject);
    const client::CommandRow ours{.payload = item.payload};
    if (ran.status == CommandStatus::Processed && Payload(ran).content() == Payload(ours).content())
        return {Outcome::Succeeded};
    return {Outcome::Failed, Text::tr("Another request for this case ran first, so your edit was not applied.")};
}

} // namespace

const QueueWords& CommandRules::words() const {
    static const QueueWords words{"commands", Text::tr("Commands"), Text::tr("command"), Text::tr("commands")};
    return words;
}

const std::vector<Action>& CommandRules::actions() const {
    static const std::vector actions{Action::Retry, Action::Dismiss, Action::Restore};
    return actions;
}

Reason CommandRules::judge(const Judge& judge, const Case& subject, Action) const {
    if (const std::optional<Reason> blocked = whatBlocks(judge, subject))
        return *blocked;
    const Judge::Rights rights = judge.rightsFor(subject.permission);
    if (!rights.mayMake)
        return Reason::NoPermission;
    if (!judge.terms.decisions.evenIfAlike) {
        const Likeness likeness = judge.index.cases().alikes().of(subject);
        if (likeness.laterSuccess)
            return Reason::AlikeSucceeded;
        if (likeness.otherGoesFirst)
            return Reason::AlikeOpen;
    }
    if (rights.skipsChecker && !judge.terms.decisions.withoutChecker)
        return Reason::SkipsChecker;
    return judgeKey(judge, subject);
}

std::optional<Case> CommandRules::withPayload(Index& index, const Case& subject, const QByteArray& payload) const {
    client::CommandRow row = lastAttemptOf(index.database(), subject);
    row.payload = payload;
    const Payload changed(row);
    Case edited = subject;
    describeRequest(edited, row, changed);
    edited.effectiveDate = changed.effectiveDate(causeOf(row.statusCode, row.result).dateFields);
    edited.editedLook = changed.look();
    edited.editedTarget = changed.target();
    return edited;
}

client::Request CommandRules::request(Index& index, const Case& subject, const StoredItem&) const {
    const client::CommandRow last = lastAttemptOf(index.database(), subject);
    return {last.method, last.path, last.payload, retryKey(subject, last)};
}

std::optional<Conclusion> CommandRules::lookUp(Index& index, const Case& subject, const StoredItem& item) const {
    switch (subject.standing) {
    case Standing::Done:
        return concludeDone(index, subject, item);
    case Standing::Rejected:
        return Conclusion{Outcome::Failed, Text::tr("A checker rejected it.")};
    case Standing::AwaitingChecker:
        return Conclusion{Outcome::AwaitingApproval};
    case Standing::Open:
        if (subject.lastAttempt != item.basis) {
            const client::CommandRow last = lastAttemptOf(index.database(), subject);
            return Conclusion{Outcome::Failed, causeOf(last.statusCode, last.result).message};
        }
        if (subject.keyTaken && item.key != newKeyFor(item.basis))
            return Conclusion{Outcome::Failed,
                              Text::tr("A request for something else took its key, so it did not run.")};
        return std::nullopt;
    default:
        return std::nullopt;
    }
}

QByteArray CommandRules::payload(Index& index, const Case& subject) const {
    return lastAttemptOf(index.database(), subject).payload;
}

QStringList CommandRules::describe(Index& index, const Case& subject, Detail& detail) const {
    return describeAttempts(index.database(), subject.ref, detail);
}

} // namespace redrive::desk
