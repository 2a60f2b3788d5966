#pragma once

#include "core/engine/sample/Simulation.h"

namespace redrive::engine::sample {

inline constexpr auto BackOffice = "back-office";
inline constexpr auto NightShift = "night-shift";

/// What the sample bank's customers and channels do. Each deed sends one command now, and may note more for later.
class Customers {
public:
    explicit Customers(Simulation& simulation);

    void doOrdinaryBusiness();
    /// A request that the ledger will refuse.
    void makeAMistake();
    /// A command that no checker gets to.
    void leaveForAChecker();

    /// A new client, activated on `date`, that is not yet sent.
    [[nodiscard]] Message application(QDate date);
    /// Sends it until it succeeds.
    void applyPersistently(const Message& application);
    void depositOn(QDate date);

private:
    struct Account {
        qint64 id = 0;
        qint64 clientId = 0;
        bool naira = false;
        /// At least this much is there.
        qint64 cents = 0;
    };

    [[nodiscard]] QString anyChannel();
    [[nodiscard]] qint64 usualCents(const Account& account);
    [[nodiscard]] Message application(QDate date, qint64 serial);
    [[nodiscard]] Message accountStep(QStringView action, const Account& account, const char* dateField);
    [[nodiscard]] Message transaction(QStringView action, const Account& account, qint64 cents, QDate date);
    [[nodiscard]] std::optional<Message> transfer(int percentOfBalance);
    void applyForAccount(qint64 clientId);
    void sendForApproval(const Message& message, const std::function<void()>& whenApproved);
    void deposit(size_t account, qint64 cents);
    void overdraw();
    void formGroup();

    Simulation& m_simulation;
    std::vector<Account> m_active;
    std::vector<Account> m_neverApproved;
    size_t m_leftForChecker = 0;
    std::optional<Message> m_sentTwice;
    qint64 m_applications = 0;
    qint64 m_groups = 0;
};

} // namespace redrive::engine::sample
