#include "core/engine/sample/Remittances.h"

#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/flows/Passage.h"

namespace redrive::engine::sample {

namespace {

constexpr int Remittances = 46;

struct Holder {
    qint64 account = 0;
    QString name;
    Amount balance;
};

/// The dollar accounts, the emptiest first.
std::vector<Holder> holdersIn(sql::Database& database) {
    std::vector<Holder> holders;
    for (sql::Rows rows = database.select("SELECT a.id, c.display_name, a.balance FROM savings_accounts a JOIN clients "
                                          "c ON c.id = a.client_id WHERE a.product_id = 1 AND a.activated_on IS NOT "
                                          "NULL ORDER BY a.id LIMIT 500");
         rows.next();)
        holders.push_back({rows.integer(), rows.text(), rows.amount()});
    std::ranges::stable_sort(holders, {}, &Holder::balance);
    return holders;
}

void topUp(WriteScope& scope, qint64 account, Amount amount) {
    JsonObject body;
    body.add("transactionAmount", RawJson{amount.text().toLatin1()})
        .add("transactionDate", isoText(scope.businessDate()));
    body.add("paymentTypeId", 1).add("dateFormat", "yyyy-MM-dd").add("locale", "en");
    (void)process(scope, Command::make(commandType(u"DEPOSIT", u"SAVINGSACCOUNT"), account, body.text(),
                                       findUser(scope.database(), SystemName).value())
                             .value());
}

} // namespace

qint64 remittanceCommands(qint64 sampleCommands) {
    // Each pays and then fails to settle, and one more tops up the float.
    return sampleCommands >= 1000 ? 2 * Remittances + 1 : 0;
}

void parkRemittances(sql::Database& database, const Configuration& configuration, Instant now) {
    using namespace std::chrono_literals;
    Instant time = now - 5h;
    sql::Transaction transaction(database);
    WriteScope scope(database, [&time] { return time; });
    scope.begin();
    flows::TransactionStore store(scope);
    const std::vector<Holder> holders = holdersIn(database);
    const Holder& partner = holders.at(0);
    const Amount fee = *Amount::parse("1.50");
    Amount owed;
    for (int number = 0; number < Remittances; ++number) {
        const Holder& customer = holders.at(1 + size_t(number) * 37 % (holders.size() - 1));
        const Amount amount = partner.balance + *Amount::parse(QByteArray::number(40 + number * 131 % 93 * 5));
        JsonObject payload;
        payload.add("reference", QString("RMT-%1").arg(70'412 + number * 3)).add("account", customer.account);
        payload.add("customer", customer.name).add("amount", RawJson{amount.text().toLatin1()}).add("currency", "USD");
        payload.add("fee", RawJson{fee.text().toLatin1()}).add("float", partner.account);
        const flows::Input input{.payload = payload.text(), .maker = SystemName};
        const qint64 id = store.start(*configuration.flow("remittances"), {&input, 1});
        flows::Passage(scope, store, configuration).collect(store.find(id).value());
        owed += amount + fee;
        time += 3min + number * 7919ms % 5min;
    }
    store.flush();
    time = now - 5min;
    topUp(scope, partner.account, owed);
    transaction.commit();
}

} // namespace redrive::engine::sample
