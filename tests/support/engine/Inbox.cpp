#include "tests/support/engine/Inbox.h"

#include "core/domain/PrivateFiles.h"
#include "core/engine/flows/Transaction.h"
#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {
namespace {

constexpr int InboxPatienceMs = 60'000;

TestEngineOptions inboxOptions(bool postgres, const QByteArray& configuration, QMap<QString, QByteArray> files) {
    files.insert("redrive.toml", configuration);
    // It runs on from the morning of that day, since retries wait for it.
    const Duration ahead =
        instantOf(QDateTime({2027, 3, 2}, {8, 0}, QTimeZone::utc()).toMSecsSinceEpoch()) - systemNow();
    return {.postgres = postgres, .clock = [ahead] { return systemNow() + ahead; }, .files = std::move(files)};
}

void needInTime(const std::function<bool()>& holds, const std::function<QString()>& state) {
    if (!QTest::qWaitFor(holds, InboxPatienceMs))
        must(Result<>(fail(ErrorCode::Unavailable, "Still waiting, with " + state())));
}

} // namespace

QByteArray depositsConfiguration(const QByteArray& settings, const QByteArray& flowSettings) {
    return "[[flow]]\nname = 'deposits'\n" + flowSettings + R"(
[[flow.step]]
name = "deposit"
ledger = "DEPOSIT_SAVINGSACCOUNT"
target = "{account}"
body = '{"transactionDate": {date}, "transactionAmount": {amount}, "paymentTypeId": 1, "dateFormat": "yyyy-MM-dd", "locale": "en"}'
[flow.inbox]
name = "partner"
folder = "inbox"
poll = 0.02
settle = 0
currency = "USD"
columns = { account = "integer", amount = "decimal", date = "date", memo = "text" }
)" + settings;
}

InboxEngine::InboxEngine(bool postgres, const QByteArray& settings, const QByteArray& flowSettings,
                         QMap<QString, QByteArray> files)
    : TestEngine(inboxOptions(postgres, depositsConfiguration(settings, flowSettings), std::move(files))) {
    setBusinessDate({2027, 1, 1});
    openAccount();
    setBusinessDate({2027, 3, 2});
}

Json InboxEngine::deliver(const QByteArray& content, const QString& name) const {
    const QString newest = "/recovery/intake/files?limit=1";
    const auto before = call("GET", newest)["totalFilteredRecords"].integer();
    must(writePrivateFile(dataFolder() + "/delivery", content));
    QFile::rename(dataFolder() + "/delivery", dataFolder() + "/inbox/" + name);
    const Json page = await(newest, [&](const Json& files) {
        return files["totalFilteredRecords"].integer() > before &&
               QFile::exists(archived(files["pageItems"].children().at(0)));
    });
    return call("GET", "/recovery/intake/files/" + page["pageItems"].children().at(0)["id"].text());
}

Json InboxEngine::await(const QString& path, const std::function<bool(const Json&)>& holds) const {
    Json answer;
    needInTime([&] { return holds(answer = call("GET", path)); }, [&] { return QString::fromUtf8(answer.raw()); });
    return answer;
}

QString InboxEngine::settledBalance() const {
    const auto store = database();
    needInTime(
        [&] {
            return !store->integer("SELECT 1 FROM flow_transactions WHERE due_at IS NOT NULL OR phase = ?",
                                   engine::flows::Phase::Calling);
        },
        [] { return "transactions under way"; });
    return balance(1).text();
}

void InboxEngine::restartWith(const QByteArray& settings) {
    stop();
    writeFile("redrive.toml", depositsConfiguration(settings));
    start();
}

Reply InboxEngine::resubmit(int id, const QByteArray& cells, const QString& key, const QString& query) const {
    return send("POST", QString("/recovery/rejections/%1/resubmission").arg(id) + query, cells, key, "operator");
}

QString InboxEngine::archived(const Json& file) const {
    return dataFolder() + "/inbox/archive/" + file["archivedAs"].text();
}

} // namespace redrive::test
