#include "core/desk/Case.h"

#include "core/desk/QueueRules.h"
#include "core/domain/Text.h"

namespace redrive::desk {

QString nameOf(Queue queue) {
    return rulesOf(queue).words().name;
}

QString titleOf(Queue queue) {
    return rulesOf(queue).words().title;
}

std::optional<Queue> queueNamed(const QString& name) {
    for (const Queue queue : AllQueues) {
        if (nameOf(queue) == name)
            return queue;
    }
    return std::nullopt;
}

QString nameOf(CaseState state) {
    static const QStringList names{"open", "retrying", "awaiting-approval", "unknown", "resolved", "dismissed"};
    return names.at(int(state));
}

QString titleOf(CaseState state) {
    static const QStringList titles{
        Text::tr("Open"),     Text::tr("Retrying"), Text::tr("Awaiting approval"), Text::tr("Outcome unknown"),
        Text::tr("Resolved"), Text::tr("Dismissed")};
    return titles.at(int(state));
}

CaseState Case::state(Instant now) const {
    if (standing == Standing::Rejected)
        return queue == Queue::Approvals ? CaseState::Resolved : CaseState::Dismissed;
    if (standing == Standing::Done || standing == Standing::FailedAtApproval || confirmedAt)
        return CaseState::Resolved;
    if (dismissedAt)
        return CaseState::Dismissed;
    if (standing == Standing::AwaitingChecker)
        return CaseState::AwaitingApproval;
    if (standing == Standing::Processing)
        return now - lastAt > StuckAfter ? CaseState::Unknown : CaseState::Retrying;
    if (isInDoubt() || (unanswered && heldBy == RunId::None))
        return CaseState::Unknown;
    return heldBy == RunId::None && !(running && queue == Queue::Transactions) ? CaseState::Open : CaseState::Retrying;
}

bool Case::isListed(Instant now) const {
    if (standing == Standing::Forgotten)
        return false;
    return queue != Queue::Commands || failures > 0 || (standing == Standing::Processing && now - lastAt > StuckAfter);
}

std::optional<Instant> Case::endedAt() const {
    std::optional<Instant> earliest;
    for (const std::optional<Instant>& end : {closedAt, confirmedAt, dismissedAt}) {
        if (end && (!earliest || *end < *earliest))
            earliest = end;
    }
    return earliest;
}

} // namespace redrive::desk
