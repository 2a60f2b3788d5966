#include "app/ctl/CaseOutput.h"
#include "app/ctl/ControlFlow.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Status.h"
#include "core/desk/instructions/JobPlan.h"
#include "core/domain/Text.h"

#include <ranges>

namespace redrive::ctl {

namespace {

constexpr size_t MostPaymentsPrinted = 20;

JsonObject jobRunJson(const desk::InstructionRun& run) {
    JsonObject json = JsonObject().add("id", QString::number(run.id));
    json.add("state", !run.endedAt ? "running" : run.error.isEmpty() ? "finished" : "rolled-back");
    json.addPresent("businessDate", isoText(run.businessDate)).add("startedAt", isoText(run.startedAt));
    json.addPresent("endedAt", run.endedAt ? isoText(*run.endedAt) : QString());
    if (run.counted)
        json.add("paid", run.paid)
            .add("failed", run.failed)
            .add("missed", run.missed)
            .add("paidAmounts", totalsJson(run.paidAmounts))
            .add("failedAmounts", totalsJson(run.failedAmounts));
    return json.addPresent("error", run.error);
}

Result<> printJobRuns(desk::Desk& desk, const std::vector<desk::InstructionRun>& runs) {
    return desk::status(desk).transform([&](const desk::Status& status) {
        QList<QStringList> table;
        for (const desk::InstructionRun& run : runs)
            table << QStringList{QString::number(run.id),   timeText(run.startedAt, status.server.account.timeZone),
                                 isoText(run.businessDate), run.stateTitle(),
                                 run.countsText(),          moneyText(run.paidAmounts),
                                 run.lengthText(status.now)};
        if (table.isEmpty())
            return printLine(Text::tr("The job has not run yet."));
        printTable({Text::tr("Run") + ' ', Text::tr("Started"), Text::tr("Business date"), Text::tr("State"),
                    Text::tr("Instructions"), Text::tr("Paid") + ' ', Text::tr("Took") + ' '},
                   table);
        if (!runs.front().error.isEmpty()) {
            printLine('\n' + Text::tr("Run %1 failed, and all of its payments were rolled back:").arg(runs.front().id));
            std::ranges::for_each(runs.front().error.split('\n'), printLine);
        }
    });
}

Result<Exit> showJobRuns(desk::Desk& desk, const Arguments& arguments) {
    return jobActivity(desk)
        .and_then([&](const desk::JobActivity& activity) -> Result<> {
            if (!arguments.has("--json"))
                return printJobRuns(desk, activity.runs);
            printJson(JsonArray::of(activity.runs | std::views::transform(jobRunJson)).text());
            return {};
        })
        .transform([] { return Exit::Done; });
}

JsonObject forecastJson(const desk::Forecast& forecast) {
    JsonArray payments;
    for (const desk::DuePayment& each : forecast.payments)
        payments.add(JsonObject()
                         .add("id", QString::number(each.instruction))
                         .add("name", each.name)
                         .add("account", QString::number(each.account))
                         .add("amount", each.amount.text())
                         .add("currency", each.currency)
                         .add("short", each.isShort));
    JsonArray accounts;
    for (const desk::ShortAccount& each : forecast.shortAccounts)
        accounts.add(JsonObject()
                         .add("account", QString::number(each.account))
                         .add("customer", each.customer)
                         .add("currency", each.currency)
                         .add("balance", each.balance.text())
                         .add("needed", each.needed.text()));
    return JsonObject()
        .add("date", isoText(forecast.date))
        .add("covered", forecast.covered())
        .add("short", forecast.shortPayments)
        .add("coveredAmounts", totalsJson(forecast.coveredAmounts))
        .add("shortAmounts", totalsJson(forecast.shortAmounts))
        .add("shortAccounts", accounts)
        .add("remarks", JsonArray::of(forecast.remarks))
        .addPresent("danger", forecast.danger)
        .add("payments", payments);
}

void previewForecast(const Arguments& arguments, const desk::Forecast& forecast) {
    printPreview(arguments, forecast.summary());
    QList<QStringList> table;
    for (const desk::DuePayment& each : forecast.payments | std::views::take(MostPaymentsPrinted))
        table << QStringList{QString::number(each.instruction),
                             each.name,
                             each.customer,
                             QString::number(each.account),
                             moneyText(each.amount, each.currency),
                             each.balance ? each.balance->grouped() : QString(),
                             each.isShort ? Text::tr("Short") : Text::tr("Covered")};
    if (!arguments.has("--json") && !table.isEmpty())
        printTable({Text::tr("Id") + ' ', Text::tr("Instruction"), Text::tr("Customer"), Text::tr("Account") + ' ',
                    Text::tr("Amount") + ' ', Text::tr("Balance") + ' ', Text::tr("Outlook")},
                   table);
    if (!arguments.has("--json") && forecast.payments.size() > MostPaymentsPrinted)
        printLine(Text::tr("… and %1 more. --json gives them all.")
                      .arg(countText(qint64(forecast.payments.size() - MostPaymentsPrinted))));
    for (const QString& line : forecast.remarks + QStringList{forecast.danger}) {
        if (!line.isEmpty())
            printPreview(arguments, line);
    }
}

Result<Exit> showForecast(desk::Desk& desk, const Arguments& arguments) {
    return forecastInstructions(desk).transform([&](const desk::Forecast& forecast) {
        if (arguments.has("--json"))
            printJson(forecastJson(forecast).text());
        else
            previewForecast(arguments, forecast);
        return Exit::Done;
    });
}

Result<Exit> runTheJob(desk::Desk& desk, const Arguments& arguments) {
    const Result<desk::Forecast> plan = planJobRun(desk);
    if (!plan)
        return fail(plan.error());
    previewForecast(arguments, *plan);
    std::optional<desk::InstructionRun> run;
    const auto start = [&](const QString& reason) {
        return runInstructionJob(desk, *plan, reason).transform([&](const std::optional<desk::InstructionRun>& ended) {
            run = ended;
            return run ? desk::Applied::Done : desk::Applied::AwaitingApproval;
        });
    };
    Result<> done = plan->danger.isEmpty()
                        ? confirmAndChange(arguments, Text::tr("Run the job for %1").arg(dateText(plan->date)), start)
                        : Result<>();
    if (done && arguments.has("--json"))
        printJson(JsonObject()
                      .add("plan", forecastJson(*plan))
                      .addPresent("run", run ? std::optional(jobRunJson(*run)) : std::nullopt)
                      .text());
    else if (done && run)
        done = printJobRuns(desk, {*run});
    const bool clean = run ? run->error.isEmpty() && run->failed + run->missed == 0
                           : plan->danger.isEmpty() && plan->shortPayments == 0;
    return done.transform([&] { return clean ? Exit::Done : Exit::Incomplete; });
}

} // namespace

Verbs instructionJobVerbs() {
    return {
        deskVerb("instructions runs", "List the runs of the standing-instruction job, newest first", {}, showJobRuns),
        deskVerb("instructions forecast", "Show what is due on the next business date, and what looks short", {},
                 showForecast),
        deskVerb("instructions run", "Show what the job would pay now, and run it", confirmationOptions(), runTheJob)};
}

} // namespace redrive::ctl
