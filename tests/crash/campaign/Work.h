#pragma once

#include "tests/crash/campaign/Bank.h"

namespace redrive::test {

enum class WorkKind { CommandIntake, CommandRetry, TransactionRetry, FileImport, Flow, InstructionRun };

/// A batch of payments on its way through the bank. Making one prepares it and sets it going.
class Work {
public:
    explicit Work(Bank& bank) : m_bank(bank) {}
    virtual ~Work();
    Q_DISABLE_COPY_MOVE(Work)

    [[nodiscard]] static std::unique_ptr<Work> start(WorkKind kind, Bank& bank, QRandomGenerator& random);

    /// How many of its payments should arrive.
    [[nodiscard]] virtual int size() const = 0;
    /// Does what an operator would after a fault, such as resuming a run, and says whether all has come to rest.
    [[nodiscard]] virtual bool tend() = 0;
    /// What went wrong that the books cannot show; empty if nothing did.
    [[nodiscard]] QString complaint() const { return m_complaint; }

    /// Null unless a desk is at work.
    [[nodiscard]] QProcess* runningDesk() const;
    void startDesk(const QStringList& arguments);
    /// What the last desk printed as its error.
    [[nodiscard]] QString deskErrors() const;

protected:
    [[nodiscard]] Bank& bank() const { return m_bank; }
    void complain(const QString& complaint) { m_complaint = complaint; }

private:
    Bank& m_bank;
    std::unique_ptr<QProcess> m_desk;
    QString m_complaint;
};

/// Waits, and reads what the child processes print meanwhile.
void letPass(std::chrono::microseconds time);
/// Returns whether it came to hold before a very slow machine would have got there.
[[nodiscard]] bool comesToHold(const std::function<bool()>& holds);

} // namespace redrive::test
