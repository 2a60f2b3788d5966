#include "core/domain/Text.h"
#include "core/domain/records/Form.h"

#include <algorithm>
#include <charconv>

namespace redrive::records {
namespace {

using Written = std::expected<void, Problem>;

QString quotedCell(std::string_view text) {
    constexpr size_t Longest = 40;
    const QString start = QString::fromUtf8(QByteArrayView(text.substr(0, 4 * Longest)));
    return '"' + (start.size() > qsizetype(Longest) ? start.left(Longest) + u'…' : start) + '"';
}

auto badCell(const char* code, const QString& message, std::string_view text) {
    return std::unexpected(Problem{code, {}, message.arg(quotedCell(text))});
}

/// Decoders leave U+FFFD or SUB for bytes that do not fit, and NUL is what UTF-16 or a binary file looks like.
bool isDamaged(std::string_view text) {
    return std::ranges::any_of(text, [](char each) { return each == '\0' || each == '\x1A'; }) ||
           text.find("\uFFFD") != std::string_view::npos;
}

Written writeNumber(std::string& out, std::string_view text, const Spelling& spelling, bool whole) {
    std::expected<std::string, Misread> number = readNumber(text, spelling);
    // Nobody writes the whole number 1 as 1.000.
    if (whole && spelling.decimalMark == 0 && text.find('.') != std::string_view::npos)
        number = readNumber(text, {.pointInDoubt = true});
    if (number == std::unexpected(Misread::Ambiguous))
        return badCell(cause::AmbiguousNumber,
                       Text::tr("%1 is ambiguous: its mark may stand for thousands or for decimals. The setting "
                                "decimal_mark settles it."),
                       text);
    if (!number)
        return badCell(cause::BadNumber,
                       spelling.decimalMark == 0     ? Text::tr("%1 is not a number.")
                       : spelling.decimalMark == ',' ? Text::tr("%1 is not a number with the decimal_mark \",\".")
                                                     : Text::tr("%1 is not a number with the decimal_mark \".\"."),
                       text);
    std::string_view digits = *number;
    if (whole) {
        qint64 value = 0;
        const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
        if (error != std::errc{} || std::string_view(end, digits.end()).find_first_not_of(".0") != std::string::npos)
            return badCell(cause::BadNumber, Text::tr("%1 is not a whole number of up to 18 digits."), text);
        digits = {digits.begin(), end};
    }
    out += digits;
    return {};
}

Written writeDate(std::string& out, std::string_view text, const Spelling& spelling) {
    const std::expected<QDate, Misread> date = readDate(text, spelling);
    if (!date && date.error() == Misread::Ambiguous)
        return badCell(cause::AmbiguousDate,
                       Text::tr("%1 is ambiguous: it does not show which part is the day, the month and the year. The "
                                "setting date_format settles it."),
                       text);
    if (!date)
        return badCell(cause::BadDate,
                       spelling.dateFormat.isEmpty() ? Text::tr("%1 is not a date.")
                                                     : Text::tr("%1 is not a date in the inbox's date_format."),
                       text);
    int year = 0;
    int month = 0;
    int day = 0;
    date->getDate(&year, &month, &day);
    const std::string digits = std::to_string((year * 100 + month) * 100 + day);
    out += {'"', digits[0], digits[1], digits[2], digits[3], '-', digits[4], digits[5], '-', digits[6], digits[7], '"'};
    return {};
}

Written writeCell(std::string& out, const Column& column, const std::optional<std::string>& cell,
                  const Spelling& spelling) {
    using Type = Column::Type;
    if (!cell)
        return std::unexpected(Problem{cause::TooFewFields, {}, Text::tr("The record ends before this column.")});
    if (isDamaged(*cell))
        return badCell(cause::Encoding,
                       Text::tr("%1 holds bytes that do not fit the inbox's encoding. The setting encoding names "
                                "another, such as windows-1252."),
                       *cell);
    const std::string_view text = trimmed(*cell);
    if (column.type == Type::Text) {
        appendJson(out, QByteArrayView(*cell));
    } else if (column.type == Type::Json) {
        out = text;
        if (!Json::parseOrMissing(QByteArray::fromStdString(out)).isObject())
            return badCell(cause::NotJson, Text::tr("%1 is not a JSON object."), text);
    } else if (!text.empty()) {
        return column.type == Type::Date ? writeDate(out, text, spelling)
                                         : writeNumber(out, text, spelling, column.type == Type::Integer);
    } else if (column.optional) {
        out += "null";
    } else {
        return std::unexpected(Problem{cause::MissingValue, {}, Text::tr("The cell is empty, and needs a value.")});
    }
    return {};
}

QString currencyIn(const std::optional<std::string>& cell) {
    const QString code = QString::fromStdString(std::string(trimmed(cell.value_or("")))).toUpper();
    const auto isLetter = [](QChar each) { return each >= u'A' && each <= u'Z'; };
    return code.size() == 3 && std::ranges::all_of(code, isLetter) ? code : QString();
}

} // namespace

Translation Form::translate(const Cells& cells) const {
    constexpr size_t UsualBytesAColumn = 32;
    Translation result{.currency = currencyColumn < 0 ? spelling.currency : currencyIn(cells.at(currencyColumn))};
    const bool hasSurplus = cells.back() && !trimmed(*cells.back()).empty();
    if (hasSurplus)
        result.problems.push_back(
            {cause::TooManyFields, SurplusName,
             Text::tr("%1 is left over after the last column, so the other cells may be in the wrong columns.")
                 .arg(quotedCell(*cells.back()))});

    std::string out;
    out.reserve(columns.size() * UsualBytesAColumn);
    for (size_t index = 0; index < columns.size(); ++index) {
        const Column& column = columns[index];
        appendJson(out += index == 0 ? '{' : ',', column.name);
        const auto start = qsizetype((out += ':').size());
        Written written = writeCell(out, column, cells[index], spelling);
        if (written && int(index) == amountColumn && !hasSurplus && !out.ends_with("null")) {
            if (const Result<Amount> amount = Amount::parse(QByteArrayView(out).sliced(start)))
                result.amount = *amount;
            else
                written = std::unexpected(Problem{cause::BadNumber, {}, amount.error().message});
        }
        if (!written)
            result.problems.push_back({written.error().code, QString::fromUtf8(column.name), written.error().message});
    }
    if (!columns.empty() && columns.front().type != Column::Type::Json)
        out += '}';
    result.payload = QByteArray::fromStdString(out);
    return result;
}

} // namespace redrive::records
