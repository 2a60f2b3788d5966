#pragma once

#include "core/engine/store/Listing.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

struct SavingsAccount {
    qint64 id = 0;
    qint64 clientId = 0;
    QString currency;
    QDate submittedOn;
    /// Each is invalid until it happens.
    QDate approvedOn;
    QDate activatedOn;
};

[[nodiscard]] Outcome<SavingsAccount> findAccount(sql::Database& database, qint64 id, const QString& field = "id");
[[nodiscard]] ApiProblem unknownAccount(qint64 id, const QString& field = "id");

/// Conditions name the accounts as `a`.
[[nodiscard]] Listing accountListing();
[[nodiscard]] Listing transactionListing(qint64 accountId);
[[nodiscard]] JsonObject describeCurrency(const QString& code);

} // namespace redrive::engine
