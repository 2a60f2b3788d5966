#include "core/domain/records/Spelling.h"

#include <QHash>
#include <QRegularExpression>
#include <algorithm>

namespace redrive::records {
namespace {

constexpr size_t LongestNumber = 60;
constexpr size_t Nowhere = std::string_view::npos;

bool takeAffix(std::string_view& text, std::string_view affix) {
    if (affix.empty() || !(text.starts_with(affix) || text.ends_with(affix)))
        return false;
    text = trimmed(text.starts_with(affix) ? text.substr(affix.size()) : text.substr(0, text.size() - affix.size()));
    return true;
}

/// Takes off the sign and the currency, and leaves plain spaces for typographic ones. Returns whether it is negative.
bool undress(std::string& number, const QString& currency) {
    static const QHash<QString, QString> signs{{"USD", "$"}, {"EUR", "€"}, {"GBP", "£"},
                                               {"NGN", "₦"}, {"INR", "₹"}, {"JPY", "¥"}};
    QString text = QString::fromStdString(number);
    text.replace(u'\u2212', '-').replace(u'\u2019', '\'');
    // Full-width digits and marks.
    for (QChar& each : text) {
        if (each >= u'\uFF01' && each <= u'\uFF5E')
            each = QChar(each.unicode() - 0xFEE0);
    }
    const std::string plain = text.simplified().toStdString();
    std::string_view rest = plain;
    const bool bracketed = rest.starts_with('(') && rest.ends_with(')');
    if (bracketed)
        rest = trimmed(rest.substr(1, rest.size() - 2));
    const auto takeCurrency = [&] {
        return takeAffix(rest, currency.toStdString()) || takeAffix(rest, signs.value(currency).toStdString());
    };
    const bool hadCurrency = takeCurrency();
    const bool negative = bracketed || takeAffix(rest, "-");
    if (!negative && rest.starts_with('+'))
        rest.remove_prefix(1);
    if (!hadCurrency)
        takeCurrency();
    number = rest;
    return negative;
}

/// 1.2345E+02 as 123.45. A spreadsheet that writes 1.23E+11 has dropped digits, so none are made up.
std::optional<std::string> withoutExponent(const std::string& number) {
    static const QRegularExpression scientific(R"(\A([1-9])[.,]([0-9]+)[eE]\+?([0-9]{1,2})\z)");
    const QRegularExpressionMatch parts = scientific.match(QString::fromStdString(number));
    const int exponent = parts.captured(3).toInt();
    if (!parts.hasMatch() || exponent > parts.capturedLength(2))
        return std::nullopt;
    const QString fraction = parts.captured(2).mid(exponent);
    return QString(parts.captured(1) + parts.captured(2).left(exponent) + (fraction.isEmpty() ? "" : ".") + fraction)
        .toStdString();
}

/// 1,234,567 and 12,34,567, with one separator throughout.
bool isWellGrouped(std::string_view whole) {
    const size_t first = whole.find_first_not_of("0123456789");
    if (first == 0 || first > 3 || whole.front() == '0' || std::string_view(",. '").find(whole[first]) == Nowhere)
        return false;
    for (size_t from = first + 1, to = 0; to != Nowhere; from = to + 1) {
        to = whole.find(whole[first], from);
        const std::string_view group = whole.substr(from, to - from);
        if (!std::ranges::all_of(group, isDigit) || (group.size() != 3 && (group.size() != 2 || to == Nowhere)))
            return false;
    }
    return true;
}

/// Where the decimal mark stands, or Nowhere.
std::expected<size_t, Misread> findMark(std::string_view digits, const Spelling& spelling) {
    if (spelling.decimalMark != 0)
        return digits.find(spelling.decimalMark);
    const size_t last = digits.find_last_of(".,");
    if (last == Nowhere || digits.find(digits[last]) != last)
        return Nowhere;
    const bool mayGroup = digits.size() - last == 4 && last <= 3 && isWellGrouped(digits);
    if (mayGroup && (digits[last] == ',' || spelling.pointInDoubt))
        return std::unexpected(Misread::Ambiguous);
    return last;
}

} // namespace

std::expected<std::string, Misread> readNumber(std::string_view text, const Spelling& spelling) {
    if (text.size() > LongestNumber)
        return std::unexpected(Misread::Invalid);
    std::string number(text);
    const bool bare = std::ranges::all_of(text, [](char each) { return isDigit(each) || each == '.' || each == ','; });
    const bool negative = !bare && undress(number, spelling.currency);
    if (const std::optional<std::string> plain = bare ? std::nullopt : withoutExponent(number))
        return negative ? '-' + *plain : *plain;
    const std::expected<size_t, Misread> mark = findMark(number, spelling);
    if (!mark)
        return std::unexpected(mark.error());

    std::string whole = number.substr(0, *mark);
    const std::string fraction = *mark == Nowhere ? "" : number.substr(*mark + 1);
    if (number.empty() || (*mark != Nowhere && fraction.empty()) || !std::ranges::all_of(fraction, isDigit) ||
        !(std::ranges::all_of(whole, isDigit) || isWellGrouped(whole)))
        return std::unexpected(Misread::Invalid);
    std::erase_if(whole, std::not_fn(isDigit));
    whole.erase(0, whole.find_first_not_of('0'));
    if (whole.empty())
        whole = "0";
    if (!fraction.empty())
        whole.append(1, '.').append(fraction);
    return negative && whole.find_first_not_of("0.") != Nowhere ? '-' + whole : whole;
}

std::string spellNumber(std::string number, const Spelling& spelling) {
    if (spelling.decimalMark == ',')
        std::ranges::replace(number, '.', ',');
    else if (readNumber(number, spelling) == std::unexpected(Misread::Ambiguous))
        number += '0';
    return number;
}

} // namespace redrive::records
