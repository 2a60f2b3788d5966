#pragma once

#include "core/engine/Answer.h"
#include "core/engine/replies/Waits.h"

namespace redrive::engine::replies {

inline constexpr auto ReplyChanges = "reply change";

[[nodiscard]] ApiError unknownReply(qint64 id);
/// Notes which transaction a stray is about, if any, and puts it in the feed again.
void announceStray(sql::Database& database, qint64 id, std::optional<qint64> transaction);

/// Keeps a reply that no wait can take, unless it is a repeat of one. `why` is for the operator. Transactions that are
/// overdue and whose record it names get the diagnosis id-mismatch.
void keepStray(WriteScope& scope, flows::TransactionStore& store, const Reply& reply, const QString& why);

/// Looks for a stray that goes by one of the names, and has later ones looked at too. It becomes the wait's suspect.
[[nodiscard]] std::optional<Finding> suspectStray(sql::Database& database, ReplyWait& wait, const QStringList& names);

/// Stores the finding on the transaction and in its history, and returns the fault that goes with it.
[[nodiscard]] policies::Fault diagnose(flows::TransactionStore& store, flows::Transaction& transaction,
                                       const Finding& finding);

} // namespace redrive::engine::replies
