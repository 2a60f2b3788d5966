#include "core/desk/approvals/Funds.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/commands/Attempts.h"
#include "core/desk/commands/Payload.h"
#include "core/desk/index/Index.h"

namespace redrive::desk {

namespace {

struct Movement {
    PlanItem* item = nullptr;
    std::optional<qint64> from;
    std::optional<qint64> to;
    Amount amount;
};

std::vector<Movement> movementsOf(Index& index, std::vector<PlanItem>& items) {
    std::vector<Movement> movements;
    for (PlanItem& item : items) {
        const Case& approval = index.cases()[item.ref];
        if (item.action != Action::Approve || verdictOf(item.reason) != Verdict::Ready || !approval.amount)
            continue;
        const client::CommandRow row = lastAttemptOf(index.database(), approval);
        const Payload payload(row);
        movements.push_back({&item, payload.debitedAccount(), payload.creditedAccount(), *approval.amount});
    }
    return movements;
}

Funds fundsIn(const client::Answer& answer) {
    const Json account = Json::parseOrMissing(answer.body);
    const Json summary = account["summary"];
    const Json available = summary["availableBalance"];
    const Result<Amount> balance = Amount::parse((available.hasValue() ? available : summary["accountBalance"]).utf8());
    const bool limits = answer.isOk() && balance && account["allowOverdraft"].boolean() != true;
    return {account["currency"]["code"].text(), limits ? std::optional(*balance) : std::nullopt};
}

} // namespace

Result<QHash<qint64, Funds>> readFunds(client::Api& api, QList<qint64> accounts) {
    constexpr int AtOnce = 8;
    QHash<qint64, Funds> funds;
    client::Pipeline pipeline(api);
    while (!accounts.isEmpty() || pipeline.underWay() > 0) {
        while (!accounts.isEmpty() && pipeline.underWay() < AtOnce) {
            const qint64 account = accounts.takeLast();
            pipeline.add(size_t(account), {.path = "/savingsaccounts/" + QString::number(account)});
        }
        for (const auto& [account, answer] : pipeline.wait(std::chrono::seconds(1))) {
            if (answer.delivery != client::Answer::Delivery::Answered)
                return fail(answer.error());
            funds.insert(qint64(account), fundsIn(answer));
        }
    }
    return funds;
}

Result<> flagShortFunds(Desk& desk, std::vector<PlanItem>& items) {
    const auto movements = desk.read([&](Index& index) { return movementsOf(index, items); });
    if (!movements)
        return fail(movements.error());
    QSet<qint64> payers;
    for (const Movement& movement : *movements) {
        if (movement.from)
            payers << *movement.from;
    }
    Result<QHash<qint64, Funds>> funds = readFunds(desk.api(), payers.values());
    if (!funds)
        return fail(funds.error());
    for (const Movement& movement : *movements) {
        if (std::optional<Amount>& payer = (*funds)[movement.from.value_or(0)].spendable) {
            if (*payer < movement.amount) {
                movement.item->reason = Reason::ShortOfFunds;
                continue;
            }
            *payer -= movement.amount;
        }
        if (std::optional<Amount>& payee = (*funds)[movement.to.value_or(0)].spendable)
            *payee += movement.amount;
    }
    return {};
}

} // namespace redrive::desk
