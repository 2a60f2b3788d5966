#include "core/domain/records/Form.h"

#include "core/domain/Text.h"

namespace redrive::records {
namespace {

constexpr size_t LongestShownCell = 4000;

std::optional<std::string> shownCell(const std::optional<std::string>& cell) {
    if (!cell || cell->size() <= LongestShownCell + CutMark.size())
        return cell;
    size_t end = LongestShownCell;
    while (end > 0 && (quint8((*cell)[end]) & 0xC0U) == 0x80)
        --end;
    return cell->substr(0, end).append(CutMark);
}

std::optional<std::string> cellIn(const Json& value) {
    if (!value.hasValue())
        return std::nullopt;
    return (value.isObject() || value.isArray() ? value.raw() : value.utf8()).toByteArray().toStdString();
}

} // namespace

QStringList Form::cellNames() const {
    QStringList names;
    for (const Column& column : columns)
        names << QString::fromUtf8(column.name);
    return names << SurplusName;
}

QByteArray Form::show(const Cells& cells) const {
    JsonObject shown;
    for (size_t index = 0; index < columns.size(); ++index) {
        const std::optional<std::string> cell = shownCell(cells[index]);
        shown.add(columns[index].name, cell ? std::optional(QByteArray::fromStdString(*cell)) : std::nullopt);
    }
    return shown.addPresent(SurplusName, QString::fromStdString(shownCell(cells.back()).value_or(""))).text();
}

Result<Cells> Form::overlay(Cells cells, const Json& shown) const {
    const QStringList names = cellNames();
    for (const Json& member : shown.children()) {
        const QString name = QString::fromUtf8(member.name());
        if (!names.contains(name))
            return fail(ErrorCode::InvalidInput, Text::tr("There is no column \"%1\"; the columns are: %2.")
                                                     .arg(name.left(100), names.first(names.size() - 1).join(", ")));
        std::optional<std::string>& cell = cells[size_t(names.indexOf(name))];
        const std::optional<std::string> given = cellIn(member);
        if (given == shownCell(cell))
            continue;
        if (given && given->ends_with(CutMark))
            return fail(ErrorCode::InvalidInput,
                        Text::tr("%1 is too long to be shown whole, so it can only be replaced.").arg(name));
        cell = given;
    }
    return cells;
}

Cells Form::cellsOf(const Json& shown) const {
    Cells cells;
    for (const Column& column : columns)
        cells.push_back(cellIn(shown[column.name]));
    cells.emplace_back(cellIn(shown[SurplusName]).value_or(""));
    return cells;
}

JsonObject Form::toJson() const {
    JsonArray described;
    for (const Column& column : columns)
        described.add(JsonObject()
                          .add("name", column.name)
                          .add("type", Column::typeNames().at(int(column.type)))
                          .add("optional", column.optional));
    return JsonObject()
        .add("columns", described)
        .addPresent("decimalMark", spelling.decimalMark == 0 ? QString() : QString(spelling.decimalMark))
        .add("pointInDoubt", spelling.pointInDoubt)
        .addPresent("dateFormat", spelling.dateFormat)
        .addPresent("currency", spelling.currency)
        .add("amountColumn", amountColumn)
        .add("currencyColumn", currencyColumn);
}

Form Form::fromJson(const Json& json) {
    const QByteArray mark = json["decimalMark"].bytes();
    Form form{.spelling = {mark.isEmpty() ? '\0' : mark.front(), json["pointInDoubt"].boolean() == true,
                           json["dateFormat"].text(), json["currency"].text()},
              .amountColumn = int(json["amountColumn"].integer().value_or(-1)),
              .currencyColumn = int(json["currencyColumn"].integer().value_or(-1))};
    for (const Json& column : json["columns"].children())
        form.columns.push_back(
            {column["name"].bytes(),
             Column::Type(std::max<qsizetype>(Column::typeNames().indexOf(column["type"].text()), 0)),
             column["optional"].boolean() == true});
    return form;
}

} // namespace redrive::records
