#include "core/desk/instructions/InstructionRules.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/index/Index.h"
#include "core/desk/instructions/InstructionSync.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/desk/jobs/JobCases.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

bool awaitsFunds(const PlanItem& item) {
    return item.reason == Reason::CanPay || item.reason == Reason::StillShort;
}

/// Gives each account's balance to its cases in the plan's order.
void shareOutFunds(Index& index, std::vector<PlanItem>& items, QHash<qint64, Amount> balances) {
    for (PlanItem& item : items) {
        if (!awaitsFunds(item))
            continue;
        const Case& subject = index.cases()[item.ref];
        const Amount amount = subject.amount.value_or(Amount());
        Amount& balance = balances[qint64(subject.accounts[0])];
        item.reason = subject.standing == Standing::Done ? Reason::Resolved
                      : balance < amount                 ? Reason::StillShort
                                                         : Reason::CanPay;
        if (item.reason == Reason::CanPay)
            balance -= amount;
    }
}

} // namespace

const QueueWords& InstructionRules::words() const {
    static const QueueWords words{"instructions", Text::tr("Instructions"), Text::tr("payment"), Text::tr("payments")};
    return words;
}

const std::vector<Action>& InstructionRules::actions() const {
    static const std::vector actions{Action::Retry, Action::Dismiss, Action::Restore};
    return actions;
}

Result<> InstructionRules::sync(Desk& desk, const client::Server& server) const {
    if (server.account.kind == client::ServerKind::Engine)
        return syncEngineInstructions(desk);
    const bool mayRead = server.account.may("READ_SCHEDULER") && server.account.may("READ_STANDINGINSTRUCTION");
    return mayRead ? unlessRefused(syncFineractInstructions(desk)) : Result<>();
}

Reason InstructionRules::judge(const Judge& judge, const Case& subject, Action) const {
    if (judge.server.account.kind != client::ServerKind::Engine)
        return Reason::WholeJobOnly;
    if (subject.obstacle == Obstacle::SwitchedOff)
        return Reason::InstructionOff;
    const Judge::Rights rights = judge.rightsFor(subject.permission);
    if (!rights.mayMake)
        return Reason::NoPermission;
    if (judge.isDateAhead(subject))
        return Reason::NotDueYet;
    if (rights.skipsChecker && !judge.terms.decisions.withoutChecker)
        return Reason::SkipsChecker;
    if (subject.obstacle == Obstacle::InactiveAccount)
        return Reason::InactiveAccount;
    if (subject.obstacle == Obstacle::ShortOfFunds)
        return Reason::StillShort;
    return Reason::CanPay;
}

Result<> InstructionRules::checkWithServer(Desk& desk, std::vector<PlanItem>& items) const {
    if (std::ranges::none_of(items, awaitsFunds))
        return {};
    return readDebtors(desk).and_then([&](const Debtors& debtors) {
        return desk.lookAgain(Queue::Instructions).and_then([&] {
            return desk.read([&](Index& index) { shareOutFunds(index, items, debtors.balances); });
        });
    });
}

client::Request InstructionRules::request(Index& index, const Case& subject, const StoredItem&) const {
    const UnpaidDate record = unpaidDateOf(index, subject);
    const JsonObject body = JsonObject()
                                .add("dueDate", isoText(record.due))
                                .add("amount", RawJson{record.amount.value_or(Amount()).text().toLatin1()})
                                .add("dateFormat", "yyyy-MM-dd")
                                .add("locale", "en");
    return {"POST", QString("/recovery/instructions/%1/retries").arg(record.instruction), body.text(),
            QString("rd-due-%1").arg(record.change)};
}

std::optional<Conclusion> InstructionRules::lookUp(Index& index, const Case& subject, const StoredItem& item) const {
    if (subject.standing == Standing::Done)
        return Conclusion{Outcome::Succeeded};
    if (subject.standing == Standing::Open && subject.lastAttempt != item.basis)
        return Conclusion{Outcome::Failed, unpaidDateOf(index, subject).attempts.back().message};
    return std::nullopt;
}

QByteArray InstructionRules::payload(Index& index, const Case& subject) const {
    const UnpaidDate record = unpaidDateOf(index, subject);
    if (record.instruction == 0)
        return record.attempts.empty() ? QByteArray() : record.attempts.back().message.toUtf8();
    const bool onEngine = index.server().account.kind == client::ServerKind::Engine;
    return JsonObject()
        .add("instructionId", record.instruction)
        .add("name", record.name)
        .add(onEngine ? "dueDate" : "ranOn", isoText(record.due))
        .addPresent("amount", record.amount ? std::optional(RawJson{record.amount->text().toLatin1()}) : std::nullopt)
        .add("fromAccountId", record.from)
        .add("toAccountId", record.to)
        .addPresent("priority", onEngine ? titleOf(record.priority) : QString())
        .addPresent("recurrence", record.recurrence)
        .text();
}

QStringList InstructionRules::describe(Index& index, const Case& subject, Detail& detail) const {
    const UnpaidDate record = unpaidDateOf(index, subject);
    detail.requestLine = record.instruction > 0 ? Text::tr("Standing instruction %1").arg(record.instruction)
                                                : Text::tr("The run's error");
    for (qint64 number = 0; const UnpaidDate::Attempt& attempt : record.attempts) {
        const bool paid = attempt.code.isEmpty();
        detail.timeline.push_back(
            {.at = attempt.at,
             .tone = paid ? Tone::Good : Tone::Bad,
             .title = paid ? Text::tr("Paid") : unpaidTitle(attempt.code, attempt.message),
             .details = attempt.message.left(500),
             .user = attempt.run > 0 ? Text::tr("Run %1 of the job").arg(attempt.run) : attempt.user,
             .attempt = ++number,
             .status = paid ? "processed" : "error"});
    }
    return *subject.cause == unpaid::ShortOfFunds ? QStringList{"amount"} : QStringList();
}

} // namespace redrive::desk
