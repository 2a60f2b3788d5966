#include "core/desk/instructions/JobPlan.h"

#include "core/desk/Desk.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/jobs/JobCases.h"
#include "core/domain/Text.h"

#include <thread>

namespace redrive::desk {

namespace {

/// Whichever of them the balances cover, these are the payments that a run tries.
std::map<qint64, Amount> paymentsOf(const Forecast& forecast) {
    std::map<qint64, Amount> payments;
    for (const DuePayment& payment : forecast.payments)
        payments.emplace(payment.instruction, payment.amount);
    return payments;
}

/// The server gives no id for the run, so it is the first to end after run `before`.
Result<InstructionRun> awaitRun(Desk& desk, qint64 before) {
    using namespace std::chrono_literals;
    const auto now = std::chrono::steady_clock::now;
    auto lastSign = now();
    for (Duration pause = 20ms; now() - lastSign < desk.options().patience && !desk.isInterrupted();
         pause = std::min<Duration>(2 * pause, 500ms)) {
        std::this_thread::sleep_for(pause);
        const Result<JobActivity> activity =
            desk.lookAgain(Queue::Instructions).and_then([&] { return jobActivity(desk); });
        if (!activity)
            continue;
        const auto run = std::find_if(activity->runs.rbegin(), activity->runs.rend(),
                                      [&](const InstructionRun& each) { return each.id > before; });
        if (run != activity->runs.rend() && run->endedAt)
            return *run;
        if (activity->running)
            lastSign = now();
    }
    return fail(ErrorCode::OutcomeUnknown, Text::tr("The server accepted it, and has not shown how the run ended."));
}

} // namespace

Result<Forecast> planJobRun(Desk& desk) {
    return serverOf(desk).and_then(
        [&](const client::Server& server) { return forecastInstructions(desk, server.settings.businessDate); });
}

Result<std::optional<InstructionRun>> runInstructionJob(Desk& desk, const Forecast& plan, const QString& reason) {
    const Result<Forecast> fresh = desk.sync().and_then([&] { return planJobRun(desk); });
    const Result<JobActivity> activity = fresh.and_then([&](const Forecast&) { return jobActivity(desk); });
    if (!activity)
        return fail(activity.error());
    if (!fresh->danger.isEmpty())
        return fail(ErrorCode::Refused, fresh->danger);
    if (activity->running)
        return fail(ErrorCode::Conflict, Text::tr("The job is running already."));
    const auto changed =
        fail(ErrorCode::Conflict, Text::tr("What is due has changed since the plan was made. Look at the new plan."));
    if (paymentsOf(*fresh) != paymentsOf(plan))
        return changed;

    std::optional<InstructionRun> run;
    const auto awaitEnd = [&]() -> Conclusion {
        const Result<InstructionRun> ended = awaitRun(desk, activity->runs.empty() ? 0 : activity->runs.front().id);
        if (!ended)
            return {Outcome::Unknown, ended.error().message};
        run = *ended;
        return {run->error.isEmpty() ? Outcome::Succeeded : Outcome::Failed,
                Text::tr("Run %1: %2. %3").arg(QString::number(run->id), run->countsText(), run->error).trimmed()};
    };
    const Result<Applied> applied = sendControlChange(
        desk, {.request = {.method = "POST",
                           .path = QString("/jobs/short-name/%1?command=executeJob").arg(InstructionJob),
                           .body = "{}",
                           .repeatable = false},
               .entry = {.action = "run-instructions", .reason = reason, .before = plan.summary()},
               .precondition = [&](const client::Server& server) -> Result<> {
                   return server.settings.businessDate == plan.date ? checkMayChange(server.account, RunJobPermission)
                                                                    : changed;
               },
               .whenAccepted = awaitEnd});
    // A run that was rolled back is an answer too.
    return run || applied ? Result<std::optional<InstructionRun>>(run) : fail(applied.error());
}

} // namespace redrive::desk
