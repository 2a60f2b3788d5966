#include "core/desk/controls/ControlChange.h"

#include "core/desk/Desk.h"
#include "core/desk/Runs.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/Reply.h"
#include "core/domain/Text.h"

#include <QUuid>

namespace redrive::desk {

namespace {

Outcome outcomeOf(const Reply& reply) {
    switch (reply.kind) {
    case Reply::Kind::Done:
    case Reply::Kind::Replayed:
        return Outcome::Succeeded;
    case Reply::Kind::Held:
        return Outcome::AwaitingApproval;
    case Reply::Kind::Refused:
    case Reply::Kind::NotRun:
        return Outcome::Failed;
    default:
        return Outcome::Unknown;
    }
}

} // namespace

Result<client::Server> serverOf(Desk& desk) {
    return desk.read([](Index& index) { return index.server(); });
}

Result<> checkMayChange(const client::Account& account, const QString& permission) {
    if (account.readOnlyNode)
        return fail(ErrorCode::NoPermission, Text::tr("This node is read-only. Connect to one that takes changes."));
    if (!account.may(permission))
        return fail(ErrorCode::NoPermission, Text::tr("%1 lacks the permission %2.").arg(account.user, permission));
    return {};
}

Result<Applied> sendControlChange(Desk& desk, ControlChange change) {
    JournalEntry& entry = change.entry;
    if (entry.reason.trimmed().isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("Give a reason. It is kept in the journal."));
    change.request.key = QUuid::createUuid().toString(QUuid::WithoutBraces);
    const Result<> cleared = desk.sync().and_then([&] {
        return desk.write([&](Index& index) {
            return change.precondition(index.server()).transform([&] {
                JournalEntry intent = entry;
                intent.outcome = nameOf(Outcome::Sent);
                intent.details = Text::tr("Key %1.").arg(change.request.key);
                record(index, intent);
            });
        });
    });
    if (!cleared)
        return fail(cleared.error());

    const client::Answer answer = desk.api().send(change.request);
    Reply reply = replyOf(answer);
    Outcome outcome = outcomeOf(reply);
    entry.details = outcome == Outcome::Succeeded ? QString() : reply.problem.message;
    if (answer.status == 202 && change.whenAccepted) {
        const Conclusion end = change.whenAccepted();
        outcome = end.outcome;
        entry.details = reply.problem.message = end.note;
    }
    entry.outcome = nameOf(outcome);
    const Result<> recorded = desk.write([&](Index& index) {
        record(index, entry);
        if (const auto command = Json::parseOrMissing(answer.body)["commandId"].integer();
            command && outcome == Outcome::AwaitingApproval)
            index.database().run("INSERT OR REPLACE INTO held_changes VALUES (?, ?)", command, lastEntry(index));
    });
    if (!recorded)
        return fail(recorded.error());
    // The change stands whether or not this look at it works.
    (void)desk.sync();
    if (outcome == Outcome::Unknown)
        return fail(
            ErrorCode::OutcomeUnknown,
            Text::tr("%1 The change may have been made: look before you try again.").arg(reply.problem.message));
    if (outcome == Outcome::Failed)
        return fail(reply.problem);
    return outcome == Outcome::Succeeded ? Applied::Done : Applied::AwaitingApproval;
}

void settleHeldChanges(Index& index) {
    std::vector<std::pair<qint64, EntryId>> held;
    for (sql::Rows rows = index.database().select("SELECT command, entry FROM held_changes"); rows.next();)
        held.push_back({rows.integer(), rows.as<EntryId>()});
    for (const auto& [command, id] : held) {
        const Case* approval = index.cases().find(Queue::Approvals, QString::number(command));
        if (!approval || approval->standing == Standing::Open)
            continue;
        JournalEntry entry = entryWithId(index, id);
        entry.outcome = nameOf(approval->standing == Standing::Done ? Outcome::Succeeded : Outcome::Failed);
        entry.details = approval->standing == Standing::Rejected ? Text::tr("A checker rejected it.")
                                                                 : Text::tr("A checker approved it.");
        record(index, entry);
        index.database().run("DELETE FROM held_changes WHERE command = ?", command);
    }
}

} // namespace redrive::desk
