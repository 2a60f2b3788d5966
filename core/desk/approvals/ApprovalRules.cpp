#include "core/desk/approvals/ApprovalRules.h"

#include "core/desk/Judge.h"
#include "core/desk/approvals/Funds.h"
#include "core/desk/commands/Attempts.h"
#include "core/desk/commands/Causes.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// The same row is also an attempt of a command's case, which is where look-alikes and history are kept.
std::optional<CaseRef> commandOf(Index& index, const Case& approval) {
    const auto ref = index.database().integer("SELECT case_ref FROM attempts WHERE id = ?", approval.lastAttempt);
    return ref ? std::optional(CaseRef(*ref)) : std::nullopt;
}

/// Only the engine runs a command once however often it is approved.
bool approvesOnce(const client::Server& server) {
    return server.account.kind == client::ServerKind::Engine;
}

} // namespace

const QueueWords& ApprovalRules::words() const {
    static const QueueWords words{"approvals", Text::tr("Approvals"), Text::tr("item"), Text::tr("items")};
    return words;
}

const std::vector<Action>& ApprovalRules::actions() const {
    static const std::vector actions{Action::Approve, Action::Reject};
    return actions;
}

Reason ApprovalRules::judge(const Judge& judge, const Case& subject, Action action) const {
    const client::Account& account = judge.server.account;
    if (subject.maker == account.user && !judge.server.settings.makerMayCheck && !account.isSuperUser())
        return Reason::OwnItem;
    if (!judge.rightsFor(subject.permission).mayCheck)
        return Reason::NoPermission;
    if (!approvesOnce(judge.server) && judge.mayStillRun(subject))
        return Reason::Unconfirmed;
    if (action == Action::Reject)
        return Reason::CanReject;
    if (judge.isDateAhead(subject))
        return Reason::DateAhead;
    CaseBook& cases = judge.index.cases();
    const std::optional<CaseRef> command = commandOf(judge.index, subject);
    const Likeness likeness = command ? cases.alikes().of(cases[*command]) : Likeness{};
    return likeness.laterSuccess || likeness.otherUnsettled ? Reason::CanApproveAlike : Reason::CanApprove;
}

Result<> ApprovalRules::checkWithServer(Desk& desk, std::vector<PlanItem>& items) const {
    return flagShortFunds(desk, items);
}

client::Request ApprovalRules::request(Index& index, const Case& subject, const StoredItem& item) const {
    return {.method = "POST",
            .path = QString("/makercheckers/%1?command=%2").arg(subject.id, nameOf(item.action)),
            .body = "{}",
            .repeatable = approvesOnce(index.server())};
}

std::optional<Conclusion> ApprovalRules::lookUp(Index& index, const Case& subject, const StoredItem& item) const {
    if (subject.standing == Standing::Open || subject.standing == Standing::Forgotten)
        return std::nullopt;
    const client::CommandRow row = lastAttemptOf(index.database(), subject);
    if (subject.standing == Standing::FailedAtApproval)
        return Conclusion{Outcome::Failed, causeOf(row.statusCode, row.result).message};
    const bool approved = subject.standing == Standing::Done;
    if (approved == (item.action == Action::Approve) &&
        (row.checker.isEmpty() || row.checker == index.server().account.user))
        return Conclusion{Outcome::Succeeded};
    const QString checker = row.checker.isEmpty() ? Text::tr("Someone else") : row.checker;
    return Conclusion{Outcome::Failed,
                      (approved ? Text::tr("%1 approved it first.") : Text::tr("%1 rejected it first.")).arg(checker)};
}

QByteArray ApprovalRules::payload(Index& index, const Case& subject) const {
    return lastAttemptOf(index.database(), subject).payload;
}

QStringList ApprovalRules::describe(Index& index, const Case& subject, Detail& detail) const {
    return describeAttempts(index.database(), commandOf(index, subject).value_or(CaseRef::None), detail);
}

} // namespace redrive::desk
