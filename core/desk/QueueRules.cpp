#include "core/desk/QueueRules.h"

#include "core/desk/approvals/ApprovalRules.h"
#include "core/desk/commands/CommandRules.h"

namespace redrive::desk {

const QueueRules& rulesOf(Queue queue) {
    static const CommandRules commands;
    static const ApprovalRules approvals;
    // In the order of Queue.
    static const std::array<const QueueRules*, AllQueues.size()> all{&commands, &approvals};
    return *all.at(size_t(queue));
}

} // namespace redrive::desk
