#pragma once

#include "core/domain/JsonWriter.h"
#include "core/engine/commands/Fields.h"
#include "core/sql/Database.h"

namespace redrive::engine {

/// The ledger has one office and one payment type.
inline constexpr qint64 OfficeId = 1;
inline constexpr auto OfficeName = "Head Office";
inline constexpr qint64 PaymentTypeId = 1;

[[nodiscard]] Outcome<> requireOffice(qint64 id, const QString& field = "officeId");

/// 7 as "000000007".
[[nodiscard]] QString accountNumber(qint64 id);

/// {"id", "code", "value"}, as Fineract writes an enum.
[[nodiscard]] JsonObject enumValue(int id, const QString& code, const QString& value);

/// How a client, group or centre joins the office.
struct Enrolment {
    qint64 officeId = 0;
    std::optional<QString> externalId;
    QDate submittedOn;
    /// Invalid while pending.
    QDate activatedOn;

    [[nodiscard]] static Enrolment read(Fields& fields, QDate businessDate);
    /// `entity` stands in the codes: "clients" or "group".
    [[nodiscard]] Outcome<> check(const QString& entity, QDate businessDate) const;
};

/// Adds the members that clients, groups and centres share, from the columns id, external_id, submitted_on and
/// activated_on.
[[nodiscard]] JsonObject describeEnrolled(sql::Rows& row, const QString& statusType);

[[nodiscard]] std::optional<QString> readExternalId(Fields& fields);
[[nodiscard]] ApiError duplicateValue(const QString& code, const QString& field, const QString& value);

} // namespace redrive::engine
