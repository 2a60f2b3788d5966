#include "core/domain/records/Spelling.h"

#include <QRegularExpression>
#include <algorithm>
#include <array>
#include <charconv>
#include <optional>

namespace redrive::records {
namespace {

constexpr size_t LongestDate = 60;

struct DatePart {
    int value = 0;
    size_t digits = 0; ///< 0 for the name of a month.
};
using DateParts = std::vector<DatePart>;

DatePart digitsPart(std::string_view digits) {
    DatePart part{0, digits.size()};
    std::from_chars(digits.begin(), digits.end(), part.value);
    return part;
}

/// A spreadsheet adds a time of day. One with a zone may fall on another day here, so only midnight UTC is dropped.
std::string_view withoutTime(std::string_view text) {
    const size_t colon = text.find(':');
    const size_t start = colon == std::string_view::npos ? colon : text.find_last_of(" T", colon);
    if (start == std::string_view::npos)
        return text;
    static const QRegularExpression time(
        R"(\A(([01]?\d|2[0-3])(:[0-5]\d){1,2}(\.\d+)?( ?[AaPp][Mm])?|00:00:00(\.0+)?(Z|\+00:00))\z)");
    return time.match(QString::fromStdString(std::string(text.substr(start + 1)))).hasMatch() ? text.substr(0, start)
                                                                                              : text;
}

/// The month that a word names; 0 for a word that says nothing, such as "Tuesday"; else nothing.
std::optional<int> monthNamed(std::string_view letters) {
    static const QByteArrayList words =
        QByteArray("january february march april may june july august september october november december monday "
                   "tuesday wednesday thursday friday saturday sunday st nd rd th of")
            .split(' ');
    const QByteArray word = QByteArray(letters.data(), qsizetype(letters.size())).toLower();
    for (int index = 0; index < words.size(); ++index) {
        if (words[index] == word || (word.size() >= 3 && words[index].startsWith(word)))
            return index < 12 ? index + 1 : 0;
    }
    return std::nullopt;
}

/// Empty if the text holds anything that no date does.
DateParts partsOf(std::string_view text) {
    const auto isSeparator = [](char each) { return std::string_view("-/., ").find(each) != std::string_view::npos; };
    DateParts parts;
    parts.reserve(3);
    for (const auto* from = text.begin(); (from = std::find_if_not(from, text.end(), isSeparator)) != text.end();) {
        const auto* to = std::find_if(from, text.end(),
                                      [&](char each) { return isSeparator(each) || isDigit(each) != isDigit(*from); });
        if (isDigit(*from)) {
            parts.push_back(digitsPart({from, to}));
        } else if (const std::optional<int> month = monthNamed({from, to}); month != 0) {
            if (!month)
                return {};
            parts.push_back({*month});
        }
        from = to;
    }
    return parts;
}

/// "dmy" for "dd/MM/yyyy".
std::string orderOf(const QString& format) {
    std::string order;
    for (const QChar each : format) {
        if (const char letter = each.toLower().toLatin1(); each.isLetter() && !order.ends_with(letter))
            order += letter;
    }
    return order;
}

/// Invalid unless the parts make a date in this order.
QDate dateIn(std::string_view order, DateParts parts, std::string_view text, bool shortYears) {
    const size_t yearDigits = text.size() == 6 ? 2 : 4;
    if (parts.size() == 1 && parts[0].digits == text.size() && text.size() == 4 + yearDigits) {
        parts.clear();
        for (const char letter : order) {
            parts.push_back(digitsPart(text.substr(0, letter == 'y' ? yearDigits : 2)));
            text.remove_prefix(parts.back().digits);
        }
    }
    if (parts.size() != 3)
        return {};
    const DatePart day = parts[order.find('d')];
    const DatePart month = parts[order.find('m')];
    const DatePart year = parts[order.find('y')];
    const bool isYear = year.digits == 4 ? year.value >= 1900 : year.digits == 2 && shortYears;
    if (!isYear || day.digits == 0 || day.digits > 2 || month.digits > 2)
        return {};
    return {year.digits == 2 ? 2000 + year.value : year.value, month.value, day.value};
}

} // namespace

bool isDateFormat(const QString& format) {
    constexpr std::array Orders{"dmy", "mdy", "ymd"};
    return std::ranges::contains(Orders, orderOf(format));
}

std::expected<QDate, Misread> readDate(std::string_view text, const Spelling& spelling) {
    if (text.size() > LongestDate)
        return std::unexpected(Misread::Invalid);
    text = withoutTime(text);
    const DateParts parts = partsOf(text);
    const bool stated = !spelling.dateFormat.isEmpty();
    if (stated) {
        const bool shortYears = spelling.dateFormat.count('y', Qt::CaseInsensitive) == 2;
        if (const QDate date = dateIn(orderOf(spelling.dateFormat), parts, text, shortYears); date.isValid())
            return date;
    }
    if (const QDate date = dateIn("ymd", parts, text, false); date.isValid())
        return date;

    // A file that states one order and uses the other is wrong, even where only one of them makes a date.
    if (stated && !std::ranges::contains(parts, 0, &DatePart::digits))
        return std::unexpected(Misread::Invalid);
    const QDate dayFirst = dateIn("dmy", parts, text, false);
    const QDate monthFirst = dateIn("mdy", parts, text, false);
    if (dayFirst.isValid() != monthFirst.isValid() || (dayFirst.isValid() && dayFirst == monthFirst))
        return dayFirst.isValid() ? dayFirst : monthFirst;
    const auto fits = [&](const char* order) { return dateIn(order, parts, text, true).isValid(); };
    return std::unexpected(std::ranges::any_of(std::array{"dmy", "mdy", "ymd"}, fits) ? Misread::Ambiguous
                                                                                      : Misread::Invalid);
}

} // namespace redrive::records
