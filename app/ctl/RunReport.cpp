#include "app/ctl/RunReport.h"

#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

#include <numeric>

namespace redrive::ctl {

using namespace desk;

namespace {

QString flagFor(Reason reason) {
    const auto decision = decisionFor(reason);
    return decision == &Decisions::newKey          ? " (--new-key)"
           : decision == &Decisions::evenIfAlike   ? " (--even-if-alike, with --id)"
           : decision == &Decisions::evenIfUnknown ? " (--even-if-unknown)"
           : decision                              ? " (--without-checker)"
                                                   : "";
}

JsonObject itemJson(const QString& id, Reason reason, const QString& why) {
    return JsonObject().add("id", id).add("verdict", nameOf(verdictOf(reason))).add("reason", why);
}

/// Scripts see what has not ended yet as what it would be if the run ended now.
Outcome reported(Outcome outcome) {
    return outcome == Outcome::Waiting ? Outcome::NotSent : outcome == Outcome::Sent ? Outcome::Unknown : outcome;
}

bool wentWell(const RunItem& item) {
    return item.outcome == Outcome::Succeeded || item.outcome == Outcome::AwaitingApproval ||
           (item.outcome == Outcome::NotSent && verdictOf(item.reason) == Verdict::AlreadyDone);
}

void printTroubles(const Run& run, const std::vector<RunItem>& items) {
    constexpr qsizetype MostShown = 20;
    QList<QStringList> rows;
    qsizetype troubles = 0;
    for (const RunItem& item : items) {
        if (!wentWell(item) && !item.note.isEmpty() && ++troubles <= MostShown)
            rows << QStringList{item.caseId, titleOf(item.outcome), item.note};
    }
    if (!rows.isEmpty())
        printTable({Text::tr("Case"), Text::tr("Outcome"), Text::tr("Why")}, rows);
    if (troubles > MostShown)
        printLine(Text::tr("… and %1 more: redrivectl runs show %2 --json")
                      .arg(countText(troubles - MostShown))
                      .arg(qint64(run.id)));
}

} // namespace

void previewPlan(const Arguments& arguments, const Plan& plan) {
    const auto say = [&](const QString& line) { printPreview(arguments, line); };
    if (plan.items.empty())
        return say(Text::tr("No case is selected."));
    for (const PlanLine& line : plan.lines) {
        const QString money = line.amounts.isEmpty() ? QString() : " · " + moneyText(line.amounts);
        say(countText(qint64(line.cases.size())).rightJustified(9) + "  " +
            titleOf(verdictOf(line.reason)).leftJustified(18) + summaryOf(line.reason) + flagFor(line.reason) + money);
    }
    for (const FieldChange& change : plan.changes)
        say(Text::tr("Edit %1: %2 → %3")
                .arg(change.field, change.before.isEmpty() ? "—" : change.before,
                     change.after.isEmpty() ? "—" : change.after));
    for (const QString& remark : plan.remarks)
        say(remark);
    if (plan.backdated > 0)
        say(Text::tr("%1 will be backdated: booked on their own dates, before the business date.")
                .arg(countText(plan.backdated)));
}

Exit reportPlan(const Arguments& arguments, const Plan& plan) {
    if (arguments.has("--json")) {
        JsonArray cases;
        for (const PlanItem& item : plan.items)
            cases.add(itemJson(item.caseId, item.reason, summaryOf(item.reason)));
        JsonObject result;
        if (!plan.remarks.isEmpty())
            result.add("remarks", JsonArray::of(plan.remarks));
        if (!arguments.has("--dry-run"))
            result.add("run", RawJson{"null"}).add("outcome", outcomesJson({}));
        printJson(result.add("plan", tallyJson(plan.tally)).add("cases", cases).text());
    }
    return plan.tally[Verdict::Blocked] + plan.tally[Verdict::NeedsDecision] > 0 ? Exit::Incomplete : Exit::Done;
}

Result<Exit> reportRun(Desk& desk, const Arguments& arguments, const Run& run) {
    // In words, only cases with trouble are listed.
    const bool allWell = run.count(Outcome::Succeeded) == std::reduce(run.outcomes.begin(), run.outcomes.end());
    const Result<std::vector<RunItem>> items =
        allWell && !arguments.has("--json") ? std::vector<RunItem>{} : runItems(desk, run.id);
    if (!items)
        return fail(items.error());
    const QString id = QString::number(qint64(run.id));
    if (arguments.has("--json")) {
        JsonArray cases;
        for (const RunItem& item : *items)
            cases.add(itemJson(item.caseId, item.reason, item.note.isEmpty() ? summaryOf(item.reason) : item.note)
                          .add("outcome", nameOf(reported(item.outcome)))
                          .addPresent("key", item.key));
        printJson(JsonObject()
                      .add("run", id)
                      .add("state", nameOf(run.state))
                      .addPresent("stopReason", run.stopReason)
                      .add("plan", tallyJson(run.plan))
                      .add("outcome", outcomesJson(run))
                      .add("cases", cases)
                      .text());
    } else {
        printLine(Text::tr("Run %1 %2: %3.").arg(id, titleOf(run.state).toLower(), outcomesText(run)));
        printTroubles(run, *items);
    }
    if (run.state == RunState::Paused || run.state == RunState::Interrupted)
        printNote(Text::tr("%1 Go on with \"redrivectl runs resume %2\", or end it with \"redrivectl runs cancel %2\".")
                      .arg(run.stopReason, id));
    return std::ranges::all_of(*items, wentWell) ? Exit::Done : Exit::Incomplete;
}

QString outcomesText(const Run& run) {
    QStringList parts;
    for (const Outcome outcome : {Outcome::Succeeded, Outcome::Failed, Outcome::AwaitingApproval, Outcome::Unknown,
                                  Outcome::NotSent, Outcome::Waiting}) {
        if (const int count = outcome == Outcome::Waiting ? run.waiting() : run.count(outcome); count > 0)
            parts << countText(count) + ' ' + titleOf(outcome).toLower();
    }
    return parts.join(", ");
}

JsonObject tallyJson(const Tally& tally) {
    return JsonObject()
        .add("ready", tally[Verdict::Ready])
        .add("blocked", tally[Verdict::Blocked])
        .add("needsDecision", tally[Verdict::NeedsDecision])
        .add("alreadyDone", tally[Verdict::AlreadyDone]);
}

JsonObject outcomesJson(const Run& run) {
    return JsonObject()
        .add("succeeded", run.count(Outcome::Succeeded))
        .add("failed", run.count(Outcome::Failed))
        .add("awaitingApproval", run.count(Outcome::AwaitingApproval))
        .add("unknown", run.count(Outcome::Unknown) + run.count(Outcome::Sent))
        .add("notSent", run.count(Outcome::NotSent) + run.count(Outcome::Waiting));
}

} // namespace redrive::ctl
