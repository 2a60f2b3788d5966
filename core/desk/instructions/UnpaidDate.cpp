#include "core/desk/instructions/UnpaidDate.h"

#include "core/desk/commands/Causes.h"
#include "core/desk/index/Index.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

/// Cases are sent in this order: the oldest date first, and within it as the job would pay them.
qint64 payingOrder(const UnpaidDate& record) {
    return record.due.toJulianDay() << 40 | qint64(record.priority) << 36 | record.instruction;
}

} // namespace

UnpaidDate UnpaidDate::fromJson(const Json& json) {
    const auto number = [&](const char* name, qint64 least = 0, qint64 most = std::numeric_limits<qint64>::max()) {
        return std::clamp(json[name].integer().value_or(0), least, most);
    };
    UnpaidDate record{.instruction = number("instructionId"),
                      .due = dateFromAnswer(json["dueDate"]),
                      .name = json["name"].text(),
                      .customer = json["customer"].text(),
                      .recurrence = json["recurrence"].text(),
                      .priority = Priority(number("priority", 1, 4)),
                      .status = InstructionStatus(number("status", 1, 3)),
                      .from = number("fromAccountId"),
                      .to = number("toAccountId"),
                      .currency = json["currency"].text(),
                      .amount = amountIn(json["amount"]),
                      .change = number("change"),
                      .seenOn = dateFromAnswer(json["seenOn"])};
    for (const Json& each : json["attempts"].children())
        record.attempts.push_back({instantOf(each["at"].integer().value_or(0)), each["run"].integer().value_or(0),
                                   each["user"].text(), each["code"].text(), each["message"].text()});
    return record;
}

QByteArray UnpaidDate::toJson() const {
    JsonArray tries;
    for (const Attempt& each : attempts)
        tries.add(JsonObject()
                      .add("at", epochMs(each.at))
                      .add("run", each.run)
                      .addPresent("user", each.user)
                      .addPresent("code", each.code)
                      .addPresent("message", each.message));
    return JsonObject()
        .add("instructionId", instruction)
        .add("dueDate", isoText(due))
        .add("name", name)
        .add("customer", customer)
        .add("recurrence", recurrence)
        .add("priority", int(priority))
        .add("status", int(status))
        .add("fromAccountId", from)
        .add("toAccountId", to)
        .add("currency", currency)
        .addPresent("amount", amount ? amount->text() : QString())
        .add("change", change)
        .addPresent("seenOn", isoText(seenOn))
        .add("attempts", tries)
        .text();
}

QString UnpaidDate::caseId() const {
    return (instruction > 0 ? QString::number(instruction) : "run") + '@' + isoText(due);
}

UnpaidDate unpaidDateOf(Index& index, const Case& subject) {
    sql::Rows row = index.database().select("SELECT record FROM unpaid_dates WHERE case_ref = ?", subject.ref);
    return UnpaidDate::fromJson(Json::parseOrMissing(row.next() ? row.bytes() : QByteArray()));
}

void saveUnpaidDate(Index& index, const UnpaidDate& record) {
    const auto isFailure = [](const UnpaidDate::Attempt& each) { return !each.code.isEmpty(); };
    const auto lastFailure = std::find_if(record.attempts.rbegin(), record.attempts.rend(), isFailure);
    if (lastFailure == record.attempts.rend())
        return;
    CaseBook& cases = index.cases();
    const Case* known = cases.find(Queue::Instructions, record.caseId());
    Case subject = known ? *known : cases.blank(Queue::Instructions, record.caseId(), record.attempts.front().at);
    const bool hasNewWords = !known || subject.cause != lastFailure->code;
    subject.standing = record.isPaid() ? Standing::Done : Standing::Open;
    subject.lastAt = record.attempts.back().at;
    subject.closedAt = record.isPaid() ? std::optional(subject.lastAt) : std::nullopt;
    if (record.status != InstructionStatus::Active)
        subject.obstacle = Obstacle::SwitchedOff;
    else if (subject.obstacle == Obstacle::SwitchedOff)
        subject.obstacle = Obstacle::None;
    subject.lastAttempt = subject.attempts = int(record.attempts.size());
    subject.failures = int(std::ranges::count_if(record.attempts, isFailure));
    subject.firstAttempt = payingOrder(record);
    subject.cause = lastFailure->code;
    subject.causeTitle = unpaidTitle(lastFailure->code, lastFailure->message);
    subject.command = Text::tr("Standing instruction");
    subject.permission = RetryInstructionPermission;
    subject.subject = record.name;
    subject.customer = record.customer;
    subject.maker = InstructionJob;
    subject.currency = record.currency;
    subject.amount = record.amount;
    subject.effectiveDate = record.due;
    subject.request = Print(stableHash(record.amount.value_or(Amount()).text().toLatin1()));
    // Retries on one account keep their order. Most share a few payees, who need none.
    subject.accounts = {Print(record.from)};
    subject.target = Print(record.to);
    const QString words =
        QStringList{subject.id, record.name, record.customer, subject.causeTitle, lastFailure->message.left(300)}.join(
            '\n');
    const CaseRef ref = cases.save(std::move(subject));
    if (hasNewWords)
        index.texts().add(ref, words);
    index.database().run("INSERT OR REPLACE INTO unpaid_dates VALUES (?, ?)", ref, record.toJson());
}

qint64 instructionOf(const Case& subject) {
    return QStringView(subject.id).left(subject.id.indexOf('@')).toLongLong();
}

QString unpaidTitle(const QString& code, const QString& message) {
    static const QHash<QString, QString> titles{{unpaid::ShortOfFunds, Text::tr("Short of funds")},
                                                {unpaid::Missed, Text::tr("Due date passed without a run")},
                                                {unpaid::Transient, Text::tr("Transient fault")},
                                                {unpaid::StorageFault, Text::tr("Database fault")},
                                                {unpaid::NotActive, Text::tr("Instruction is disabled")},
                                                {unpaid::NotYetDue, Text::tr("Not due yet")},
                                                {unpaid::AmountChanged, Text::tr("Amount was changed")},
                                                {RolledBackCause, Text::tr("The run failed and paid nothing")}};
    const QString title = titles.contains(code) ? titles[code] : titleOfCode(code);
    return title.isEmpty() ? withoutIdsAndDates(message) : title;
}

QString causeInErrorLog(const QString& errorLog) {
    if (errorLog.startsWith(u"InsufficientAccountBalance"))
        return unpaid::ShortOfFunds;
    if (errorLog.startsWith(u"Platform exception"))
        return unpaid::Transient;
    const QString words = withoutIdsAndDates(errorLog);
    return words.isEmpty() ? Text::tr("No reason recorded") : words;
}

QString titleOf(Priority priority) {
    return QStringList{Text::tr("Urgent"), Text::tr("High"), Text::tr("Medium"), Text::tr("Low")}.value(int(priority) -
                                                                                                        1);
}

QString titleOf(InstructionStatus status) {
    return QStringList{Text::tr("Active"), Text::tr("Disabled"), Text::tr("Deleted")}.value(int(status) - 1);
}

std::optional<Amount> amountIn(const Json& number) {
    const Result<Amount> amount =
        number.hasValue() ? Amount::parse(number.utf8(), Amount::WholeDigitsOfTotals) : fail({});
    return amount ? std::optional(*amount) : std::nullopt;
}

} // namespace redrive::desk
