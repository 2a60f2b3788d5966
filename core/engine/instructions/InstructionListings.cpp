#include "core/engine/instructions/InstructionListings.h"

#include "core/engine/instructions/Instruction.h"
#include "core/engine/ledger/Office.h"
#include "core/engine/ledger/Transfers.h"

namespace redrive::engine {

namespace {

constexpr int RunsShown = 60;
constexpr int DaysShown = 60;
constexpr int DuePerPage = 10'000;

JsonObject namedValue(const char* type, int id, const QString& value) {
    return enumValue(id, type + ('.' + value.toLower().replace(' ', '.')), value);
}

JsonObject describeInstruction(sql::Rows& row) {
    static const QStringList priorities{"Urgent", "High", "Medium", "Low"};
    static const QStringList statuses{"Active", "Disabled", "Deleted"};
    static const QStringList units{"Days", "Weeks", "Months", "Years"};
    const Instruction each = Instruction::read(row);
    const Recurrence& rule = each.recurrence;
    JsonObject json = JsonObject().add("id", each.id).add("accountDetailId", each.id).add("name", each.name);
    describeSides(json, row);
    json.add("transferType", namedValue("accountTransferType", 1, "Account Transfer"))
        .add("priority",
             namedValue("standingInstructionPriority", int(each.priority), priorities.at(int(each.priority) - 1)))
        .add("instructionType", namedValue("standingInstructionType", 1, "Fixed"))
        .add("status", namedValue("standingInstructionStatus", int(each.status), statuses.at(int(each.status) - 1)))
        .add("amount", exactNumber(each.amount))
        .add("currency", describeCurrency(each.currency))
        .add("validFrom", dateArray(rule.from))
        .addPresent("validTill", optionalDate(rule.till))
        .addPresent("nextRunDate", optionalDate(each.nextDue))
        .add("recurrenceType", namedValue("accountTransferRecurrenceType", 1, "Periodic"))
        .add("recurrenceFrequency",
             namedValue("recurring.periodFrequencyType", int(rule.unit), units.at(int(rule.unit))))
        .add("recurrenceInterval", rule.interval);
    return rule.day > 0 ? json.add("recurrenceOnMonthDay", JsonArray().add(rule.month).add(rule.day)) : json;
}

JsonObject describeAttempt(sql::Rows& row) {
    JsonObject json;
    json.add("id", row.integer()).add("standingInstructionId", row.integer()).add("name", row.text());
    const std::optional<Amount> moved = row.optionalAmount();
    json.add("status", moved ? "success" : "failed").add("amount", exactNumber(moved.value_or(Amount{})));
    json.add("attemptedAmount", exactNumber(row.amount())).add("dueDate", dateArray(readDay(row)));
    json.add("executionTime", dateArray(readDay(row))).add("madeAt", row.integer());
    json.addPresent("runId", row.optionalInteger())
        .addPresent("errorCode", row.text())
        .addPresent("errorLog", row.text());
    describeSides(json, row);
    return json;
}

JsonObject describeJobRun(sql::Database& database, sql::Rows& row) {
    const qint64 id = row.integer();
    JsonObject run =
        JsonObject().add("id", id).add("businessDate", isoText(readDay(row))).add("triggerType", row.text());
    run.add("startedAt", row.integer()).addPresent("endedAt", row.optionalInteger());
    for (const char* count : {"due", "handled", "paid", "failed", "missed"})
        run.add(count, row.integer());
    JsonArray amounts;
    for (sql::Rows each = database.select(
             "SELECT currency, paid, failed FROM instruction_run_amounts WHERE run_id = ? ORDER BY currency", id);
         each.next();)
        amounts.add(JsonObject()
                        .add("currency", each.text())
                        .add("paid", exactNumber(each.amount()))
                        .add("failed", exactNumber(each.amount())));
    return run.add("amounts", amounts);
}

} // namespace

Listing instructionListing() {
    return {Instruction::Columns + ", " + SideColumns, "standing_instructions i", sideJoins("i"), "i.id",
            describeInstruction};
}

Listing historyListing() {
    return {QString("h.id, i.id, i.name, h.moved, h.attempted, h.due_day, h.business_day, h.made_at, h.run_id, "
                    "h.error_code, h.error, ") +
                SideColumns,
            "instruction_history h", "JOIN standing_instructions i ON i.id = h.instruction_id " + sideJoins("i"),
            "h.id", describeAttempt};
}

QString historyOfInstructions(const QString& condition) {
    return "h.due_day IN (SELECT due_day FROM instruction_days) AND h.instruction_id IN "
           "(SELECT i.id FROM standing_instructions i WHERE " +
           condition + ')';
}

Listing paymentListing(qint64 instruction) {
    const auto describe = [](sql::Rows& row) {
        return JsonObject()
            .add("transferAmount", exactNumber(row.amount()))
            .add("transferDate", dateArray(readDay(row)))
            .add("dueDate", dateArray(readDay(row)))
            .add("reversed", false);
    };
    return Listing("h.moved, h.business_day, h.due_day", "instruction_history h", {}, "h.id DESC", describe)
        .where(historyOfInstructions("i.id = ?") + " AND h.failure = 0", instruction);
}

QByteArray describeJobActivity(sql::Database& database) {
    JsonArray runs;
    for (sql::Rows rows = database.select("SELECT id, business_day, trigger_type, started_at, ended_at, due, handled, "
                                          "paid, failed, missed FROM instruction_runs ORDER BY id DESC LIMIT ?",
                                          RunsShown);
         rows.next();)
        runs.add(describeJobRun(database, rows));
    JsonArray days;
    for (sql::Rows rows = database.select(
             "SELECT due_day, paid, failed FROM instruction_days ORDER BY due_day DESC LIMIT ?", DaysShown);
         rows.next();)
        days.add(
            JsonObject().add("date", isoText(readDay(rows))).add("paid", rows.integer()).add("failed", rows.integer()));
    const qint64 payments = database.integer("SELECT sum(paid) FROM instruction_days").value_or(0);
    return JsonObject().add("runs", runs).add("days", days).add("ledger", lastChangeIn(database) + payments).text();
}

QByteArray describeDue(sql::Database& database, QDate date, qint64 after) {
    sql::Rows rows = database.select(
        "SELECT " + Instruction::Columns +
            ", a.balance, c.display_name, (SELECT 1 FROM instruction_history WHERE "
            "due_day = ? AND instruction_id = i.id AND failure = 0), (SELECT 1 FROM instruction_cases WHERE "
            "instruction_id = "
            "i.id AND due_day = i.next_due) FROM standing_instructions i JOIN savings_accounts a ON a.id = "
            "i.from_account_id "
            "JOIN clients c ON c.id = a.client_id WHERE i.id > ? AND i.next_due + 0 <= ? ORDER BY i.id LIMIT ?",
        dayNumber(date), after, dayNumber(date), DuePerPage);
    JsonArray items;
    int read = 0;
    qint64 behind = 0;
    for (; rows.next(); ++read) {
        const Instruction each = Instruction::read(rows);
        const Amount balance = rows.amount();
        const QString customer = rows.text();
        const bool paid = rows.boolean();
        const QDate untried = rows.boolean() ? each.recurrence.firstFrom(each.nextDue.addDays(1)) : each.nextDue;
        after = each.id;
        behind += untried.isValid() && untried < date ? 1 : 0;
        if (!paid && each.recurrence.fallsOn(date))
            items.add(JsonObject()
                          .add("id", each.id)
                          .add("name", each.name)
                          .add("priority", int(each.priority))
                          .add("accountId", each.from)
                          .add("customer", customer)
                          .add("currency", each.currency)
                          .add("amount", exactNumber(each.amount))
                          .add("balance", exactNumber(balance)));
    }
    return JsonObject()
        .add("items", items)
        .add("behind", behind)
        .add("after", after)
        .add("more", read == DuePerPage)
        .text();
}

} // namespace redrive::engine
