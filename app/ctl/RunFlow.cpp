#include "app/ctl/RunFlow.h"

#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunReport.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

#include <QElapsedTimer>

#include <csignal>

namespace redrive::ctl {

namespace {

volatile std::sig_atomic_t pauseAsked = 0;

/// A second signal ends the process, which a run survives too.
void askToPause(int signal) {
    pauseAsked = 1;
    (void)std::signal(signal, SIG_DFL);
}

Result<double> rateOf(const Arguments& arguments, double suggested) {
    bool isNumber = false;
    const double rate = arguments.text("--rate").toDouble(&isNumber);
    if (arguments.has("--rate") && !(isNumber && rate >= 0))
        return fail(
            ErrorCode::InvalidInput,
            Text::tr("--rate takes requests a second, or 0 for no limit, not \"%1\".").arg(arguments.text("--rate")));
    return isNumber ? rate : suggested;
}

} // namespace

Options planOptions() {
    return selectionOptions() + confirmationOptions();
}

Options sendingOptions() {
    return planOptions() +
           Options{{"--rate", "Requests a second: 20 on Fineract and no limit (0) on the engine, unless given"},
                   {"--no-trial", "Do not pause when half of the first ten fail", Option::Kind::Flag}};
}

Result<Exit> planAndRun(desk::Desk& desk, const Arguments& arguments, const desk::PlanRequest& request) {
    Result<desk::Plan> plan = desk::makePlan(desk, request);
    const Result<double> rate =
        plan.and_then([&](const desk::Plan& made) { return rateOf(arguments, made.suggestedRate); });
    if (!rate)
        return fail(rate.error());
    previewPlan(arguments, *plan);
    if (arguments.has("--dry-run") || plan->items.empty())
        return reportPlan(arguments, *plan);
    if (plan->tally[desk::Verdict::Ready] == 0 && !arguments.has("--yes") && hasTerminal())
        return reportPlan(arguments, *plan);
    return confirm(arguments, deedOf(*plan))
        .and_then([&](const QString& reason) {
            return startRun(desk, std::exchange(*plan, {}), {reason, *rate, !arguments.has("--no-trial")});
        })
        .and_then([&](desk::RunId id) { return runAndReport(desk, arguments, id); });
}

Result<Exit> runAndReport(desk::Desk& desk, const Arguments& arguments, desk::RunId id) {
    (void)std::signal(SIGINT, askToPause);
    (void)std::signal(SIGTERM, askToPause);
    QElapsedTimer sinceShown;
    sinceShown.start();
    const Result<desk::Run> run = carryOut(desk, id, [&](const desk::Run& progress) {
        if (pauseAsked != 0)
            (void)pauseRun(desk, id);
        if (hasTerminal() && sinceShown.hasExpired(2000)) {
            sinceShown.restart();
            printNote(outcomesText(progress));
        }
    });
    return run.and_then([&](const desk::Run& ended) { return reportRun(desk, arguments, ended); });
}

} // namespace redrive::ctl
