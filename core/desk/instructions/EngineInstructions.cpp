#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/instructions/Activity.h"
#include "core/desk/instructions/InstructionSync.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

constexpr auto InstructionCursorFact = "feed.instructions.cursor";
constexpr auto BalancesFact = "feed.instructions.balances";

CaseRefs instructionCases(Index& index, const std::function<bool(const Case&)>& wanted) {
    CaseRefs refs;
    for (const Case& each : index.cases().all()) {
        if (each.queue == Queue::Instructions && wanted(each))
            refs.push_back(each.ref);
    }
    return refs;
}

void forgetInstructions(Index& index) {
    for (const CaseRef ref : instructionCases(index, [](const Case&) { return true; }))
        index.cases().change(ref, [](Case& subject) { subject.standing = Standing::Forgotten; });
    index.setFact(InstructionCursorFact, {});
}

/// Returns the cursor that it ends at.
Result<QByteArray> readUnpaidDates(Desk& desk) {
    while (true) {
        const Result<QByteArray> cursor = desk.read([](Index& index) { return index.fact(InstructionCursorFact); });
        if (!cursor)
            return cursor;
        const client::Answer answer =
            desk.api().send({.path = "/recovery/instructions/changes?limit=5000&after=" + cursor->toPercentEncoding()});
        const bool restarted = answer.status == 410 && !cursor->isEmpty();
        const Json page = Json::parseOrMissing(answer.body);
        if (!restarted && !page["items"].isArray())
            return answer.isOk() ? fail(ErrorCode::Unavailable,
                                        Text::tr("The server's change feed gave an answer that cannot be read."))
                                 : fail(answer.error());
        const Result<bool> finished = desk.write([&](Index& index) {
            // Another process may have moved the cursor meanwhile.
            if (index.fact(InstructionCursorFact) != *cursor)
                return false;
            if (restarted) {
                forgetInstructions(index);
                return false;
            }
            for (const Json& item : page["items"].children())
                saveUnpaidDate(index, UnpaidDate::fromJson(item));
            index.setFact(InstructionCursorFact, page["cursor"].bytes());
            return page["more"].boolean() != true;
        });
        if (finished != false)
            return finished.transform([&](bool) { return page["cursor"].bytes(); });
    }
}

void markObstacles(Index& index, const Debtors& debtors) {
    const QHash<qint64, Amount>& balances = debtors.balances;
    const auto obstacleOf = [&](const Case& each) {
        if (debtors.inactive.contains(qint64(each.accounts[0])) || debtors.inactive.contains(qint64(each.target)))
            return Obstacle::InactiveAccount;
        const auto balance = balances.constFind(qint64(each.accounts[0]));
        return balance != balances.cend() && *balance < each.amount ? Obstacle::ShortOfFunds : Obstacle::None;
    };
    const auto isOutOfDate = [&](const Case& each) {
        return each.standing == Standing::Open && each.obstacle != Obstacle::SwitchedOff &&
               each.obstacle != obstacleOf(each);
    };
    for (const CaseRef ref : instructionCases(index, isOutOfDate))
        index.cases().change(ref, [&](Case& subject) { subject.obstacle = obstacleOf(subject); });
}

/// `mark` changes whenever the cases or the balances may have.
Result<> followBalances(Desk& desk, const QByteArray& mark) {
    if (desk.read([](Index& index) { return index.fact(BalancesFact); }) == mark)
        return {};
    return readDebtors(desk).and_then([&](const Debtors& debtors) -> Result<> {
        return debtors.balances.isEmpty() ? Result<>() : desk.write([&](Index& index) {
            markObstacles(index, debtors);
            index.setFact(BalancesFact, mark);
        });
    });
}

} // namespace

Result<> syncEngineInstructions(Desk& desk) {
    // The runs come first, so a run that shows as finished has all of its cases.
    return desk.api().get("/recovery/instructions/runs").and_then([&](const Json& activity) {
        return readUnpaidDates(desk)
            .and_then([&](const QByteArray& cursor) {
                return followBalances(desk, cursor + ' ' + activity["ledger"].bytes());
            })
            .and_then([&] {
                return desk.write([&](Index& index) { storeActivity(index, JobActivity::fromJson(activity)); });
            });
    });
}

Result<Debtors> readDebtors(Desk& desk) {
    return desk.api().get("/recovery/instructions/balances").transform([](const Json& answer) {
        Debtors debtors;
        for (const Json& each : answer["balances"].children())
            debtors.balances.insert(each.name().toLongLong(), amountIn(each).value_or(Amount()));
        for (const Json& each : answer["inactive"].children())
            debtors.inactive << each.integer().value_or(0);
        return debtors;
    });
}

} // namespace redrive::desk
