#include "core/desk/transactions/Reruns.h"

#include "core/client/Flows.h"
#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/transactions/TransactionCases.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// The steps in order, by flow and scope.
using StepLists = QMap<std::pair<QString, QString>, QStringList>;
/// How many transactions, by step.
using StepCounts = QMap<QString, int>;

StepLists stepListsOf(const std::vector<client::Flow>& flows) {
    StepLists lists;
    for (const client::Flow& flow : flows) {
        for (const client::FlowStep& step : flow.steps)
            lists[{flow.name, step.scope}] << step.name;
    }
    return lists;
}

QString countsText(const StepCounts& counts) {
    QStringList parts;
    for (const auto& [step, count] : counts.asKeyValueRange())
        parts << QString("%1 (%2)").arg(step, countText(count));
    return parts.join(", ");
}

void blockStranded(Index& index, const StepLists& lists, Plan& plan) {
    QSet<QString> titles;
    for (const auto& [place, steps] : lists.asKeyValueRange()) {
        for (const QString& step : steps)
            titles << stepTitle(place.first, step);
    }
    const auto hasItsStep = [&](const Case& subject) {
        if (!subject.flowChanged)
            return titles.contains(*subject.command);
        // The step may now be another split's.
        const Json stored = storedTransaction(index, subject);
        return lists.value({stored["flow"].text(), stored["scope"].text()}).contains(stored["step"].text());
    };
    for (PlanItem& item : plan.items) {
        if ((verdictOf(item.reason) == Verdict::Ready || item.reason == Reason::FlowChanged) &&
            !hasItsStep(index.cases()[item.ref]))
            item.reason = Reason::NoSuchStep;
    }
}

struct Reruns {
    StepCounts again;
    /// Continued or skipped before.
    StepCounts afresh;
    StepCounts passed;
    StepCounts gone;
};

QStringList remarksOn(const Plan& plan, const Reruns& reruns) {
    const auto& [again, afresh, passed, gone] = reruns;
    QStringList remarks;
    const auto say = [&](const StepCounts& counts, const QString& sentence) {
        if (!counts.isEmpty())
            remarks << sentence.arg(countsText(counts));
    };
    if (again.isEmpty() && afresh.isEmpty() && gone.isEmpty())
        remarks << Text::tr("No finished step runs again.");
    say(gone, Text::tr("Steps that may have had their effects are no longer configured, and have them again if they "
                       "were renamed: %1."));
    say(again, plan.decisions.repeatEffects
                   ? Text::tr("Finished steps run again under new keys, and have their effects again: %1.")
                   : Text::tr("Finished steps run again under their old keys, so a target that honours keys does "
                              "nothing twice: %1."));
    if (!again.isEmpty() && !plan.edits.empty() && !plan.decisions.repeatEffects)
        remarks << Text::tr(
            "The edit cannot change what they did. A transaction stops at one whose request it changes.");
    say(afresh, Text::tr("Steps that were continued or skipped are run after all, and have their effects: %1."));
    say(passed, Text::tr("Steps that have not finished are passed over: %1."));
    return remarks;
}

void countReruns(Index& index, const StepLists& lists, Plan& plan) {
    Reruns reruns;
    auto& [again, afresh, passed, gone] = reruns;
    for (PlanItem& item : plan.items) {
        if (verdictOf(item.reason) != Verdict::Ready)
            continue;
        const Json stored = storedTransaction(index, index.cases()[item.ref]);
        const QStringList steps = lists.value({stored["flow"].text(), stored["scope"].text()});
        const qsizetype from = steps.indexOf(plan.from.isEmpty() ? steps.value(0) : plan.from);
        if (from < 0) {
            item.reason = Reason::NoSuchStep;
            continue;
        }
        const qsizetype current = steps.indexOf(stored["step"].text());
        const bool startsElsewhere = item.action == Action::Replay || from != current;
        for (const Json& sent : stored["sentSteps"].children()) {
            if (!startsElsewhere || steps.contains(sent.text()))
                continue;
            ++gone[sent.text()];
            item.reason = plan.decisions.evenIfUnknown ? item.reason : Reason::StepMayBeRenamed;
        }
        if (item.reason == Reason::StepMayBeRenamed)
            continue;
        if (current < from)
            item.reason = Reason::FromChosenStep;
        bool fromIsFinished = false;
        for (const Json& finished : stored["finishedSteps"].children()) {
            fromIsFinished = fromIsFinished || finished.text() == plan.from;
            if (steps.indexOf(finished.text()) >= from)
                ++again[finished.text()];
        }
        if (!plan.from.isEmpty() && from < current && !fromIsFinished)
            ++afresh[plan.from];
        for (qsizetype place = current; place >= 0 && place < from; ++place)
            ++passed[steps[place]];
    }
    plan.rerunsFinishedSteps = !again.isEmpty();
    plan.remarks << remarksOn(plan, reruns);
}

} // namespace

Result<> describeReruns(Desk& desk, Plan& plan) {
    constexpr std::array NeedAStep{Action::Retry, Action::Continue, Action::Replay, Action::Rethrow};
    if (plan.items.empty() || !std::ranges::contains(NeedAStep, plan.items.front().action))
        return {};
    const bool startsElsewhere = !plan.from.isEmpty() || plan.items.front().action == Action::Replay;
    return client::readFlows(desk.api()).transform(stepListsOf).and_then([&](const StepLists& lists) -> Result<> {
        QStringList known;
        for (const QStringList& steps : lists)
            known += steps;
        known.removeDuplicates();
        if (!plan.from.isEmpty() && !known.contains(plan.from))
            return fail(ErrorCode::InvalidInput,
                        Text::tr("No flow has a step \"%1\". There are: %2.").arg(plan.from, known.join(", ")));
        return desk.read([&](Index& index) { (startsElsewhere ? countReruns : blockStranded)(index, lists, plan); });
    });
}

} // namespace redrive::desk
