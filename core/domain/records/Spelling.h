#pragma once

#include <QDate>
#include <QString>
#include <expected>
#include <string>
#include <string_view>

namespace redrive::records {

/// How a file writes its numbers and dates. Whatever is not stated is read only where it can mean one thing.
struct Spelling {
    /// '.', ',' or 0.
    char decimalMark = 0;
    /// Whether 1.234 may be a thousand here, as in a file that has decimal commas or semicolons.
    bool pointInDoubt = false;
    /// Such as "dd/MM/yyyy". Only the order of its parts counts, and whether the year has two digits.
    QString dateFormat;
    /// An amount may carry this currency's code or sign.
    QString currency;
};

enum class Misread { Invalid, Ambiguous };

/// The number as JSON writes it, with every decimal place kept.
[[nodiscard]] std::expected<std::string, Misread> readNumber(std::string_view text, const Spelling& spelling);
/// The reverse: text that `readNumber` reads as this number.
[[nodiscard]] std::string spellNumber(std::string number, const Spelling& spelling);

[[nodiscard]] std::expected<QDate, Misread> readDate(std::string_view text, const Spelling& spelling);
[[nodiscard]] bool isDateFormat(const QString& format);

[[nodiscard]] constexpr bool isDigit(char character) {
    return character >= '0' && character <= '9';
}

[[nodiscard]] constexpr std::string_view trimmed(std::string_view text, std::string_view padding = " \t") {
    const size_t first = text.find_first_not_of(padding);
    return first == std::string_view::npos ? "" : text.substr(first, text.find_last_not_of(padding) - first + 1);
}

} // namespace redrive::records
