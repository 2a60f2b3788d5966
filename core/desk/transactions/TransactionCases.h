#pragma once

#include "core/desk/Verdict.h"
#include "core/domain/Json.h"

namespace redrive::desk {

class Desk;
class Index;

// A transaction is a case once it has failed or been held. Its `lastAttempt` is the engine's version of it, and its
// `key` that of the last operator's action on it.

[[nodiscard]] Result<> syncTransactions(Desk& desk);

/// The feed's item for the case, as of the last time that it waited for something or changed its payload.
[[nodiscard]] Json storedTransaction(Index& index, const Case& subject);

/// A case's `command`: "payouts › post".
[[nodiscard]] QString stepTitle(const QString& flow, const QString& step);

[[nodiscard]] Print actionKeyPrint(QByteArrayView key);

/// Fills in the amount, the subject and the customer.
void describeTransactionPayload(Case& subject, const Json& payload);

} // namespace redrive::desk
