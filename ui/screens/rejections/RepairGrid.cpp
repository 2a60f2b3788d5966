#include "ui/screens/rejections/RepairGrid.h"

#include "core/domain/Text.h"

namespace redrive::ui {
namespace {

using desk::RejectedRecord;

Cell gridCell(const RejectedRecord& record, const QString& name) {
    const auto shown = [](const std::optional<QString>& text) {
        return !text ? Text::tr("(missing)") : text->isEmpty() ? Text::tr("(empty)") : *text;
    };
    const std::optional<QString> now = cellText(record, record.cells, name);
    const std::optional<QString> before = cellText(record, record.original, name);
    const QString was = now == before ? QString() : Text::tr("was %1").arg(shown(before));
    if (const records::Problem* problem = record.problemIn(name))
        return {.text = "✕ " + shown(now),
                .look = Cell::Look::Marked,
                .tone = desk::Tone::Bad,
                .note = was.isEmpty() ? records::titleOfCause(problem->code) : was,
                .tip = problem->message};
    if (now != before)
        return {.text = shown(now), .look = Cell::Look::Marked, .tone = desk::Tone::Good, .note = was};
    return {.text = now.value_or(QString())};
}

} // namespace

QStringList cellNamesOf(const desk::RejectedRecords& records) {
    QStringList names;
    bool hasSurplus = false;
    for (const RejectedRecord& record : records) {
        for (const records::Column& column : record.form.columns) {
            if (const QString name = QString::fromUtf8(column.name); !names.contains(name))
                names << name;
        }
        hasSurplus = hasSurplus || record.original.back() != "";
    }
    return hasSurplus ? names << records::SurplusName : names;
}

std::optional<QString> cellText(const RejectedRecord& record, const records::Cells& cells, const QString& name) {
    const qsizetype index = record.form.cellNames().indexOf(name);
    return index < 0 || !cells[size_t(index)] ? std::nullopt
                                              : std::optional(QString::fromStdString(*cells[size_t(index)]));
}

Columns<RejectedRecord> repairColumns(const desk::RejectedRecords& records) {
    Columns<RejectedRecord> columns{
        {{.id = "line", .title = Text::tr("Line"), .width = 66, .right = true}, [](const RejectedRecord& record) {
             return Cell{.text = QString::number(record.line), .look = Cell::Look::Muted};
         }}};
    for (const QString& name : cellNamesOf(records)) {
        const bool anyBad =
            std::ranges::any_of(records, [&](const RejectedRecord& each) { return each.problemIn(name); });
        columns.push_back(
            {{.id = "cell:" + name, .title = name, .width = anyBad ? 130 : 100, .stretch = anyBad ? 3 : 1},
             [name](const RejectedRecord& record) { return gridCell(record, name); }});
    }
    columns.push_back({{.id = "result", .title = Text::tr("Result"), .width = 96}, [](const RejectedRecord& record) {
                           return record.isValid() ? pillCell(Text::tr("Valid"), desk::Tone::Good)
                                                   : pillCell(Text::tr("Not valid"), desk::Tone::Bad);
                       }});
    return columns;
}

} // namespace redrive::ui
