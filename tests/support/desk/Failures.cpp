#include "tests/support/desk/Failures.h"

#include "core/domain/JsonWriter.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

namespace {

Reply transact(const FailingBank& bank, qint64 account, const char* command, const QString& amount, const QString& key,
               QDate date) {
    return bank.send("POST", QString("/savingsaccounts/%1/transactions?command=%2").arg(account).arg(command),
                     transactionBody(date.isValid() ? date : bank.businessDate(), amount), key, "maker");
}

} // namespace

Reply FailingBank::createClient(int number) const {
    return send("POST", "/clients", clientBody(tomorrow, QString("EXT-%1").arg(number)), QString("k-%1").arg(number),
                "maker");
}

void FailingBank::failClients(int count, int first) const {
    for (int number = first; number < first + count; ++number) {
        if (const Reply reply = createClient(number); reply.code() != LateDateCode)
            must<void>(fail(ErrorCode::Refused, "The client did not fail by its date: " + reply.body));
    }
}

Reply FailingBank::withdraw(qint64 account, const QString& amount, const QString& key, QDate date) const {
    return transact(*this, account, "withdrawal", amount, key, date);
}

Reply FailingBank::deposit(qint64 account, const QString& amount, const QString& key, QDate date) const {
    return transact(*this, account, "deposit", amount, key, date);
}

void FailingBank::listCode(const QString& code) const {
    const QString path = "/configurations/name/idempotency-recoverable-error-codes";
    call("PUT", path,
         JsonObject().add("stringValue", QString(call("GET", path)["stringValue"].text() + ',' + code)).text());
}

} // namespace redrive::test
