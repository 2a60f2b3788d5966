#pragma once

#include "core/desk/Case.h"
#include "core/domain/Instructions.h"
#include "core/domain/Json.h"

namespace redrive::desk {

class Index;

/// The cause of the case for a whole run that Fineract rolled back.
inline constexpr auto RolledBackCause = "job.run.rolled.back";
inline constexpr auto RetryInstructionPermission = "RETRY_STANDINGINSTRUCTION";

/// What the index keeps of a case in Instructions: one due date of one instruction, named "17@2027-01-02". Fineract
/// does not say which business date a run was for, so there the date is the calendar day of the run.
struct UnpaidDate {
    struct Attempt {
        Instant at;
        qint64 run = 0;
        QString user;
        QString code; ///< Empty for the payment.
        QString message;
    };

    /// 0 for a run that was rolled back, which is named "run@2027-01-02".
    qint64 instruction = 0;
    QDate due;
    QString name;
    QString customer;
    QString recurrence;
    Priority priority = Priority::Medium;
    InstructionStatus status = InstructionStatus::Active;
    qint64 from = 0;
    qint64 to = 0;
    QString currency;
    std::optional<Amount> amount;
    std::vector<Attempt> attempts;
    /// On the engine: rises whenever any of this changes.
    qint64 change = 0;
    /// On Fineract: the business date when this desk first saw the failure.
    QDate seenOn;

    /// In the shape of the engine's feed.
    [[nodiscard]] static UnpaidDate fromJson(const Json& json);
    [[nodiscard]] QByteArray toJson() const;
    [[nodiscard]] QString caseId() const;
    [[nodiscard]] bool isPaid() const { return !attempts.empty() && attempts.back().code.isEmpty(); }
};

[[nodiscard]] UnpaidDate unpaidDateOf(Index& index, const Case& subject);
/// Opens, updates or closes its case.
void saveUnpaidDate(Index& index, const UnpaidDate& record);

/// The instruction that a case of this queue is about; 0 for a whole run.
[[nodiscard]] qint64 instructionOf(const Case& subject);
/// In plain words. `message` stands in for a code that has none.
[[nodiscard]] QString unpaidTitle(const QString& code, const QString& message);
/// The cause behind the free text that Fineract records.
[[nodiscard]] QString causeInErrorLog(const QString& errorLog);
[[nodiscard]] QString titleOf(Priority priority);
[[nodiscard]] QString titleOf(InstructionStatus status);
[[nodiscard]] std::optional<Amount> amountIn(const Json& number);

} // namespace redrive::desk
