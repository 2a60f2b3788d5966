#pragma once

#include "core/desk/Controls.h"
#include "core/domain/Instructions.h"
#include "core/domain/Json.h"
#include "core/domain/Recurrence.h"

namespace redrive::desk {

/// A standing instruction as a server describes it. Fineract leaves out the currency and the next due date, and
/// newer versions the priority and the end date too.
struct Instruction {
    qint64 id = 0;
    QString name;
    QString customer;
    InstructionStatus status = InstructionStatus::Active;
    std::optional<Priority> priority;
    qint64 from = 0;
    qint64 to = 0;
    QString currency;
    std::optional<Amount> amount;
    /// Nothing unless it pays a fixed amount periodically out of savings.
    std::optional<Recurrence> recurrence;
    QDate nextDue;

    /// Reads the engine's shape, either of Fineract's, or as much as a row of the history tells.
    [[nodiscard]] static Instruction fromJson(const Json& json);
    [[nodiscard]] QString scheduleText() const { return recurrence ? recurrence->text() : QString(); }
};

struct HistoryRow {
    /// The business date on the engine, and the calendar day on Fineract.
    QDate ranOn;
    QDate due; ///< Only the engine tells.
    bool paid = false;
    Amount moved;
    std::optional<Amount> attempted;
    QString cause; ///< In plain words.
    QString message;
};

// All of these use the network.

[[nodiscard]] Result<Instruction> readInstruction(Desk& desk, qint64 id);
inline constexpr int MostHistoryRows = 500;
/// Newest first. On Fineract they are picked from the source account's latest rows.
[[nodiscard]] Result<std::vector<HistoryRow>> readHistory(Desk& desk, const Instruction& instruction);

/// What disabling or enabling it does, for whoever is asked.
[[nodiscard]] QString effectOfSwitching(bool enable);
[[nodiscard]] Result<Applied> switchInstruction(Desk& desk, const Instruction& instruction, bool enable,
                                                const QString& reason);

} // namespace redrive::desk
