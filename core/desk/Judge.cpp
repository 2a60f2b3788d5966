#include "core/desk/Judge.h"

#include "core/desk/QueueRules.h"
#include "core/desk/index/Index.h"

namespace redrive::desk {

namespace {

Reason judgeDecided(const Case& subject, Action action) {
    if (subject.queue == Queue::Transactions && subject.standing == Standing::Rejected)
        return action == Action::Abort ? Reason::AlreadySo : Reason::Ended;
    if (subject.queue != Queue::Approvals)
        return subject.standing == Standing::Rejected ? Reason::RejectedByChecker : Reason::Resolved;
    const Standing wanted = action == Action::Reject ? Standing::Rejected : Standing::Done;
    return subject.standing == wanted || subject.standing == Standing::Open ? Reason::Resolved
                                                                            : Reason::DecidedElsewhere;
}

} // namespace

Judge::Judge(Index& index, Terms terms) : index(index), server(index.server()), now(index.now()), terms(terms) {}

Reason Judge::operator()(const Case& subject, Action action) const {
    const QueueRules& rules = rulesOf(subject.queue);
    if (!std::ranges::contains(rules.actions(), action))
        return Reason::WrongQueue;
    if (subject.standing == Standing::Forgotten)
        return Reason::Forgotten;
    if (subject.standing == Standing::Rejected || subject.state(now) == CaseState::Resolved)
        return judgeDecided(subject, action);
    if (action == Action::Restore)
        return subject.dismissedAt ? Reason::CanRestore : Reason::AlreadySo;
    if (subject.dismissedAt)
        return action == Action::Dismiss ? Reason::AlreadySo : Reason::Dismissed;
    if (subject.heldBy != RunId::None && subject.heldBy != terms.run)
        return Reason::HeldByRun;
    // A transaction whose held command was rejected waits for ever unless it can be aborted.
    if (subject.standing == Standing::AwaitingChecker && action != Action::Abort)
        return Reason::AwaitingChecker;
    if (action == Action::Dismiss)
        return Reason::CanDismiss;
    if (subject.standing == Standing::Processing)
        return Reason::StillProcessing;
    if (server.account.readOnlyNode)
        return Reason::ReadOnlyNode;
    if (subject.isInDoubt() && terms.edited)
        return Reason::Unconfirmed;
    return rules.judge(*this, subject, action);
}

Judge::Rights Judge::rightsFor(SharedText permission) const {
    if (const auto known = m_rights.find(permission); known != m_rights.end())
        return known->second;
    const client::Account& account = server.account;
    const bool checked = server.settings.makerCheckerOn &&
                         (!server.settings.checkedKnown || server.settings.checked.contains(*permission));
    return m_rights[permission] = {account.may(permission), account.mayCheck(permission),
                                   checked && account.isSuperUser()};
}

bool Judge::isDateAhead(const Case& subject) const {
    const QDate businessDate = server.settings.businessDate;
    return businessDate.isValid() && subject.effectiveDate > businessDate;
}

bool Judge::mayStillRun(const Case& subject) const {
    // The run that sent it never sends it again; a person may, once the server has had time to finish.
    return subject.isInDoubt() && now - subject.doubtAt < MayStillRunFor;
}

} // namespace redrive::desk
