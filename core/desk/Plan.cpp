#include "core/desk/Plan.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/QueueRules.h"
#include "core/desk/index/Index.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// The edited cases by ref. They exist only within the plan.
using EditedCases = QHash<CaseRef, Case>;

Choices inSendingOrder(Index& index, Choices choices) {
    const CaseBook& cases = index.cases();
    std::ranges::stable_sort(
        choices, {}, [&](const Choice& choice) { return std::pair(cases[choice.ref].firstAttempt, choice.ref); });
    choices.erase(std::ranges::unique(choices, {}, &Choice::ref).begin(), choices.end());
    return choices;
}

Result<> editCases(Index& index, const Choices& choices, Plan& plan, EditedCases& edited) {
    CaseBook& cases = index.cases();
    Instant earliest = Instant::max();
    for (const Choice& choice : choices) {
        const Case& subject = cases[choice.ref];
        if (subject.standing != Standing::Open || subject.obstacle != Obstacle::None)
            continue;
        const QueueRules& rules = rulesOf(subject.queue);
        const Result<EditedPayload> payload = applyEdits(rules.payload(index, subject), plan.edits);
        if (!payload)
            return fail(ErrorCode::InvalidInput, Text::tr("Case %1: %2").arg(subject.id, payload.error().message));
        const std::optional<Case> changed = rules.withPayload(index, subject, payload->payload);
        if (!changed || choice.action != Action::Retry)
            return fail(ErrorCode::InvalidInput, Text::tr("Only a retry of a payload can be edited."));
        if (edited.isEmpty())
            plan.changes = payload->changes;
        edited.insert(subject.ref, *changed);
        cases.alikes().follow(changed->editedLook);
        earliest = std::min(earliest, subject.firstAt);
    }
    if (!edited.isEmpty())
        cases.alikes().recall(cases[choices.front().ref].firstAttempt, earliest);
    return {};
}

const Case& asPlanned(Index& index, const EditedCases& edited, CaseRef ref) {
    const auto found = edited.constFind(ref);
    return found == edited.cend() ? index.cases()[ref] : *found;
}

/// An edit can make cases alike that were not.
void compareEditedItems(Index& index, Plan& plan) {
    const auto isNewLook = [&](const PlanItem& item) {
        return verdictOf(item.reason) == Verdict::Ready && item.editedLook != Print::None &&
               item.editedLook != index.cases()[item.ref].lastLook;
    };
    QHash<Print, int> sharing;
    for (PlanItem& item : plan.items) {
        if (isNewLook(item) && ++sharing[item.editedLook] > 1 && !plan.decisions.evenIfAlike)
            item.reason = Reason::AlikeOpen;
    }
    for (PlanItem& item : plan.items)
        item.alikes += sharing.value(item.editedLook) - (isNewLook(item) ? 1 : 0);
}

Result<> judgeChoices(Index& index, const PlanRequest& request, Plan& plan, EditedCases& edited) {
    const Choices choices = inSendingOrder(index, request.choices);
    if (const Result<> done = plan.edits.empty() ? Result<>{} : editCases(index, choices, plan, edited); !done)
        return done;
    const Judge judge(index,
                      {.decisions = plan.decisions, .inBulk = choices.size() > 1, .edited = !plan.edits.empty()});
    plan.items.reserve(choices.size());
    for (const Choice& choice : choices) {
        const Case& subject = asPlanned(index, edited, choice.ref);
        PlanItem& item = plan.items.emplace_back(
            PlanItem{subject.ref, subject.id, choice.action, judge(subject, choice.action), subject.request});
        plan.queue = subject.queue;
        item.alikes = plan.decisions.evenIfAlike ? index.cases().alikes().of(subject).weight : 0;
        if (edited.contains(subject.ref)) {
            item.editedLook = subject.editedLook;
            item.editedTarget = subject.editedTarget;
        }
    }
    if (!edited.isEmpty())
        compareEditedItems(index, plan);
    return {};
}

void summarise(Index& index, Plan& plan, const EditedCases& edited) {
    std::map<std::pair<Verdict, Reason>, PlanLine> lines;
    for (const PlanItem& item : plan.items) {
        const Case& subject = asPlanned(index, edited, item.ref);
        const bool ready = verdictOf(item.reason) == Verdict::Ready;
        PlanLine& line = lines[{verdictOf(item.reason), item.reason}];
        line.reason = item.reason;
        line.cases.push_back(item.ref);
        plan.tally.add(item.reason);
        if (subject.amount)
            line.amounts[subject.currency] += *subject.amount;
        if (subject.amount && ready)
            plan.readyAmounts[subject.currency] += *subject.amount;
        // A standing instruction that is paid late is booked on the business date.
        if (ready && subject.queue != Queue::Instructions &&
            (item.action == Action::Retry || item.action == Action::Approve) && subject.effectiveDate.isValid() &&
            subject.effectiveDate < index.server().settings.businessDate)
            ++plan.backdated;
    }
    for (auto& [order, line] : lines)
        plan.lines.push_back(std::move(line));
    constexpr double GentleRate = 20;
    plan.suggestedRate = index.server().account.kind == client::ServerKind::Fineract ? GentleRate : 0;
}

} // namespace

Choices choose(const CaseRefs& refs, Action action) {
    Choices choices;
    choices.reserve(refs.size());
    for (const CaseRef ref : refs)
        choices.push_back({ref, action});
    return choices;
}

Result<Plan> makePlan(Desk& desk, const PlanRequest& request) {
    Plan plan{.decisions = request.decisions, .edits = request.edits, .from = request.from};
    EditedCases edited;
    const auto judgeAll = [&](Index& index) { return judgeChoices(index, request, plan, edited); };
    // Edits write: the index starts following their looks.
    return (request.edits.empty() ? desk.read(judgeAll) : desk.write(judgeAll))
        .and_then([&] { return rulesOf(plan.queue).checkWithServer(desk, plan.items); })
        .and_then([&] { return rulesOf(plan.queue).completePlan(desk, plan); })
        .and_then([&] { return desk.read([&](Index& index) { summarise(index, plan, edited); }); })
        .transform([&] { return std::move(plan); });
}

} // namespace redrive::desk
