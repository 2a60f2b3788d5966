#include "core/engine/sample/Payouts.h"

#include "core/engine/flows/Passage.h"
#include "core/engine/replies/Matching.h"

namespace redrive::engine::sample {

namespace {

constexpr int Payouts = 14;

/// Nothing if the provider stays silent.
std::optional<replies::Reply> providersReply(int number, const QString& correlationId, const QString& reference) {
    JsonObject completed;
    completed.add("status", "COMPLETED").add("reference", reference).add("message", "Paid to the wallet");
    replies::Reply reply{correlationId, completed.text(), "wallet-provider"};
    if (number % 5 == 1)
        return {};
    if (number % 7 == 2)
        reply.correlationId = QString("WP-%1").arg(880'215 + number * 37);
    else if (number == 4)
        reply.body = "Cannot update the wallet: it was changed meanwhile (optimistic locking)";
    else if (number == 8)
        reply.body = "The wallet has reached its daily limit";
    return reply;
}

} // namespace

void awaitPayouts(sql::Database& database, const Configuration& configuration, Instant now) {
    using namespace std::chrono_literals;
    Instant time = now - 3h;
    sql::Transaction transaction(database);
    WriteScope scope(database, [&time] { return time; });
    scope.begin();
    QStringList customers;
    for (sql::Rows rows = database.select("SELECT display_name FROM clients ORDER BY id LIMIT ?", Payouts);
         rows.next();)
        customers << rows.text();
    flows::TransactionStore store(scope);
    const auto carry = [&](qint64 id) { flows::Passage(scope, store, configuration).collect(store.find(id).value()); };
    for (int number = 0; number < Payouts; ++number) {
        const QString reference = QString("OUT-%1").arg(51'208 + number * 4);
        JsonObject payload;
        payload.add("reference", reference).add("customer", customers.value(number));
        payload.add("amount", 25 + number * 53 % 19 * 15).add("currency", "USD");
        const flows::Input input{.payload = payload.text(), .maker = "system"};
        const qint64 id = store.start(*configuration.flow("payouts"), {&input, 1});
        carry(id);
        time += 4s;
        const std::optional<replies::Reply> reply = providersReply(number, store.find(id).value().key(), reference);
        if (!reply || receive(scope, store, *reply) != replies::Reception::Matched)
            time = store.find(id).value().dueAt.value();
        carry(id);
        time += 9min + number * 7919ms;
    }
    store.flush();
    transaction.commit();
}

} // namespace redrive::engine::sample
