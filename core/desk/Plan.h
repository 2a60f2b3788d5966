#pragma once

#include "core/desk/Edit.h"
#include "core/desk/Verdict.h"

namespace redrive::desk {

class Desk;

struct Choice {
    CaseRef ref = CaseRef::None;
    Action action = Action::Retry;
};
using Choices = std::vector<Choice>;
[[nodiscard]] Choices choose(const CaseRefs& refs, Action action);

/// All choices are of one queue, and of one action; only Approve and Reject mix.
struct PlanRequest {
    Choices choices;
    Decisions decisions;
    Edits edits;
    /// The step that a retry of transactions starts from; empty for the one that failed.
    QString from;
};

struct PlanItem {
    CaseRef ref = CaseRef::None;
    QString caseId;
    Action action = Action::Retry;
    Reason reason = Reason::FreeKey;
    /// What was shown: a case that has since changed its request, or gained look-alikes, is not sent.
    Print request{};
    qint64 alikes = 0;
    Print editedLook{};
    Print editedTarget{};
};

/// The cases that share a reason.
struct PlanLine {
    Reason reason = Reason::FreeKey;
    CaseRefs cases;
    Totals amounts;
};

struct Plan {
    Queue queue = Queue::Commands;
    Decisions decisions;
    Edits edits;
    QString from;
    /// Oldest first, which is the order of sending.
    std::vector<PlanItem> items;
    /// Ready ones first.
    std::vector<PlanLine> lines;
    Tally tally;
    Totals readyAmounts;
    /// How many ready cases carry a date before the business date, and will be booked on that date.
    int backdated = 0;
    /// What the edits do to the first case.
    std::vector<FieldChange> changes;
    /// What else the operator should know before confirming, in sentences.
    QStringList remarks;
    /// Whether Decisions::repeatEffects makes a difference.
    bool rerunsFinishedSteps = false;
    /// Requests a second that suit this server; 0 for no limit.
    double suggestedRate = 0;
};

/// Judges exactly the chosen cases, and sends nothing. A plan to approve also asks the server for balances.
[[nodiscard]] Result<Plan> makePlan(Desk& desk, const PlanRequest& request);

} // namespace redrive::desk
