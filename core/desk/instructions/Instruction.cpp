#include "core/desk/instructions/Instruction.h"

#include "core/desk/Desk.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// An enum comes as {"id": 2, …} or as its name. `names` is in the order of the ids, from 0.
qint64 enumNumber(const Json& value, const QStringList& names) {
    return value.isObject() ? value["id"].integer().value_or(-1) : names.indexOf(value.text());
}

std::optional<Recurrence> recurrenceIn(const Json& json) {
    const qint64 unit = enumNumber(json["recurrenceFrequency"], {"DAYS", "WEEKS", "MONTHS", "YEARS"});
    if (unit < 0 || unit > 3 || enumNumber(json["recurrenceType"], {"", "PERIODIC"}) != 1 ||
        enumNumber(json["instructionType"], {"", "FIXED"}) != 1 ||
        enumNumber(json["fromAccountType"], {"", "LOAN", "SAVINGS"}) != 2)
        return std::nullopt;
    const auto within = [](const Json& number, int most) {
        return int(std::clamp<qint64>(number.integer().value_or(1), 1, most));
    };
    const std::vector<Json> monthDay = json["recurrenceOnMonthDay"].children();
    const bool paired = monthDay.size() == 2;
    const Recurrence rule{Recurrence::Unit(unit),
                          within(json["recurrenceInterval"], 100'000),
                          within(paired ? monthDay[1] : json["recurrenceOnDay"], 31),
                          within(paired ? monthDay[0] : json["recurrenceOnMonth"], 12),
                          dateFromAnswer(json["validFrom"]),
                          dateFromAnswer(json["validTill"])};
    return rule.from.isValid() ? std::optional(rule) : std::nullopt;
}

HistoryRow historyRowFrom(const Json& json) {
    HistoryRow row{.ranOn = dateFromAnswer(json["executionTime"]),
                   .due = dateFromAnswer(json["dueDate"]),
                   .paid = json["status"].text() != "failed",
                   .attempted = amountIn(json["attemptedAmount"].hasValue() ? json["attemptedAmount"] : json["amount"]),
                   .message = json["errorLog"].text().trimmed()};
    if (row.paid)
        row.moved = amountIn(json["amount"]).value_or(Amount());
    else
        row.cause = unpaidTitle(json["errorCode"].hasValue() ? json["errorCode"].text() : causeInErrorLog(row.message),
                                row.message);
    return row;
}

} // namespace

Instruction Instruction::fromJson(const Json& json) {
    const std::optional<qint64> priority = json["priority"]["id"].integer();
    return {.id = json["standingInstructionId"].integer().value_or(json["id"].integer().value_or(0)),
            .name = json["name"].text(),
            .customer = json["fromClient"]["displayName"].text(),
            .status = InstructionStatus(json["status"]["id"].integer().value_or(1)),
            .priority = priority ? std::optional(Priority(*priority)) : std::nullopt,
            .from = json["fromAccount"]["id"].integer().value_or(0),
            .to = json["toAccount"]["id"].integer().value_or(0),
            .currency = json["currency"]["code"].text(),
            .amount = amountIn(json["amount"]),
            .recurrence = recurrenceIn(json),
            .nextDue = dateFromAnswer(json["nextRunDate"])};
}

Result<Instruction> readInstruction(Desk& desk, qint64 id) {
    return desk.api().get(QString("/standinginstructions/%1").arg(id)).transform(&Instruction::fromJson);
}

Result<std::vector<HistoryRow>> readHistory(Desk& desk, const Instruction& instruction) {
    return serverOf(desk).and_then([&](const client::Server& server) {
        const QString pick = server.account.kind == client::ServerKind::Engine
                                 ? QString("orderBy=id&standingInstructionId=%1").arg(instruction.id)
                                 : QString("orderBy=atsih.id&fromAccountType=2&fromAccountId=%1").arg(instruction.from);
        return desk.api()
            .get(QString("/standinginstructionrunhistory?%1&sortOrder=DESC&limit=%2").arg(pick).arg(MostHistoryRows))
            .transform([&](const Json& page) {
                std::vector<HistoryRow> rows;
                for (const Json& row : page["pageItems"].children()) {
                    if (row["standingInstructionId"].integer() == instruction.id)
                        rows.push_back(historyRowFrom(row));
                }
                return rows;
            });
    });
}

QString effectOfSwitching(bool enable) {
    return enable ? Text::tr(
                        "It is paid again from its next due date. The dates on which it was disabled are not made up.")
                  : Text::tr("Nothing falls due while it is disabled, and its unpaid dates cannot be retried.");
}

Result<Applied> switchInstruction(Desk& desk, const Instruction& instruction, bool enable, const QString& reason) {
    const InstructionStatus wanted = enable ? InstructionStatus::Active : InstructionStatus::Disabled;
    if (instruction.status == InstructionStatus::Deleted)
        return fail(ErrorCode::InvalidInput, Text::tr("Standing instruction %1 is deleted.").arg(instruction.id));
    const auto shown = [&](InstructionStatus status) {
        return Text::tr("%1 (instruction %2): %3")
            .arg(instruction.name, QString::number(instruction.id), titleOf(status));
    };
    return sendControlChange(desk,
                             {.request = {"PUT", QString("/standinginstructions/%1?command=update").arg(instruction.id),
                                          JsonObject().add("status", int(wanted)).add("locale", "en").text()},
                              .entry = {.action = enable ? "enable-instruction" : "disable-instruction",
                                        .reason = reason,
                                        .before = shown(instruction.status),
                                        .after = shown(wanted)},
                              .precondition = [](const client::Server& server) {
                                  return checkMayChange(server.account, "UPDATE_STANDINGINSTRUCTION");
                              }});
}

} // namespace redrive::desk
