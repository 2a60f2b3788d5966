#include "core/desk/runs/Claim.h"

#include "core/desk/QueueRules.h"
#include "core/desk/index/Index.h"

namespace redrive::desk {

LastLook lookLast(const Judge& judge, const Run& run, StoredItem item) {
    Index& index = judge.index;
    const QueueRules& rules = rulesOf(run.queue);
    Case subject = index.cases()[item.ref];
    const bool repeating = subject.isInDoubt();
    // A run repeats its own unanswered edit, and never lays an edit over another run's unanswered request.
    if (repeating && !run.edits.empty() && subject.doubtItem != item.id)
        return {Reason::Unconfirmed};

    if (repeating) {
        item.payload = index.items().item(subject.doubtItem).payload;
    } else if (!run.edits.empty() && subject.standing == Standing::Open && subject.request == item.request) {
        const Result<EditedPayload> edited = applyEdits(rules.payload(index, subject), run.edits);
        if (!edited)
            return {Reason::Changed};
        item.payload = edited->payload;
        subject = *rules.withPayload(index, subject, item.payload);
    }

    const Reason reason = judge(subject, item.action);
    if (verdictOf(reason) != Verdict::Ready)
        return {reason};
    if (subject.request != item.request)
        return {Reason::Changed};
    // The decision covered the look-alikes of the preview, and no newer one.
    if (run.decisions.evenIfAlike) {
        if (const Likeness likeness = index.cases().alikes().of(subject); likeness.weight > item.alikes)
            return {likeness.laterSuccess ? Reason::AlikeSucceeded : Reason::AlikeOpen};
    }

    client::Request request = rules.request(index, subject, item);
    if (repeating)
        request.key = index.items().item(subject.doubtItem).key;
    if (!item.payload.isEmpty())
        request.body = item.payload;
    item.key = request.key;
    item.basis = subject.lastAttempt;
    item.outcome = Outcome::Sent;
    return {reason, Outgoing{std::move(item), std::move(request), subject.id, subject.accounts}};
}

} // namespace redrive::desk
