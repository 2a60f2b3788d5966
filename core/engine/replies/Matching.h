#pragma once

#include "core/engine/flows/Intervention.h"
#include "core/engine/replies/Reply.h"

namespace redrive::engine::replies {

enum class Reception {
    Matched,   ///< Its transaction goes on.
    Repeated,  ///< It says nothing new.
    Progress,  ///< It says that the work is not finished.
    Unmatched, ///< Kept for a person.
};

/// Gives a reply to the wait with its correlation id, whenever it comes and on whichever engine.
Reception receive(WriteScope& scope, flows::TransactionStore& store, const Reply& reply);

/// An operator's decision that a stray reply answers a transaction's request. A refusal changes nothing.
[[nodiscard]] Outcome<> matchByHand(WriteScope& scope, flows::TransactionStore& store, flows::Transaction& transaction,
                                    const flows::Intervention& decision);

} // namespace redrive::engine::replies
