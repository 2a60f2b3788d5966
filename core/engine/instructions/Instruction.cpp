#include "core/engine/instructions/Instruction.h"

#include "core/domain/Text.h"
#include "core/engine/commands/Fields.h"

namespace redrive::engine {

const QString Instruction::Columns = QStringLiteral(
    "i.id, i.from_account_id, i.to_account_id, i.priority, i.status, i.next_due, i.frequency, "
    "i.recurrence_interval, i.on_day, i.on_month, i.valid_from, i.valid_till, i.amount, i.currency, i.name");

Instruction Instruction::read(sql::Rows& row) {
    return {row.integer(),
            row.integer(),
            row.integer(),
            row.as<Priority>(),
            row.as<InstructionStatus>(),
            readDay(row),
            {row.as<Recurrence::Unit>(), row.number(), row.number(), row.number(), readDay(row), readDay(row)},
            row.amount(),
            row.text(),
            row.text()};
}

std::vector<Instruction> Instruction::readAll(sql::Rows rows) {
    std::vector<Instruction> instructions;
    while (rows.next())
        instructions.push_back(read(rows));
    return instructions;
}

std::optional<Instruction> findInstruction(sql::Database& database, qint64 id) {
    sql::Rows row =
        database.select("SELECT " + Instruction::Columns + " FROM standing_instructions i WHERE id = ?", id);
    return row.next() ? std::optional(Instruction::read(row)) : std::nullopt;
}

std::optional<qint64> insertInstruction(sql::Database& database, const Instruction& instruction) {
    const Recurrence& rule = instruction.recurrence;
    return database.insert(
        "INSERT INTO standing_instructions (from_account_id, to_account_id, priority, status, next_due, frequency, "
        "recurrence_interval, on_day, on_month, valid_from, valid_till, amount, currency, name) "
        "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO NOTHING",
        instruction.from, instruction.to, instruction.priority, instruction.status, dayNumber(instruction.nextDue),
        rule.unit, rule.interval, rule.day, rule.month, dayNumber(rule.from), dayNumber(rule.till), instruction.amount,
        instruction.currency, instruction.name);
}

void saveInstruction(sql::Database& database, const Instruction& instruction) {
    const Recurrence& rule = instruction.recurrence;
    database.run("UPDATE standing_instructions SET priority = ?, status = ?, next_due = ?, frequency = ?, "
                 "recurrence_interval = ?, on_day = ?, on_month = ?, valid_from = ?, valid_till = ?, amount = ?, "
                 "name = ? WHERE id = ?",
                 instruction.priority, instruction.status, dayNumber(instruction.nextDue), rule.unit, rule.interval,
                 rule.day, rule.month, dayNumber(rule.from), dayNumber(rule.till), instruction.amount, instruction.name,
                 instruction.id);
}

ApiProblem unknownInstruction(qint64 id) {
    return unknownId("error.msg.standing.instruction.id.invalid", Text::tr("standing instruction"), id);
}

std::optional<qint64> dayNumber(QDate date) {
    return date.isValid() ? std::optional(date.toJulianDay()) : std::nullopt;
}

QDate readDay(sql::Rows& row) {
    const std::optional<qint64> number = row.optionalInteger();
    return number ? QDate::fromJulianDay(*number) : QDate();
}

std::vector<qint64> dueDaysUpTo(sql::Database& database, QDate date) {
    std::vector<qint64> days;
    while (const std::optional<qint64> day =
               database.integer("SELECT min(next_due) FROM standing_instructions WHERE next_due > ? AND next_due <= ?",
                                days.empty() ? 0 : days.back(), dayNumber(date)))
        days.push_back(*day);
    return days;
}

} // namespace redrive::engine
