#include "core/engine/instructions/CaseFeed.h"

#include "core/domain/Text.h"
#include "core/engine/instructions/Instruction.h"
#include "core/engine/store/Listing.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

namespace {

/// A cursor holds a position, and the id and time of the newest attempt as its witness: a store that was restored
/// from before that attempt, or has gone another way since, does not have it.
struct CaseCursor {
    qint64 position = 0;
    qint64 attempt = 0;
    qint64 madeAt = 0;
};

qint64 timeOfAttempt(sql::Database& database, qint64 id) {
    return database.integer("SELECT made_at FROM instruction_history WHERE id = ?", id).value_or(0);
}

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

JsonObject describeCase(sql::Database& database, sql::Rows& row, qint64 change) {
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

Outcome<QByteArray> instructionCasesAfter(sql::Database& database, const QString& cursor, qint64 limit) {
    const qint64 lastChange = database.integer("SELECT last_change FROM instruction_changes").value_or(0);
    const auto part = [&](int index) { return cursor.section('-', index, index).toLongLong(); };
    const CaseCursor given{part(0), part(1), part(2)};
    if (given.position > lastChange || timeOfAttempt(database, given.attempt) != given.madeAt)
        return refuse(ApiError::plain(
            410, {"error.msg.cursor.unknown",
                  Text::tr("The cursor is not from this store's history. Read the changes again from the start."),
                  "after"}));

    JsonArray items;
    qint64 position = given.position;
    sql::Rows rows = database.select(
        "SELECT k.change_number, " + Instruction::Columns +
            ", k.due_day, k.amount, c.display_name FROM instruction_cases k "
            "JOIN standing_instructions i ON i.id = k.instruction_id JOIN savings_accounts a ON a.id = "
            "i.from_account_id "
            "JOIN clients c ON c.id = a.client_id WHERE k.change_number > ? ORDER BY k.change_number LIMIT ?",
        position, limit);
    while (rows.next()) {
        position = rows.integer();
        items.add(describeCase(database, rows, position));
    }
    const qint64 newest = database.integer("SELECT max(id) FROM instruction_history").value_or(0);
    return JsonObject()
        .add("items", items)
        .add("cursor", QString("%1-%2-%3").arg(position).arg(newest).arg(timeOfAttempt(database, newest)))
        .add("more", position < lastChange)
        .add("ledger", QString("%1-%2")
                           .arg(lastChangeIn(database))
                           .arg(database.integer("SELECT sum(paid) FROM instruction_days").value_or(0)))
        .text();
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
    return balances.text();
}

} // namespace redrive::engine
