#pragma once

#include <QString>

namespace redrive::records {

/// Why a record, or a whole file, was rejected.
namespace cause {
inline constexpr auto MissingValue = "record.value.missing";
inline constexpr auto BadNumber = "record.number.invalid";
inline constexpr auto AmbiguousNumber = "record.number.ambiguous";
inline constexpr auto BadDate = "record.date.invalid";
inline constexpr auto AmbiguousDate = "record.date.ambiguous";
inline constexpr auto Encoding = "record.encoding";
inline constexpr auto TooFewFields = "record.fields.too.few";
inline constexpr auto TooManyFields = "record.fields.too.many";
inline constexpr auto Quoting = "record.quoting";
inline constexpr auto NotJson = "record.json.invalid";
inline constexpr auto TooLong = "record.too.long";
inline constexpr auto Duplicate = "file.duplicate";
inline constexpr auto TooLarge = "file.too.large";
inline constexpr auto NoHeader = "file.header";
inline constexpr auto BadRecords = "file.bad.records";
inline constexpr auto Unreadable = "file.unreadable";
} // namespace cause

/// In plain words.
[[nodiscard]] QString titleOfCause(const QString& code);

struct Problem {
    QString code;
    /// Empty if it is not about one cell.
    QString column;
    QString message;
};

/// The engine's setting for how often an inbox with no count of its own tries a file again. Disabled is unlimited.
inline constexpr auto InboundRetriesSetting = "inbound-retry-count";

} // namespace redrive::records
