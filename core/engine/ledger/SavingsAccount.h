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
    Amount balance;
};

/// One side of a movement of money, with the request's names for the fields that a refusal points at.
struct Posting {
    /// Numbered as Fineract numbers its transaction types.
    enum class Type { Deposit = 1, Withdrawal = 2 };
    Type type = Type::Deposit;
    QDate date;
    Amount amount;
    const char* dateField = "transactionDate";
    const char* amountField = "transactionAmount";
};

[[nodiscard]] Outcome<SavingsAccount> findAccount(sql::Database& database, qint64 id, const QString& field = "id");
[[nodiscard]] ApiProblem unknownAccount(qint64 id, const QString& field = "id");

/// Checks the posting, changes the balance and returns the new transaction's id.
[[nodiscard]] Outcome<qint64> post(WriteScope& scope, const SavingsAccount& account, const Posting& posting);

/// Conditions name the accounts as `a`.
[[nodiscard]] Listing accountListing();
[[nodiscard]] Listing transactionListing(qint64 accountId);
[[nodiscard]] JsonObject describeCurrency(const QString& code);

} // namespace redrive::engine
