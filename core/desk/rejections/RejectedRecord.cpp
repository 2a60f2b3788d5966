#include "core/desk/rejections/RejectedRecord.h"

#include "core/domain/Text.h"
#include "core/domain/Time.h"

namespace redrive::desk {
namespace {

using RecordCell = std::optional<std::string>;

QString cellJson(const RecordCell& cell) {
    return cell ? QString::fromUtf8(jsonText(QByteArrayView(*cell))) : QString();
}

RecordCell fixedCell(const Fix& fix, const RecordCell& cell, records::Column::Type type,
                     const records::Spelling& spelling) {
    using Type = records::Column::Type;
    if (fix.kind == Fix::Kind::Set)
        return fix.text.toStdString();
    if (!cell || cell->ends_with(records::CutMark))
        return cell;
    if (fix.kind == Fix::Kind::Replace)
        return QString::fromStdString(*cell).replace(fix.text, fix.replacement).toStdString();
    const std::string_view text = records::trimmed(*cell);
    if (fix.kind == Fix::Kind::ReadDates && type == Type::Date) {
        if (const auto date = readDate(text, records::Spelling{.dateFormat = fix.text}))
            return isoText(*date).toStdString();
    } else if (fix.kind == Fix::Kind::ReadNumbers && (type == Type::Decimal || type == Type::Integer)) {
        const records::Spelling stated{.decimalMark = fix.text.front().toLatin1(), .currency = spelling.currency};
        if (const auto number = readNumber(text, stated))
            return spellNumber(*number, spelling);
    }
    return cell;
}

} // namespace

RejectedRecord RejectedRecord::of(CaseRef ref, const Json& item) {
    RejectedRecord record{ref,
                          item["line"].integer().value_or(0),
                          records::Form::fromJson(item["form"]),
                          {item["cause"].text(), item["column"].text(), item["reason"].text()},
                          item["passesNow"].boolean() == true};
    if (item["cells"].isObject())
        record.original = record.form.cellsOf(item["cells"]);
    record.setCells(record.original);
    return record;
}

const records::Problem* RejectedRecord::problemIn(const QString& column) const {
    const auto found = std::ranges::find(translation.problems, column, &records::Problem::column);
    return found == translation.problems.end() ? nullptr : &*found;
}

void RejectedRecord::setCells(records::Cells changed) {
    cells = std::move(changed);
    translation = isWholeFile() ? records::Translation() : form.translate(cells);
    translation.payload.clear();
    if (!isRepaired() && passesNow)
        translation.problems.clear();
    else if (!isRepaired() && isValid())
        translation.problems = {problem};
    // The text of a record that could not be cut into cells stands in the surplus.
    else if (!isValid() && problem.column.isEmpty() && cells.back() == original.back())
        translation.problems.front() = {problem.code, records::SurplusName, problem.message};
}

Result<> RejectedRecord::overlay(const Json& changed) {
    if (isWholeFile())
        return fail(ErrorCode::InvalidInput, Text::tr("It is a whole file, and has no cells to edit."));
    return form.overlay(original, changed).transform([this](records::Cells overlaid) {
        setCells(std::move(overlaid));
    });
}

QByteArray RejectedRecord::json(bool onlyChanged) const {
    JsonObject object;
    const QStringList names = form.cellNames();
    for (size_t index = 0; index < cells.size(); ++index) {
        const bool isEmptySurplus = index + 1 == cells.size() && original[index] == "";
        if (cells[index] != original[index] || !(onlyChanged || isEmptySurplus))
            object.add(names[qsizetype(index)].toUtf8(),
                       RawJson{cells[index] ? cellJson(cells[index]).toUtf8() : "null"});
    }
    return object.text();
}

std::vector<FieldChange> RejectedRecord::changesSince(const records::Cells& before) const {
    std::vector<FieldChange> changes;
    for (size_t index = 0; index < std::min(cells.size(), before.size()); ++index) {
        if (cells[index] != before[index])
            changes.push_back({form.cellNames().at(qsizetype(index)), cellJson(before[index]), cellJson(cells[index])});
    }
    return changes;
}

Result<> Fix::check() const {
    const auto unless = [](bool sound, const QString& message) {
        return sound ? Result<>() : fail(ErrorCode::InvalidInput, message);
    };
    switch (kind) {
    case Kind::Set:
        return unless(!column.isEmpty(), Text::tr("Name the column to set."));
    case Kind::Replace:
        return unless(!text.isEmpty(), Text::tr("Give the text to replace."));
    case Kind::ReadDates:
        return unless(records::isDateFormat(text),
                      Text::tr("A date format looks like dd/MM/yyyy, MM/dd/yy or yyyyMMdd."));
    default:
        return unless(text == "." || text == ",", Text::tr("The decimal mark is a point or a comma."));
    }
}

void Fix::apply(RejectedRecord& record) const {
    if (scope == Scope::OneRow && record.ref != row)
        return;
    const QStringList names = record.form.cellNames();
    records::Cells cells = record.cells;
    for (size_t index = 0; index < cells.size(); ++index) {
        const QString& name = names[qsizetype(index)];
        const auto type =
            index < record.form.columns.size() ? record.form.columns[index].type : records::Column::Type::Text;
        if ((column.isEmpty() || column == name) && (scope != Scope::BadCells || record.problemIn(name)))
            cells[index] = fixedCell(*this, cells[index], type, record.form.spelling);
    }
    if (cells != record.cells)
        record.setCells(std::move(cells));
}

} // namespace redrive::desk
