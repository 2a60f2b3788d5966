#include "core/desk/instructions/Forecast.h"

#include "core/desk/Desk.h"
#include "core/desk/approvals/Funds.h"
#include "core/desk/controls/ControlChange.h"
#include "core/desk/instructions/UnpaidDate.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

constexpr int FineractPage = 1000;

QString instructionsText(qint64 count) {
    return countText(count, Text::tr("instruction"), Text::tr("instructions"));
}

Result<> readDueOnEngine(client::Api& api, Forecast& forecast, QDate businessDate) {
    qint64 behind = 0;
    for (std::optional<qint64> after = 0; after;) {
        const Result<Json> page =
            api.get(QString("/recovery/instructions/due?date=%1&after=%2").arg(isoText(forecast.date)).arg(*after));
        if (!page)
            return fail(page.error());
        for (const Json& item : (*page)["items"].children())
            forecast.payments.push_back({item["id"].integer().value_or(0), item["name"].text(), item["customer"].text(),
                                         Priority(item["priority"].integer().value_or(0)),
                                         item["accountId"].integer().value_or(0), item["currency"].text(),
                                         amountIn(item["amount"]).value_or(Amount()), amountIn(item["balance"])});
        behind += (*page)["behind"].integer().value_or(0);
        after = (*page)["more"].boolean() == true ? (*page)["after"].integer() : std::nullopt;
    }
    if (behind > 0)
        forecast.remarks
            << (forecast.date > businessDate
                    ? Text::tr("The job has not yet run for the earlier due dates of %1. Those that pass without a run "
                               "become cases.")
                    : Text::tr(
                          "The earlier due dates of %1 passed without a run. They become cases, and are not paid."))
                   .arg(instructionsText(behind));
    return {};
}

/// Hands over Fineract's pages until `take` has had enough.
Result<> readPages(client::Api& api, const QString& path, const std::function<bool(const std::vector<Json>&)>& take) {
    for (qint64 offset = 0;; offset += FineractPage) {
        const Result<Json> page = api.get(path + QString("&limit=%1&offset=%2").arg(FineractPage).arg(offset));
        if (!page)
            return fail(page.error());
        const std::vector<Json> items = (*page)["pageItems"].children();
        if (!take(items) || items.size() < FineractPage)
            return {};
    }
}

/// The dates of the job's latest transfers, newest first, by the instruction's name. Only they show the last-run date.
using PaidDates = QHash<QString, QList<QDate>>;

Result<PaidDates> readPaidDates(client::Api& api, QDate since) {
    PaidDates dates;
    const auto take = [&](const std::vector<Json>& transfers) {
        bool recent = false;
        for (const Json& transfer : transfers) {
            const QString description = transfer["transferDescription"].text();
            const QDate date = dateFromAnswer(transfer["transferDate"]);
            recent |= date >= since;
            if (const qsizetype mark = description.lastIndexOf(" Standing instruction tra"); mark > 0)
                dates[description.left(mark)] << date;
        }
        return recent;
    };
    return readPages(api, "/accounttransfers?orderBy=att.id&sortOrder=DESC", take).transform([&] { return dates; });
}

Result<> readDueOnFineract(client::Api& api, Forecast& forecast) {
    const Result<PaidDates> paid = readPaidDates(api, forecast.date);
    if (!paid)
        return fail(paid.error());
    int byDues = 0;
    int twice = 0;
    bool endsHidden = false;
    QSet<qint64> accounts;
    const auto take = [&](const std::vector<Json>& items) {
        for (const Json& item : items) {
            const Instruction each = Instruction::fromJson(item);
            const QList<QDate> dates = paid->value(each.name);
            if (each.status != InstructionStatus::Active || dates.value(0) == forecast.date)
                continue;
            byDues += each.recurrence ? 0 : 1;
            if (!each.recurrence || !each.amount || !isDueOnFineract(*each.recurrence, forecast.date))
                continue;
            twice += dates.contains(forecast.date) ? 1 : 0;
            endsHidden |= !each.priority;
            accounts << each.from;
            forecast.payments.push_back({each.id,
                                         each.name,
                                         each.customer,
                                         each.priority.value_or(Priority::Medium),
                                         each.from,
                                         {},
                                         *each.amount});
        }
        return true;
    };
    const auto funds = readPages(api, "/standinginstructions?orderBy=atsi.id", take).and_then([&] {
        return readFunds(api, accounts.values());
    });
    if (!funds)
        return fail(funds.error());
    for (DuePayment& payment : forecast.payments) {
        payment.currency = funds->value(payment.account).currency;
        payment.balance = funds->value(payment.account).spendable;
    }
    if (twice > 0)
        forecast.danger = Text::tr("Fineract would pay %1 a second time for %2: it remembers only the last date that "
                                   "it paid, and the business date has moved back.")
                              .arg(instructionsText(twice), dateText(forecast.date));
    if (byDues > 0)
        forecast.remarks << Text::tr("Left out: %1 that follow a loan's dues. A run may pay them too.")
                                .arg(instructionsText(byDues));
    if (endsHidden)
        forecast.remarks << Text::tr(
            "This Fineract does not tell an instruction's priority or end date, so some of these may have ended.");
    return {};
}

void findShortfalls(Forecast& forecast) {
    std::vector<DuePayment>& payments = forecast.payments;
    std::ranges::sort(payments, {},
                      [](const DuePayment& each) { return std::tuple(each.account, each.priority, each.instruction); });
    for (auto first = payments.begin(); first != payments.end();) {
        const auto end =
            std::find_if(first, payments.end(), [&](const DuePayment& each) { return each.account != first->account; });
        Amount spent;
        Amount needed;
        for (DuePayment& payment : std::span(first, end)) {
            needed += payment.amount;
            payment.isShort = payment.balance && *payment.balance < spent + payment.amount;
            spent += payment.isShort ? Amount() : payment.amount;
            forecast.shortPayments += payment.isShort ? 1 : 0;
            (payment.isShort ? forecast.shortAmounts : forecast.coveredAmounts)[payment.currency] += payment.amount;
        }
        if (spent < needed)
            forecast.shortAccounts.push_back(
                {first->account, first->customer, first->currency, *first->balance, needed});
        first = end;
    }
    std::ranges::stable_partition(payments, &DuePayment::isShort);
}

} // namespace

QString Forecast::summary() const {
    if (payments.empty())
        return Text::tr("Nothing is left to pay on %1.").arg(dateText(date));
    QStringList parts;
    if (covered() > 0)
        parts << Text::tr("%1 covered (%2)").arg(countText(covered()), moneyText(coveredAmounts));
    if (shortPayments > 0)
        parts << Text::tr("%1 short (%2)").arg(countText(shortPayments), moneyText(shortAmounts));
    return Text::tr("Due on %1: %2.").arg(dateText(date), parts.join(", "));
}

Result<Forecast> forecastInstructions(Desk& desk, QDate date) {
    const Result<client::Server> server = serverOf(desk);
    if (!server)
        return fail(server.error());
    const QDate businessDate = server->settings.businessDate;
    Forecast forecast{.date = date.isValid() ? date : businessDate.addDays(1)};
    const bool onEngine = server->account.kind == client::ServerKind::Engine;
    return (onEngine ? readDueOnEngine(desk.api(), forecast, businessDate) : readDueOnFineract(desk.api(), forecast))
        .transform([&] {
            findShortfalls(forecast);
            if (!onEngine && forecast.shortPayments > 0)
                forecast.remarks.prepend(
                    Text::tr("Unless this Fineract has the partitioned job, one instruction that is short fails the "
                             "whole run, and nothing is paid. Fund or disable those first."));
            return std::move(forecast);
        });
}

bool isDueOnFineract(const Recurrence& rule, QDate date) {
    if (rule.unit < Recurrence::Unit::Months)
        return rule.fallsOn(date);
    Recurrence anchored = rule;
    anchored.day = rule.firstFrom(rule.from).day();
    return date.day() == anchored.day && anchored.fallsOn(date);
}

} // namespace redrive::desk
