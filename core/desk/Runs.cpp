#include "core/desk/Runs.h"

#include "core/desk/Desk.h"
#include "core/desk/Journal.h"
#include "core/desk/Judge.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/RunBook.h"
#include "core/desk/runs/Runner.h"
#include "core/desk/sharing/Sharing.h"
#include "core/domain/Text.h"

#include <cmath>
#include <numeric>

namespace redrive::desk {

namespace {

Result<Run> storedRun(Index& index, RunId id) {
    if (std::optional<Run> run = index.run(id))
        return std::move(*run);
    return fail(ErrorCode::NotFound, Text::tr("This desk has no run %1.").arg(qint64(id)));
}

QString decisionsText(const Decisions& decisions) {
    QStringList taken;
    if (decisions.newKey)
        taken << Text::tr("Decided: use new keys.");
    if (decisions.evenIfAlike)
        taken << Text::tr("Decided: send although there are look-alikes.");
    if (decisions.withoutChecker)
        taken << Text::tr("Decided: send without a checker.");
    if (decisions.repeatEffects)
        taken << Text::tr("Decided: repeat the effects of finished steps.");
    if (decisions.evenIfUnknown)
        taken << Text::tr("Decided: send although it may have been done.");
    return taken.join(' ');
}

void storeItems(Index& index, const Run& run, const Plan& plan) {
    RunBook book(index, run);
    const Judge judge(index);
    for (const PlanItem& planned : plan.items) {
        StoredItem item{.run = run.id,
                        .ref = planned.ref,
                        .action = planned.action,
                        .reason = planned.reason,
                        .request = planned.request,
                        .alikes = planned.alikes,
                        .editedLook = planned.editedLook,
                        .editedTarget = planned.editedTarget};
        const Case& subject = index.cases()[item.ref];
        const bool local = item.action == Action::Dismiss || item.action == Action::Restore;
        if (verdictOf(item.reason) == Verdict::Ready && (local || subject.heldBy != RunId::None))
            item.reason = judge(subject, item.action);
        if (verdictOf(item.reason) != Verdict::Ready) {
            book.skip(item, item.reason);
            continue;
        }
        item.id = index.items().add(item);
        if (local)
            book.conclude(item, {Outcome::Succeeded});
        else
            book.hold(item);
    }
}

/// Makes this thread the one sender of the run, unless it is over.
Result<Run> takeOver(Index& index, RunId id, Backlog& backlog) {
    adoptOrphanedRuns(index);
    Result<Run> run = storedRun(index, id);
    if (!run)
        return run;
    if (run->elsewhere && !run->isOver())
        return fail(ErrorCode::Conflict,
                    Text::tr("Run %1 is on the desk of %2, and only that desk can go on with it. Start a new "
                             "run on the cases that it has let go.")
                        .arg(QString::number(qint64(id)), run->user));
    RunLocks& locks = index.runLocks();
    // A run that was just started here has its lock already.
    const bool resuming = !locks.handToSender(id);
    if (resuming && run->isOver())
        return run;
    if (resuming && !(locks.take(id) && locks.handToSender(id)))
        return fail(ErrorCode::Conflict, Text::tr("Run %1 is being sent already.").arg(qint64(id)));
    RunStore store(index.database());
    RunBook book(index, *run);
    if (resuming) {
        store.setState(id, RunState::Running);
        store.setLive(id, true);
        book.recordRun("resume-run", {}, index.server().account.user);
        run->options.trial = false;
    }
    index.items().forEachUnfinished(id, [&](const StoredItem& item) {
        book.hold(item);
        backlog.add(item.id, index.cases()[item.ref].accounts);
    });
    // The runner reads the stored state before it sends anything.
    run->state = RunState::Running;
    return run;
}

Result<> stopRun(Desk& desk, RunId id, const QString& reason, RunState state) {
    std::optional<QString> asker;
    const Result<> stopped = desk.write([&](Index& index) {
        adoptOrphanedRuns(index);
        return storedRun(index, id).transform([&](const Run& run) {
            if (!run.canBecome(state))
                return;
            const QString user = index.server().account.user;
            RunBook book(index, run);
            book.recordRun(state == RunState::Paused ? "pause-run" : "cancel-run", reason, user);
            if (run.elsewhere)
                asker = user;
            else
                book.stop(state, user);
        });
    });
    ++desk.stopRequests;
    if (!stopped || !asker)
        return stopped;
    return desk.withSharing([&](Sharing& team) { return team.askToStop(id, state, *asker); });
}

/// Another desk's items are known by what its journal says of them.
std::vector<RunItem> itemsFromJournal(Index& index, const Run& run) {
    std::vector<RunItem> items;
    QHash<QString, size_t> places;
    for (const JournalEntry& entry : entriesOfRun(index, run.id)) {
        const std::vector<Action>& actions = rulesOf(run.queue).actions();
        const auto action = std::ranges::find_if(actions, [&](Action each) { return nameOf(each) == entry.action; });
        if (action == actions.end())
            continue;
        RunItem item{.ref = entry.ref,
                     .caseId = entry.caseId,
                     .action = *action,
                     .outcome = Outcome::NotSent,
                     .note = entry.details};
        for (const Outcome outcome : {Outcome::Succeeded, Outcome::Failed, Outcome::AwaitingApproval, Outcome::Unknown})
            item.outcome = nameOf(outcome) == entry.outcome ? outcome : item.outcome;
        item.reason = item.outcome == Outcome::NotSent ? Reason::Changed : Reason::FreeKey;
        if (entry.ref != CaseRef::None)
            item.subject = index.cases()[entry.ref].subject;
        const size_t place = places[entry.caseId] = places.value(entry.caseId, items.size());
        items.resize(std::max(items.size(), place + 1));
        items[place] = std::move(item);
    }
    return items;
}

} // namespace

QString nameOf(RunState state) {
    static const QStringList names{"running", "paused", "interrupted", "cancelled", "finished"};
    return names.at(int(state));
}

QString nameOf(Outcome outcome) {
    static const QStringList names{"waiting",           "sent",    "succeeded", "failed",
                                   "awaiting-approval", "unknown", "not-sent"};
    return names.at(int(outcome));
}

QString titleOf(RunState state) {
    static const QStringList titles{Text::tr("Running"), Text::tr("Paused"), Text::tr("Interrupted"),
                                    Text::tr("Cancelled"), Text::tr("Finished")};
    return titles.at(int(state));
}

QString titleOf(Outcome outcome) {
    static const QStringList titles{
        Text::tr("Waiting"),           Text::tr("Sent"),    Text::tr("Succeeded"), Text::tr("Failed"),
        Text::tr("Awaiting approval"), Text::tr("Unknown"), Text::tr("Not sent")};
    return titles.at(int(outcome));
}

Tone toneOf(RunState state) {
    return std::array{Tone::Info, Tone::Warning, Tone::Warning, Tone::Neutral, Tone::Good}.at(size_t(state));
}

Tone toneOf(Outcome outcome) {
    return std::array{Tone::Neutral, Tone::Info, Tone::Good, Tone::Bad, Tone::Info, Tone::Warning, Tone::Neutral}.at(
        size_t(outcome));
}

QString deedOf(const Plan& plan) {
    QMap<Action, int> ready;
    for (const PlanItem& item : plan.items)
        ready[item.action] += verdictOf(item.reason) == Verdict::Ready ? 1 : 0;
    if (ready.size() > 1)
        return Text::tr("Approve %1 and reject %2")
            .arg(countText(ready[Action::Approve]), countText(ready[Action::Reject]));
    const QueueWords& words = rulesOf(plan.queue).words();
    const Action action = ready.isEmpty() ? mainAction(plan.queue) : ready.firstKey();
    const QString deed = titleOf(action, plan.queue) + ' ' + countText(ready.value(action), words.one, words.many);
    return plan.from.isEmpty() ? deed : Text::tr("%1 from %2").arg(deed, plan.from);
}

Result<RunId> startRun(Desk& desk, const Plan& plan, const RunOptions& options) {
    if (options.reason.trimmed().isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("Give a reason. It is kept in the journal."));
    if (!std::isfinite(options.rate) || (options.rate != 0 && options.rate < 0.01))
        return fail(ErrorCode::InvalidInput, Text::tr("The rate must be at least 0.01 a second, or 0 for no limit."));
    const Result<RunId> number = desk.withSharing([](Sharing& team) { return team.nextRunNumber(); });
    if (!number)
        return number;
    return desk.write([&](Index& index) -> Result<RunId> {
        adoptOrphanedRuns(index);
        Run run{.id = *number,
                .queue = plan.queue,
                .title = deedOf(plan),
                .user = index.server().account.user,
                .options = options,
                .decisions = plan.decisions,
                .edits = plan.edits,
                .from = plan.from,
                .startedAt = index.now(),
                .plan = plan.tally};
        RunStore store(index.database());
        run.id = store.add(run);
        RunBook book(index, run);
        book.recordRun("start-run", decisionsText(run.decisions));
        storeItems(index, run, plan);
        if (index.run(run.id)->waiting() == 0) {
            store.setState(run.id, RunState::Finished);
            book.windUp();
        } else if (!index.runLocks().take(run.id)) {
            throw sql::Failure(sql::Failure::Kind::Other, Text::tr("Run %1 cannot be locked.").arg(qint64(run.id)));
        }
        return run.id;
    });
}

Result<Run> carryOut(Desk& desk, RunId id, const std::function<void(const Run&)>& progress) {
    Backlog backlog(desk.options().patience);
    client::ServerKind server{};
    Result<Run> run = desk.write([&](Index& index) {
        server = index.server().account.kind;
        return takeOver(index, id, backlog);
    });
    if (!run || run->isOver())
        return run;
    const Result<> sent = Runner(desk, *run, server, std::move(backlog)).send(progress);
    Result<Run> ended = desk.write([&](Index& index) {
        // First, so that a run that cannot be wound up now is adopted later.
        index.runLocks().release(id);
        RunBook(index, *run).windUp();
        return storedRun(index, id);
    });
    // If the team cannot be told now, the next sync tells it.
    if (!desk.isInterrupted())
        (void)desk.share();
    return sent ? ended : fail(sent.error());
}

Result<> pauseRun(Desk& desk, RunId id, const QString& reason) {
    return stopRun(desk, id, reason, RunState::Paused);
}

Result<> cancelRun(Desk& desk, RunId id, const QString& reason) {
    return stopRun(desk, id, reason, RunState::Cancelled);
}

Result<std::vector<Run>> listRuns(Desk& desk) {
    return desk.read([](Index& index) { return RunStore(index.database()).all(); });
}

Result<Run> findRun(Desk& desk, RunId id) {
    return desk.read([&](Index& index) { return storedRun(index, id); });
}

Result<std::vector<RunItem>> runItems(Desk& desk, RunId id) {
    return desk.read([&](Index& index) {
        const std::optional<Run> run = index.run(id);
        if (run && run->elsewhere)
            return itemsFromJournal(index, *run);
        std::vector<RunItem> items;
        items.reserve(run ? std::reduce(run->outcomes.begin(), run->outcomes.end()) : 0);
        index.items().forEach(id, [&](const StoredItem& item) {
            const Case& subject = index.cases()[item.ref];
            items.push_back(
                {item.ref, subject.id, subject.subject, item.action, item.reason, item.outcome, item.key, item.note});
        });
        return items;
    });
}

} // namespace redrive::desk
