#include "core/engine/instructions/CaseFeed.h"

#include "core/engine/instructions/Instruction.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {

namespace {

JsonArray attemptsOn(sql::Database& database, qint64 instruction, QDate due) {
    JsonArray attempts;
    sql::Rows rows = database.select("SELECT made_at, run_id, (SELECT name FROM users WHERE id = user_id), error_code, "
                                     "error FROM instruction_history "
                                     "WHERE due_day = ? AND instruction_id = ? ORDER BY id",
                                     dayNumber(due), instruction);
    while (rows.next())
        attempts.add(JsonObject()
                         .add("at", rows.integer())
                         .addPresent("run", rows.optionalInteger())
                         .addPresent("user", rows.text())
                         .addPresent("code", rows.text())
                         .addPresent("message", rows.text()));
    return attempts;
}

JsonObject describeCase(sql::Database& database, sql::Rows& row) {
    const qint64 change = row.integer();
    const Instruction instruction = Instruction::read(row);
    const QDate due = readDay(row);
    return JsonObject()
        .add("change", change)
        .add("instructionId", instruction.id)
        .add("dueDate", isoText(due))
        .add("name", instruction.name)
        .add("priority", int(instruction.priority))
        .add("status", int(instruction.status))
        .add("recurrence", instruction.recurrence.text())
        .add("fromAccountId", instruction.from)
        .add("toAccountId", instruction.to)
        .add("currency", instruction.currency)
        .add("amount", exactNumber(row.amount()))
        .add("customer", row.text())
        .add("attempts", attemptsOn(database, instruction.id, due));
}

} // namespace

Feed instructionCaseFeed(sql::Database& database) {
    return {"instruction_cases k JOIN standing_instructions i ON i.id = k.instruction_id "
            "JOIN savings_accounts a ON a.id = i.from_account_id JOIN clients c ON c.id = a.client_id",
            "k.change_number AS change, " + Instruction::Columns + ", k.due_day, k.amount, c.display_name", "i.name",
            [&database](sql::Rows& row) { return describeCase(database, row); }, InstructionChangeCounter};
}

QByteArray describeDebtors(sql::Database& database) {
    JsonObject balances;
    sql::Rows rows = database.select(
        "SELECT id, balance FROM savings_accounts WHERE id IN (SELECT i.from_account_id FROM instruction_cases k "
        "JOIN standing_instructions i ON i.id = k.instruction_id WHERE k.paid = 0)");
    while (rows.next()) {
        const QByteArray account = QByteArray::number(rows.integer());
        balances.add(account, exactNumber(rows.amount()));
    }
    JsonArray inactive;
    sql::Rows sides = database.select(
        "SELECT DISTINCT a.id FROM instruction_cases k JOIN standing_instructions i ON i.id = k.instruction_id JOIN "
        "savings_accounts a ON a.id IN (i.from_account_id, i.to_account_id) WHERE k.paid = 0 AND a.activated_on IS "
        "NULL");
    while (sides.next())
        inactive.add(sides.integer());
    return JsonObject().add("balances", balances).add("inactive", inactive).text();
}

} // namespace redrive::engine
