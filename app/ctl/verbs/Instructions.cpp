#include "app/ctl/CaseOutput.h"
#include "app/ctl/ControlFlow.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/instructions/Activity.h"
#include "core/desk/instructions/Instruction.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<desk::Instruction> instructionNamed(desk::Desk& desk, const Arguments& arguments) {
    return arguments.number("id", 0, 1, std::numeric_limits<qint64>::max()).and_then([&](qint64 id) {
        return readInstruction(desk, id);
    });
}

JsonObject instructionJson(const desk::Instruction& instruction) {
    return JsonObject()
        .add("id", QString::number(instruction.id))
        .add("name", instruction.name)
        .add("status", desk::titleOf(instruction.status).toLower())
        .add("amount", instruction.amount ? std::optional(instruction.amount->text()) : std::nullopt)
        .addPresent("currency", instruction.currency)
        .addPresent("schedule", instruction.scheduleText())
        .addPresent("nextDue", isoText(instruction.nextDue));
}

QString instructionLine(const desk::Instruction& instruction) {
    QStringList parts{instruction.name,
                      instruction.customer,
                      instruction.amount ? moneyText(*instruction.amount, instruction.currency) : QString(),
                      instruction.scheduleText(),
                      desk::titleOf(instruction.status),
                      instruction.nextDue.isValid() ? Text::tr("next due %1").arg(dateText(instruction.nextDue))
                                                    : QString()};
    parts.removeAll(QString());
    return parts.join(" · ");
}

void printHistory(const Arguments& arguments, const desk::Instruction& instruction,
                  const std::vector<desk::HistoryRow>& rows) {
    JsonArray json;
    QList<QStringList> table;
    for (const desk::HistoryRow& row : rows) {
        json.add(JsonObject()
                     .add("ranOn", isoText(row.ranOn))
                     .addPresent("dueDate", isoText(row.due))
                     .add("paid", row.paid)
                     .add("moved", row.moved.text())
                     .addPresent("attempted", row.attempted ? row.attempted->text() : QString())
                     .addPresent("cause", row.cause)
                     .addPresent("message", row.message));
        table << QStringList{isoText(row.ranOn), isoText(row.due), row.attempted ? row.attempted->grouped() : QString(),
                             row.moved.grouped(), row.paid ? Text::tr("Paid") : row.cause};
    }
    if (arguments.has("--json"))
        return printJson(instructionJson(instruction).add("history", json).text());
    printLine(instructionLine(instruction) + '\n');
    if (table.isEmpty())
        printLine(Text::tr("It has no history yet."));
    else
        printTable({Text::tr("Ran on"), Text::tr("Due"), Text::tr("Attempted") + ' ', Text::tr("Moved") + ' ',
                    Text::tr("Outcome")},
                   table);
}

Result<Exit> showHistory(desk::Desk& desk, const Arguments& arguments) {
    return instructionNamed(desk, arguments).and_then([&](const desk::Instruction& instruction) {
        return readHistory(desk, instruction).transform([&](const std::vector<desk::HistoryRow>& rows) {
            printHistory(arguments, instruction, rows);
            return Exit::Done;
        });
    });
}

Result<Exit> showRepeats(desk::Desk& desk, const Arguments& arguments) {
    return repeatFailures(desk).transform([&](const std::vector<desk::RepeatFailure>& repeats) {
        JsonArray json;
        QList<QStringList> table;
        for (const desk::RepeatFailure& each : repeats) {
            const QString id = QString::number(each.instruction);
            json.add(JsonObject()
                         .add("id", id)
                         .add("name", each.name)
                         .add("failedDates", each.dates)
                         .add("unpaid", each.unpaid)
                         .add("owed", totalsJson(each.owed))
                         .add("lastFailed", isoText(each.last)));
            table << QStringList{id,
                                 each.name,
                                 each.customer,
                                 countText(each.dates),
                                 countText(each.unpaid),
                                 moneyText(each.owed),
                                 each.lastCause};
        }
        if (arguments.has("--json"))
            printJson(json.text());
        else if (table.isEmpty())
            printLine(Text::tr("No instruction has failed on more than one date."));
        else
            printTable({Text::tr("Id") + ' ', Text::tr("Instruction"), Text::tr("Customer"),
                        Text::tr("Dates failed") + ' ', Text::tr("Unpaid") + ' ', Text::tr("Owed") + ' ',
                        Text::tr("Last cause")},
                       table);
        return Exit::Done;
    });
}

Result<Exit> switchOne(bool enable, desk::Desk& desk, const Arguments& arguments) {
    const Result<desk::Instruction> before = instructionNamed(desk, arguments);
    if (!before)
        return fail(before.error());
    Result<> switched;
    if (before->status != (enable ? InstructionStatus::Active : InstructionStatus::Disabled)) {
        printPreview(arguments, desk::effectOfSwitching(enable));
        switched =
            confirmAndChange(arguments, (enable ? Text::tr("Enable %1") : Text::tr("Disable %1")).arg(before->name),
                             [&](const QString& reason) { return switchInstruction(desk, *before, enable, reason); });
    }
    return switched.and_then([&] { return readInstruction(desk, before->id); })
        .transform([&](const desk::Instruction& after) {
            if (arguments.has("--json"))
                printJson(instructionJson(after).text());
            else
                printLine(instructionLine(after));
            return Exit::Done;
        });
}

} // namespace

Verbs instructionVerbs() {
    const Options one{{"id", "The instruction's number", Option::Kind::Required}};
    return {
        deskVerb("instructions history", "Show a standing instruction and its attempts", one, showHistory),
        deskVerb("instructions repeats", "List the instructions that failed on more than one date", {}, showRepeats),
        deskVerb("instructions disable", "Stop a standing instruction from falling due", one + confirmationOptions(),
                 std::bind_front(switchOne, false)),
        deskVerb("instructions enable", "Let a standing instruction fall due again", one + confirmationOptions(),
                 std::bind_front(switchOne, true))};
}

} // namespace redrive::ctl
