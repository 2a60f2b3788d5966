#pragma once

#include "core/desk/instructions/Instruction.h"

namespace redrive::desk {

struct DuePayment {
    qint64 instruction = 0;
    QString name;
    QString customer;
    Priority priority = Priority::Medium;
    qint64 account = 0;
    QString currency;
    Amount amount;
    /// Nothing if it cannot be read, or the account may be overdrawn.
    std::optional<Amount> balance;
    /// The account cannot pay it after the more urgent ones.
    bool isShort = false;
};

struct ShortAccount {
    qint64 account = 0;
    QString customer;
    QString currency;
    Amount balance;
    Amount needed;
};

/// What a run of the job on one business date would do, by the balances now. Money that the run itself brings into
/// an account is not counted on.
struct Forecast {
    QDate date;
    /// Those that look short first.
    std::vector<DuePayment> payments;
    std::vector<ShortAccount> shortAccounts;
    int shortPayments = 0;
    Totals coveredAmounts;
    Totals shortAmounts;
    /// What else a run would do, and what this server does not tell.
    QStringList remarks;
    /// Why the job must not be run on this date; empty if it may be.
    QString danger;

    [[nodiscard]] int covered() const { return int(payments.size()) - shortPayments; }
    /// "Due on 3 Jan 2027: 95 covered (USD 1,200.00), 5 short (USD 80.00)."
    [[nodiscard]] QString summary() const;
};

/// Uses the network. With no date, it is for the day after the business date.
[[nodiscard]] Result<Forecast> forecastInstructions(Desk& desk, QDate date = {});

/// Whether Fineract's job finds it due. Unlike the engine it skips a month that lacks the day, and a day that the
/// first month cut short stays so.
[[nodiscard]] bool isDueOnFineract(const Recurrence& rule, QDate date);

} // namespace redrive::desk
