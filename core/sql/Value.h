#pragma once

#include "core/domain/Amount.h"
#include "core/domain/Time.h"

#include <concepts>
#include <optional>
#include <span>
#include <variant>

namespace redrive::sql {

/// What fills a placeholder. The default is NULL.
using Value = std::variant<std::monostate, qint64, QString, QByteArray>;
using Values = std::span<const Value>;

/// The value that goes with `Database::inList`.
struct IdList {
    std::span<const qint64> ids;
};

// How values are stored in both dialects: numbers, enums, booleans and instants as integers, amounts and dates as
// text, bytes as blobs. An empty string is never NULL.
[[nodiscard]] inline Value bound(const QString& text) {
    return text;
}
[[nodiscard]] inline Value bound(const char* text) {
    return QString::fromUtf8(text);
}
[[nodiscard]] inline Value bound(const QByteArray& bytes) {
    return bytes;
}
[[nodiscard]] inline Value bound(Instant instant) {
    return epochMs(instant);
}
[[nodiscard]] inline Value bound(QDate date) {
    return date.isValid() ? isoText(date) : Value{};
}
[[nodiscard]] inline Value bound(Amount amount) {
    return amount.text();
}
[[nodiscard]] Value bound(IdList list);
template <class T>
    requires std::integral<T> || std::is_enum_v<T>
[[nodiscard]] Value bound(T number) {
    return qint64(number);
}
template <class T> [[nodiscard]] Value bound(const std::optional<T>& value) {
    return value ? bound(*value) : Value{};
}

} // namespace redrive::sql
