#pragma once

#include "tests/support/engine/TestEngine.h"

namespace redrive::test {

/// An engine, with ways to make commands fail on it as a sender's would.
class FailingBank : public TestEngine {
public:
    using TestEngine::TestEngine;

    /// The day after the first business date.
    const QDate tomorrow = businessDate().addDays(1);

    /// Creates the client EXT-n under the key k-n, dated tomorrow.
    Reply createClient(int number) const;
    /// Clients `first` to `first + count - 1`, which fail while the date lags.
    void failClients(int count, int first = 1) const;
    void moveDate() const { setBusinessDate(tomorrow); }

    Reply withdraw(qint64 account, const QString& amount, const QString& key, QDate date = {}) const;
    Reply deposit(qint64 account, const QString& amount, const QString& key = {}, QDate date = {}) const;
    /// Adds to the recoverable codes.
    void listCode(const QString& code) const;
};

inline constexpr auto LateDateCode = "error.msg.clients.activationDate.in.the.future";
inline constexpr auto ShortFundsCode = "error.msg.savingsaccount.transaction.insufficient.account.balance";

} // namespace redrive::test
