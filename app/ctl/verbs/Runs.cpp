#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"
#include "app/ctl/RunReport.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

#include <thread>

namespace redrive::ctl {

namespace {

using RunWork = std::function<Result<Exit>(desk::Desk&, const Arguments&, desk::RunId)>;

Verb runVerb(const QString& words, const QString& help, RunWork work, Freshness freshness) {
    // The run was confirmed when it started, so these do not ask; a script may still say that it agrees.
    const Options options{{"id", "The run", Option::Kind::Required},
                          {"--yes", "Changes nothing: the run is confirmed already", Option::Kind::Flag},
                          {"--reason", "Why it is paused or cancelled, for the journal"}};
    return deskVerb(
        words, help, options,
        [work = std::move(work)](desk::Desk& desk, const Arguments& arguments) {
            return arguments.number("id", 0, 1, std::numeric_limits<qint32>::max()).and_then([&](qint64 id) {
                return work(desk, arguments, desk::RunId(id));
            });
        },
        freshness);
}

Result<Exit> printRuns(desk::Desk& desk, const Arguments& arguments) {
    const auto runs = desk::listRuns(desk);
    if (!runs)
        return fail(runs.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::Run& run : *runs) {
        const QString id = QString::number(qint64(run.id));
        json.add(JsonObject()
                     .add("id", id)
                     .add("state", nameOf(run.state))
                     .add("title", run.title)
                     .add("queue", nameOf(run.queue))
                     .add("user", run.user)
                     .add("reason", run.options.reason)
                     .addPresent("stopReason", run.stopReason)
                     .add("startedAt", isoText(run.startedAt))
                     .add("plan", tallyJson(run.plan))
                     .add("outcome", outcomesJson(run)));
        table << QStringList{
            id, timeText(run.startedAt, QTimeZone::utc()), run.user, run.title, titleOf(run.state), outcomesText(run)};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else if (table.isEmpty())
        printLine(Text::tr("No runs."));
    else
        printTable({Text::tr("Run") + ' ', Text::tr("Started"), Text::tr("By"), Text::tr("What"), Text::tr("State"),
                    Text::tr("Outcome")},
                   table);
    return Exit::Done;
}

Result<Exit> showRun(desk::Desk& desk, const Arguments& arguments, desk::RunId id) {
    return findRun(desk, id).and_then([&](const desk::Run& run) { return reportRun(desk, arguments, run); });
}

/// Another process may be sending the run; its last answers come within moments.
Result<Exit> reportStopped(desk::Desk& desk, const Arguments& arguments, desk::RunId id) {
    const auto giveUpAt = std::chrono::steady_clock::now() + desk.options().patience;
    Result<desk::Run> run = findRun(desk, id);
    for (; run && run->live && std::chrono::steady_clock::now() < giveUpAt; run = findRun(desk, id))
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    return run.and_then([&](const desk::Run& stopped) { return reportRun(desk, arguments, stopped); })
        .transform([&](Exit) {
            return run->count(desk::Outcome::Failed) + run->count(desk::Outcome::Unknown) > 0 ? Exit::Incomplete
                                                                                              : Exit::Done;
        });
}

RunWork stopping(Result<> (*stop)(desk::Desk&, desk::RunId, const QString&)) {
    return [stop](desk::Desk& desk, const Arguments& arguments, desk::RunId id) {
        return stop(desk, id, arguments.text("--reason")).and_then([&] { return reportStopped(desk, arguments, id); });
    };
}

} // namespace

Verbs runVerbs() {
    constexpr Freshness anyTime = Freshness::SyncedIfPossible;
    return {deskVerb("runs list", "List the runs of this desk and its team, newest first", {}, printRuns),
            runVerb("runs show", "Show what became of each case of a run", showRun, Freshness::Synced),
            runVerb("runs resume", "Go on with a paused or interrupted run", runAndReport, Freshness::Synced),
            runVerb("runs pause", "Pause a run, whichever process is sending it", stopping(desk::pauseRun), anyTime),
            runVerb("runs cancel", "End a run; nothing more is sent", stopping(desk::cancelRun), anyTime)};
}

} // namespace redrive::ctl
