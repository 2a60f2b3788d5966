#include "tests/support/engine/TestEngine.h"

#include "core/domain/PrivateFiles.h"
#include "core/engine/access/Users.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/server/Server.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

void makeTestStore(const QString& dataFolder, const QUrl& database, Instant now) {
    using engine::Role;
    const auto store = must(engine::openStore({dataFolder, database}, now));
    const QString hash = must(engine::hashPassword("secret", engine::HashCost::Minimal));
    sql::Transaction transaction(*store);
    engine::setFirstPassword(*store, engine::AdminName, hash);
    for (const auto& [name, role] : {std::pair{"operator", Role::Operator},
                                     {"operator2", Role::Operator},
                                     {"maker", Role::Maker},
                                     {"viewer", Role::Viewer}})
        must(engine::addUser(*store, name, role, hash));
    transaction.commit();
}

void addFundedAccount(sql::Database& database, QDate opened, qint64 balance) {
    database.run("INSERT INTO savings_accounts (client_id, product_id, submitted_on, approved_on, activated_on, "
                 "balance) VALUES (1, 1, ?, ?, ?, ?)",
                 opened, opened, opened, QString("%1.00").arg(balance));
}

Json mustSucceed(const Caller& caller, const QByteArray& method, const QString& path, const QByteArray& body) {
    const Reply reply = caller.send(method, path, body);
    if (reply.status / 100 != 2)
        must<void>(fail(ErrorCode::Refused,
                        QString("%1 %2 gave %3: %4").arg(method, path, QString::number(reply.status), reply.body)));
    return reply.json();
}

TestEngine::TestEngine(TestEngineOptions options)
    : m_options(std::move(options)), m_databaseUrl(m_options.postgres ? newPostgresDatabase() : QUrl{}) {
    makeTestStore(dataFolder(), m_databaseUrl, m_options.clock());
    for (const auto& [name, content] : m_options.files.asKeyValueRange())
        writeFile(name, content);
    start();
}

TestEngine::~TestEngine() = default;

void TestEngine::stop() {
    m_server.reset();
}

void TestEngine::start() {
    const QString file = engine::usualConfigurationFile(dataFolder());
    engine::Configuration configuration =
        QFile::exists(file) ? must(engine::readConfiguration(file)) : engine::Configuration{};
    m_server = must(
        server::Server::start(must(engine::Engine::open({dataFolder()}, m_options.clock, std::move(configuration))),
                              {.port = quint16(m_baseUrl.port(0))}, m_options.limits));
    if (m_baseUrl.isEmpty())
        m_baseUrl = m_server->baseUrl();
}

void TestEngine::writeFile(const QString& name, const QByteArray& content) const {
    must(writePrivateFile(m_folder.filePath(name), content));
}

engine::Engine& TestEngine::engine() const {
    return m_server->engine();
}

Reply TestEngine::send(const QByteArray& method, const QString& path, const QByteArray& body, const QString& key,
                       const QString& user) const {
    return Caller{m_baseUrl, user}.send(method, path, body, key);
}

Json TestEngine::call(const QByteArray& method, const QString& path, const QByteArray& body) const {
    return mustSucceed({m_baseUrl}, method, path, body);
}

QDate TestEngine::businessDate() const {
    return dateFromAnswer(call("GET", "/businessdate/BUSINESS_DATE")["date"]);
}

void TestEngine::setBusinessDate(QDate date) const {
    call("POST", "/businessdate", engine::businessDateRequest(engine::BusinessDateType, date));
}

void TestEngine::requireChecker(const QString& permission) const {
    call("PUT", "/configurations/name/maker-checker", R"({"enabled":true})");
    call("PUT", "/permissions", JsonObject().add("permissions", JsonObject().add(permission.toUtf8(), true)).text());
}

qint64 TestEngine::clientCount() const {
    return call("GET", "/clients?limit=1")["totalFilteredRecords"].integer().value();
}

qint64 TestEngine::openAccount(Amount deposit) const {
    const QDate date = businessDate();
    const QString client = call("POST", "/clients", clientBody(date))["clientId"].text();
    const QString application = R"("clientId":%1,"productId":1,"submittedOnDate":"%2")";
    const Json id = call("POST", "/savingsaccounts", datedBody(application.arg(client, isoText(date))))["savingsId"];
    const QString path = "/savingsaccounts/" + id.text();
    call("POST", path + "?command=approve", datedBody(QString(R"("approvedOnDate":"%1")").arg(isoText(date))));
    call("POST", path + "?command=activate", datedBody(QString(R"("activatedOnDate":"%1")").arg(isoText(date))));
    if (deposit > Amount{})
        call("POST", path + "/transactions?command=deposit", transactionBody(date, deposit.text()));
    return id.integer().value();
}

qint64 TestEngine::openAccount(qint64 deposit) const {
    return openAccount(QByteArray::number(deposit).constData());
}

qint64 TestEngine::openAccount(const char* deposit) const {
    return openAccount(must(Amount::parse(deposit)));
}

Amount TestEngine::balance(qint64 accountId) const {
    const Json account = call("GET", "/savingsaccounts/" + QString::number(accountId));
    return must(Amount::parse(account["summary"]["accountBalance"].raw()));
}

std::unique_ptr<sql::Database> TestEngine::database() const {
    return must(engine::connectToStore({dataFolder()}));
}

QByteArray datedBody(const QString& members) {
    return '{' + members.toUtf8() + R"(,"dateFormat":"yyyy-MM-dd","locale":"en"})";
}

QByteArray clientBody(QDate activation, const QString& externalId) {
    return JsonObject()
        .add("officeId", 1)
        .add("legalFormId", 1)
        .add("firstname", "Ada")
        .add("lastname", "Obi")
        .addPresent("externalId", externalId)
        .add("active", true)
        .add("activationDate", isoText(activation))
        .add("dateFormat", "yyyy-MM-dd")
        .add("locale", "en")
        .text();
}

QByteArray transactionBody(QDate date, const QString& amount) {
    return datedBody(
        QString(R"("transactionDate":"%1","transactionAmount":%2,"paymentTypeId":1)").arg(isoText(date), amount));
}

} // namespace redrive::test
