#include "core/desk/QueueRules.h"

#include "core/desk/approvals/ApprovalRules.h"
#include "core/desk/commands/CommandRules.h"
#include "core/desk/instructions/InstructionRules.h"
#include "core/desk/jobs/JobRules.h"
#include "core/desk/rejections/RejectionRules.h"
#include "core/desk/transactions/TransactionRules.h"

namespace redrive::desk {

const QueueRules& rulesOf(Queue queue) {
    static const CommandRules commands;
    static const ApprovalRules approvals;
    static const JobRules jobs;
    static const InstructionRules instructions;
    static const TransactionRules transactions;
    static const RejectionRules rejections;
    // In the order of Queue.
    static const std::array<const QueueRules*, AllQueues.size()> all{&commands,     &approvals,    &jobs,
                                                                     &instructions, &transactions, &rejections};
    return *all.at(size_t(queue));
}

} // namespace redrive::desk
