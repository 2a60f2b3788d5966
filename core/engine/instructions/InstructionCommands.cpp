#include "core/engine/instructions/InstructionCommands.h"

#include "core/domain/Text.h"
#include "core/engine/instructions/Attempts.h"
#include "core/engine/ledger/Office.h"
#include "core/engine/ledger/Transfers.h"

namespace redrive::engine {

namespace {

constexpr auto InstructionResource = "standinginstruction";

/// Reads what may be both given at first and edited later. An edit needs only what it changes.
class TermsReader {
public:
    TermsReader(const Json& body, Fields& fields, Fields::Need need) : m_body(body), m_fields(fields), m_need(need) {}

    void read(Instruction& instruction) {
        only("instructionType", Text::tr("fixed"));
        only("recurrenceType", Text::tr("periodic"));
        choose("priority", 1, 4, instruction.priority);
        choose("status", 1, 2, instruction.status);
        if (m_need == Fields::Need::Required || m_fields.value("amount").hasValue())
            instruction.amount = m_fields.amount("amount");
        readRecurrence(instruction.recurrence);
    }

    void only(const char* name, const QString& meaning) {
        if (m_fields.integer(name, 1, m_need).value_or(1) != 1)
            m_fields.reject(name, "is.not.one.of.expected.enumerations",
                            Text::tr("%1 must be 1: the engine has only %2 instructions.").arg(name, meaning));
    }

private:
    template <class Value> void choose(const char* name, int least, int most, Value& value) {
        const std::optional<qint64> number = m_fields.integer(name, least, m_need);
        if (number > most)
            m_fields.reject(name, "is.not.within.expected.range",
                            Text::tr("%1 must be from %2 to %3.").arg(name, countText(least), countText(most)));
        else if (number)
            value = Value(*number);
    }

    void readRecurrence(Recurrence& rule) {
        constexpr int LongestInterval = 1000;
        choose("recurrenceFrequency", 0, 3, rule.unit);
        choose("recurrenceInterval", 1, LongestInterval, rule.interval);
        if (const QDate from = m_fields.date("validFrom", m_need); from.isValid())
            rule.from = from;
        // A null takes the end away.
        if (const QDate till = m_fields.date("validTill"); m_body["validTill"].kind() != Json::Kind::Missing)
            rule.till = till;
        if (rule.till.isValid() && rule.till < rule.from)
            m_fields.reject("validTill", "is.less.than.date", Text::tr("validTill is before validFrom."));
        readMonthDay(rule);
    }

    void readMonthDay(Recurrence& rule) {
        const bool needed = rule.unit >= Recurrence::Unit::Months && rule.day == 0;
        const QString text =
            m_fields.text("recurrenceOnMonthDay", 40, needed ? Fields::Need::Required : Fields::Need::Optional);
        const QString format =
            m_fields.text("monthDayFormat", 40, text.isEmpty() ? Fields::Need::Optional : Fields::Need::Required);
        if (text.isEmpty() || format.isEmpty())
            return;
        // In a leap year, so that 29 February can be named.
        const Result<QDate> date = dateFromRequest(Json::parseOrMissing(jsonText(QString(text + " 2024"))),
                                                   format + " yyyy", m_body["locale"].text());
        if (!date)
            return m_fields.reject("recurrenceOnMonthDay", "invalid.month.day",
                                   Text::tr("\"%1\" is not a day of the year in the format \"%2\".").arg(text, format));
        rule.day = date->day();
        rule.month = date->month();
    }

    const Json& m_body;
    Fields& m_fields;
    Fields::Need m_need;
};

Outcome<Instruction> targetInstruction(Execution& execution) {
    std::optional<Instruction> instruction = findInstruction(execution.database(), execution.targetId);
    if (!instruction)
        return refuse(ApiError::notFound(unknownInstruction(execution.targetId)));
    execution.subject.savingsId = instruction->from;
    execution.subject.currency = instruction->currency;
    return std::move(*instruction);
}

Outcome<Instruction> editableInstruction(Execution& execution) {
    Outcome<Instruction> instruction = targetInstruction(execution);
    if (instruction && instruction->status == InstructionStatus::Deleted)
        return refuse(ApiError::domainRule({"error.msg.standinginstruction.can.not.modify.once.deleted",
                                            Text::tr("Standing instruction %1 is deleted.").arg(instruction->id)}));
    return instruction;
}

Occasion occasionOf(Execution& execution) {
    return {.user = execution.maker.id, .at = execution.scope.now(), .businessDate = execution.scope.businessDate()};
}

/// The first due date from `date` on that is not paid yet.
QDate firstUnpaid(Attempts& attempts, const Instruction& instruction, QDate date) {
    if (instruction.status != InstructionStatus::Active)
        return {};
    QDate due = instruction.recurrence.firstFrom(date);
    for (; due.isValid(); due = instruction.recurrence.firstFrom(due.addDays(1))) {
        attempts.recall(due, {instruction.id});
        if (!attempts.past(instruction.id, due).paid)
            break;
    }
    return due;
}

/// What was due under the old terms and has passed becomes a case. The new terms count from the business date.
void replaceTerms(Execution& execution, const Instruction& before, Instruction after) {
    const Occasion occasion = occasionOf(execution);
    Attempts attempts(execution.database(), occasion);
    attempts.noteMissed({&before, 1});
    attempts.write();
    const bool rescheduled = after.recurrence != before.recurrence || after.status != before.status;
    if (rescheduled || (before.nextDue.isValid() && before.nextDue < occasion.businessDate))
        after.nextDue = firstUnpaid(attempts, after, occasion.businessDate);
    saveInstruction(execution.database(), after);
    announceEdit(execution.database(), after, occasion.businessDate);
}

JsonObject changesBetween(const Instruction& before, const Instruction& after) {
    JsonObject changes;
    const auto compare = [&](const char* name, const auto& show) {
        if (jsonText(show(before)) != jsonText(show(after)))
            changes.add(name, show(after));
    };
    using Terms = const Instruction&;
    compare("priority", [](Terms terms) { return int(terms.priority); });
    compare("status", [](Terms terms) { return int(terms.status); });
    compare("amount", [](Terms terms) { return exactNumber(terms.amount); });
    compare("validFrom", [](Terms terms) { return optionalDate(terms.recurrence.from); });
    compare("validTill", [](Terms terms) { return optionalDate(terms.recurrence.till); });
    compare("recurrenceFrequency", [](Terms terms) { return int(terms.recurrence.unit); });
    compare("recurrenceInterval", [](Terms terms) { return terms.recurrence.interval; });
    compare("recurrenceOnMonthDay",
            [](Terms terms) { return JsonArray().add(terms.recurrence.month).add(terms.recurrence.day); });
    return changes;
}

std::optional<ApiProblem> retryObstacle(const Instruction& instruction, QDate due, QDate today, Amount owed,
                                        Amount shown) {
    if (instruction.status != InstructionStatus::Active)
        return ApiProblem{unpaid::NotActive, Text::tr("The instruction is disabled or deleted.")};
    if (due > today)
        return futureDate(unpaid::NotYetDue, "dueDate", due, today);
    if (shown != owed)
        return ApiProblem{unpaid::AmountChanged,
                          Text::tr("%1 was asked for, and %2 is due.").arg(shown.grouped(), owed.grouped())};
    return std::nullopt;
}

std::optional<Amount> amountOwed(sql::Database& database, qint64 instruction, QDate due) {
    sql::Rows row = database.select("SELECT amount FROM instruction_cases WHERE instruction_id = ? AND due_day = ?",
                                    instruction, dayNumber(due));
    return row.next() ? row.optionalAmount() : std::nullopt;
}

} // namespace

Outcome<JsonObject> createInstruction(Execution& execution) {
    Fields fields(execution.body, InstructionResource);
    Instruction instruction{.name = fields.text("name", 200, Fields::Need::Required)};
    TermsReader terms(execution.body, fields, Fields::Need::Required);
    terms.only("transferType", Text::tr("account transfer"));
    terms.read(instruction);
    const Outcome<TransferSides> sides = readTransferSides(execution, fields);
    if (!sides)
        return refuse(sides.error());
    instruction.from = sides->from.id;
    instruction.to = sides->to.id;
    instruction.currency = sides->from.currency;
    if (instruction.status == InstructionStatus::Active)
        instruction.nextDue = instruction.recurrence.firstFrom(execution.scope.businessDate());
    execution.made.resourceId = insertInstruction(execution.database(), instruction);
    if (!execution.made.resourceId)
        return refuse(duplicateValue("error.msg.standinginstruction.duplicate.name", "name", instruction.name));
    return JsonObject().add("clientId", sides->from.clientId).add("resourceId", execution.made.resourceId);
}

Outcome<JsonObject> updateInstruction(Execution& execution) {
    return editableInstruction(execution).and_then([&](const Instruction& before) {
        Fields fields(execution.body, InstructionResource);
        Instruction after = before;
        TermsReader(execution.body, fields, Fields::Need::Optional).read(after);
        return fields.verdict().transform([&]() -> JsonObject {
            replaceTerms(execution, before, after);
            return JsonObject().add("resourceId", before.id).add("changes", changesBetween(before, after));
        });
    });
}

Outcome<JsonObject> deleteInstruction(Execution& execution) {
    return editableInstruction(execution).transform([&](const Instruction& before) -> JsonObject {
        Instruction after = before;
        after.status = InstructionStatus::Deleted;
        after.name += "_deleted_" + QString::number(before.id);
        replaceTerms(execution, before, after);
        return JsonObject().add("resourceId", before.id).add("changes", changesBetween(before, after));
    });
}

Outcome<JsonObject> retryInstruction(Execution& execution) {
    sql::Database& database = execution.database();
    Outcome<Instruction> instruction = targetInstruction(execution);
    Fields fields(execution.body, InstructionResource);
    const QDate due = fields.date("dueDate", Fields::Need::Required);
    const Amount shown = fields.amount("amount");
    if (const Outcome<> valid = fields.verdict(); !instruction || !valid)
        return refuse(instruction ? valid.error() : instruction.error());
    const std::optional<Amount> owed = amountOwed(database, instruction->id, due);
    if (!owed)
        return refuse(ApiError::notFound({"error.msg.standinginstruction.due.date.invalid",
                                          Text::tr("Standing instruction %1 has no failure for %2.")
                                              .arg(QString::number(instruction->id), isoText(due)),
                                          "dueDate"}));

    const Occasion occasion = occasionOf(execution);
    Book book(database, occasion.businessDate, {instruction->from, instruction->to});
    Attempts attempts(database, occasion);
    attempts.recall(due, {instruction->id});
    JsonObject answer = JsonObject().add("resourceId", instruction->id).add("dueDate", isoText(due));
    if (attempts.past(instruction->id, due).paid)
        return answer.add("paid", true).add("paidBefore", true);

    std::optional<ApiProblem> problem = retryObstacle(*instruction, due, occasion.businessDate, *owed, shown);
    if (problem)
        attempts.fail(instruction->id, due, *owed, problem->code, problem->message);
    else if (const Outcome<> paid = attempts.pay(book, *instruction, due, *owed); !paid)
        problem = {paid.error().specificCodes().first(), paid.error().summary()};
    attempts.write(&book);
    if (problem)
        return answer.add("paid", false)
            .add("failure", JsonObject().add("code", problem->code).add("message", problem->message));
    if (instruction->nextDue == due) {
        instruction->nextDue = instruction->recurrence.firstFrom(due.addDays(1));
        saveInstruction(database, *instruction);
    }
    return answer.add("paid", true);
}

} // namespace redrive::engine
