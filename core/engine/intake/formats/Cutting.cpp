#include "core/engine/intake/formats/Cutting.h"

#include "core/domain/Text.h"

#include <numeric>

namespace redrive::engine::intake {
namespace {

using records::Column;

QStringView unpadded(QStringView text, const Field& field, bool isNumber) {
    // The zeros of a number are its own.
    if (field.width == 0 || (isNumber && field.paddedBy == u'0'))
        return text;
    while (field.padding != Field::Padding::Tail && text.startsWith(field.paddedBy))
        text = text.sliced(1);
    while (field.padding != Field::Padding::Head && text.endsWith(field.paddedBy))
        text.chop(1);
    return text;
}

std::optional<QString> takeFixed(QStringView& rest, const Field& field, const Column& column) {
    qsizetype size = 0;
    int characters = 0;
    for (; characters < field.width && size < rest.size(); ++characters)
        size += rest[size].isHighSurrogate() && size + 1 < rest.size() ? 2 : 1;
    const QStringView text = std::exchange(rest, rest.sliced(size)).first(size);
    const bool isNumber = column.type == Column::Type::Integer || column.type == Column::Type::Decimal;
    // Editors drop the spaces at the end of a line. A number that is aligned right and short has lost digits.
    const bool alignedRight = field.padding == Field::Padding::Head || text.startsWith(' ') ||
                              (text.startsWith('0') && text.size() > 1 && text[1].isDigit());
    if (characters < field.width && isNumber && alignedRight && !text.trimmed().isEmpty())
        return std::nullopt;
    return unpadded(text, field, isNumber).toString();
}

std::optional<QString> takeTerminated(QStringView& rest, const Field& field) {
    const QString ending = field.quote + field.terminator;
    const bool quoted = !field.quote.isNull() && rest.startsWith(field.quote);
    const qsizetype end = field.terminator.isEmpty() ? (quoted ? rest.lastIndexOf(field.quote) : rest.size())
                                                     : rest.indexOf(quoted ? ending : field.terminator, quoted ? 1 : 0);
    if (end < (quoted ? 1 : 0))
        return std::nullopt;
    const QString text = rest.first(end).sliced(quoted ? 1 : 0).toString();
    rest = rest.sliced(end + (quoted ? ending : field.terminator).size());
    return quoted ? QString(text).replace(QString(2, field.quote), field.quote) : text;
}

std::string jsonCell(const Json& value, const Column& column, const records::Spelling& spelling) {
    if (value.isObject() || value.isArray())
        return value.raw().toByteArray().toStdString();
    std::string text = value.bytes().toStdString();
    if (value.kind() != Json::Kind::Number || column.type == Column::Type::Text || column.type == Column::Type::Date)
        return text;
    if (const Result<Amount> plain = Amount::parse(value.raw()); plain && text.find_first_of("eE") != std::string::npos)
        text = plain->text().toStdString();
    return spellNumber(text, spelling);
}

} // namespace

QString looseName(QByteArrayView name) {
    const QString whole = QString::fromUtf8(name).normalized(QString::NormalizationForm_KC).toCaseFolded();
    QString loose = whole;
    loose.removeIf([](QChar each) { return !each.isLetterOrNumber(); });
    return loose.isEmpty() ? whole : loose;
}

CsvLayout CsvLayout::inOrder(const records::Form& form) {
    CsvLayout layout{std::vector<int>(form.columns.size()), form.columns.size()};
    std::iota(layout.places.begin(), layout.places.end(), 0);
    return layout;
}

CsvLayout CsvLayout::byHeader(const records::Form& form, std::span<const std::string> header) {
    QStringList names;
    for (const std::string& name : header)
        names << looseName(name);
    while (names.endsWith(QString()))
        names.removeLast();
    CsvLayout layout{.fields = size_t(names.size())};
    for (const Column& column : form.columns) {
        const QString name = looseName(column.name);
        layout.places.push_back(int(names.indexOf(name)));
        if (names.count(name) > 1)
            layout.repeated << QString::fromUtf8(column.name);
        else if (!names.contains(name) && !column.optional)
            layout.missing << QString::fromUtf8(column.name);
    }
    return layout;
}

void cutCsv(std::span<const std::string> fields, const CsvLayout& layout, char delimiter, records::Cells& cells) {
    for (size_t column = 0; column < layout.places.size(); ++column) {
        if (const int place = layout.places[column]; place < 0)
            cells[column] = "";
        else if (size_t(place) < fields.size())
            cells[column] = fields[size_t(place)];
        else
            cells[column].reset();
    }
    while (fields.size() > layout.fields && fields.back().empty())
        fields = fields.first(fields.size() - 1);
    std::string& surplus = cells.back().emplace();
    for (size_t place = layout.fields; place < fields.size(); ++place)
        surplus.append(place > layout.fields ? 1 : 0, delimiter).append(fields[place]);
}

void cutFields(std::string_view line, const Format& format, records::Cells& cells) {
    const QString text = QString::fromUtf8(line.data(), qsizetype(line.size()));
    QStringView rest = text;
    bool ended = false;
    for (size_t index = 0; index < format.fields.size(); ++index) {
        const Field& field = format.fields[index];
        std::optional<QString> cell;
        if (!ended)
            cell = field.width > 0 ? takeFixed(rest, field, format.form.columns[index]) : takeTerminated(rest, field);
        ended = !cell;
        cells[index] = cell ? std::optional(cell->toStdString()) : std::nullopt;
    }
    cells.back() = ended ? "" : rest.trimmed().toString().toStdString();
}

Result<> cutJson(std::string_view line, const records::Form& form, records::Cells& cells) {
    std::ranges::fill(cells, "");
    if (form.columns.front().type == Column::Type::Json) {
        cells.front() = line;
        return {};
    }
    const Json object = Json::parseOrMissing(QByteArray(line.data(), qsizetype(line.size())));
    if (!object.isObject())
        return fail(ErrorCode::InvalidInput, Text::tr("The line is not one whole JSON object."));
    std::vector<bool> found(form.columns.size());
    for (const Json& member : object.children()) {
        auto column = std::ranges::find(form.columns, member.name(), &Column::name);
        if (column == form.columns.end())
            column = std::ranges::find(form.columns, looseName(member.name()),
                                       [](const Column& each) { return looseName(each.name); });
        if (column == form.columns.end())
            continue;
        const auto index = size_t(column - form.columns.begin());
        if (found[index])
            return fail(ErrorCode::InvalidInput,
                        Text::tr("The object names %1 twice.").arg(QString::fromUtf8(column->name)));
        found[index] = true;
        cells[index] = jsonCell(member, *column, form.spelling);
    }
    if (std::count(found.begin(), found.end(), true) == 0)
        return fail(ErrorCode::InvalidInput, Text::tr("The object has none of the inbox's columns."));
    return {};
}

} // namespace redrive::engine::intake
