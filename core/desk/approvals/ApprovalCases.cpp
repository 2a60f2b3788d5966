#include "core/desk/approvals/ApprovalCases.h"

#include "core/desk/commands/CommandCases.h"
#include "core/desk/commands/Payload.h"
#include "core/desk/index/Index.h"

namespace redrive::desk {

void followApproval(Index& index, const client::CommandRow& row) {
    CaseBook& cases = index.cases();
    const QString id = QString::number(row.id);
    if (const Case* known = cases.find(Queue::Approvals, id)) {
        if (row.status == CommandStatus::AwaitingApproval)
            return;
        cases.change(known->ref, [&](Case& approval) {
            approval.standing = row.status == CommandStatus::Processed  ? Standing::Done
                                : row.status == CommandStatus::Rejected ? Standing::Rejected
                                                                        : Standing::FailedAtApproval;
            approval.closedAt = row.checkedAt.value_or(index.now());
        });
        return;
    }
    Case approval = cases.blank(Queue::Approvals, id, row.madeAt);
    const Payload payload(row);
    describeRequest(approval, row, payload);
    approval.attempts = 1;
    approval.firstAttempt = approval.lastAttempt = row.id;
    approval.lastAt = row.madeAt;
    approval.maker = row.maker;
    approval.cause = approval.permission;
    approval.causeTitle = approval.command;
    const QString words = searchWords(approval, row, payload);
    index.texts().add(cases.save(std::move(approval)), words);
}

} // namespace redrive::desk
