#include "tests/contract/Bank.h"

#include "core/client/connections/Certificate.h"
#include "core/client/feeds/ReportLog.h"
#include "core/domain/JsonWriter.h"
#include "tests/support/core/Suite.h"

#include <QUuid>

namespace redrive::test {

using client::FeedKind;

namespace {

constexpr auto FineractPassword = "Xy7!kQ2#mZ9$wT";
constexpr auto LoanTerms = R"("principal":1000,"numberOfRepayments":4,"repaymentEvery":1,"repaymentFrequencyType":2,
    "interestRatePerPeriod":0,"amortizationType":1,"interestType":0,"interestCalculationPeriodType":1,
    "transactionProcessingStrategyCode":"mifos-standard-strategy",)";

QString fineractUrl() {
    return qEnvironmentVariable("REDRIVE_FINERACT_URL");
}

qint64 idIn(const Json& answer) {
    return answer["resourceId"].integer().value_or(0);
}

} // namespace

QList<FeedKind> Bank::feeds() {
    if (fineractUrl().isEmpty())
        return {FeedKind::Engine};
    return qEnvironmentVariableIsEmpty("REDRIVE_FINERACT_SQL")
               ? QList{FeedKind::Report, FeedKind::Audits}
               : QList{FeedKind::Sql, FeedKind::Report, FeedKind::Audits};
}

Bank::Bank() {
    if (fineractUrl().isEmpty()) {
        m_engine = std::make_unique<TestEngine>();
        m_connection.url = m_engine->baseUrl();
        return;
    }
    m_connection.url = client::baseUrlFrom(fineractUrl());
    if (m_connection.url.scheme() == "https" && client::isLoopback(m_connection.url))
        m_connection.pinnedKey = must(client::fetchCertificate(m_connection.url)).key;
    m_suffix = QUuid::createUuid().toString(QUuid::Id128).left(4);
    prepareFineract();
}

Bank::~Bank() = default;

void Bank::prepareFineract() {
    call("PUT", "/configurations/name/maker-checker", R"({"enabled":false})");
    call("PUT", "/configurations/name/enable-business-date", R"({"enabled":true})");
    if (call("GET", "/businessdate").children().empty())
        call("POST", "/businessdate", datedBody(R"("type":"BUSINESS_DATE","date":"2026-01-01")"));
    must(client::installReport(*must(client::Api::make(connectionOf("admin"), secretsOf("admin")))));

    const QString product = QString(R"("name":"Contract %1","shortName":"%1","description":"-","currencyCode":"USD",
        "digitsAfterDecimal":2,"inMultiplesOf":0,"accountingRule":1,"locale":"en",)")
                                .arg(m_suffix);
    m_savingsProduct = idIn(call("POST", "/savingsproducts",
                                 QString('{' + product + R"("nominalAnnualInterestRate":0,
        "interestCompoundingPeriodType":1,"interestPostingPeriodType":4,"interestCalculationType":1,
        "interestCalculationDaysInYearType":365})")
                                     .toUtf8()));
    m_loanProduct = idIn(call("POST", "/loanproducts",
                              QString('{' + product + LoanTerms + R"("daysInMonthType":1,
        "interestRateFrequencyType":2,"daysInYearType":1,"isInterestRecalculationEnabled":false})")
                                  .toUtf8()));

    const QStringList making{"CREATE_CLIENT",          "ACTIVATE_CLIENT",
                             "DEPOSIT_SAVINGSACCOUNT", "WITHDRAWAL_SAVINGSACCOUNT",
                             "CREATE_ACCOUNTTRANSFER", "REPAYMENT_LOAN"};
    const QStringList operating = making + QStringList{"READ_AUDIT",
                                                       "READ_CONFIGURATION",
                                                       "READ_BUSINESS_DATE",
                                                       "UPDATE_BUSINESS_DATE",
                                                       "READ_PERMISSION",
                                                       "READ_SAVINGSACCOUNT",
                                                       "READ_LOAN",
                                                       "READ_SCHEDULER",
                                                       "WITHDRAWAL_SAVINGSACCOUNT_CHECKER"};
    addUser("maker", making);
    for (const QString name : {"operator", "operator2"}) {
        addUser(name, operating + QStringList{QString("READ_") + client::ReportName});
        addUser(name + "audits", operating);
    }
}

void Bank::addUser(const QString& name, const QStringList& permissions) {
    const QString user = name + m_suffix;
    const qint64 role = idIn(call("POST", "/roles", JsonObject().add("name", user).add("description", "-").text()));
    JsonObject granted;
    for (const QString& permission : permissions)
        granted.add(permission.toUtf8(), true);
    call("PUT", QString("/roles/%1/permissions").arg(role), JsonObject().add("permissions", granted).text());
    call("POST", "/users",
         JsonObject()
             .add("username", user)
             .add("firstname", name)
             .add("lastname", "Contract")
             .add("email", user + "@localhost")
             .add("officeId", 1)
             .add("roles", JsonArray().add(role))
             .add("sendPasswordToEmail", false)
             .add("password", FineractPassword)
             .add("repeatPassword", FineractPassword)
             .text());
}

client::Connection Bank::connectionOf(const QString& user) const {
    client::Connection connection = m_connection;
    connection.user =
        isFineract() && user == "admin" ? qEnvironmentVariable("REDRIVE_FINERACT_USER", "mifos") : user + m_suffix;
    return connection;
}

client::Secrets Bank::secretsOf(const QString& user) const {
    if (!isFineract())
        return {"secret"};
    return {user == "admin" ? qEnvironmentVariable("REDRIVE_FINERACT_PASSWORD", "password") : FineractPassword};
}

client::Answer Bank::send(const QString& user, const client::Request& request) const {
    return must(client::Api::make(connectionOf(user), secretsOf(user)))->send(request);
}

Json Bank::call(const QByteArray& method, const QString& path, const QByteArray& body) const {
    const client::Answer answer = send("admin", {method, path, body});
    if (!answer.isOk())
        must<void>(fail(ErrorCode::Refused, path + ": " + answer.error().message));
    return Json::parseOrMissing(answer.body);
}

std::unique_ptr<TestDesk> Bank::desk(const QString& user, FeedKind feed) const {
    client::Connection connection = connectionOf(feed == FeedKind::Audits ? user + "audits" : user);
    connection.sqlUrl = feed == FeedKind::Sql ? qEnvironmentVariable("REDRIVE_FINERACT_SQL") : QString();
    // The sign-in would correct a clock that was ahead from the start.
    const auto signedIn = std::make_shared<std::atomic<bool>>(false);
    const Clock clock = [signedIn] { return systemNow() + std::chrono::minutes(*signedIn ? 2 : 0); };
    auto desk = std::make_unique<TestDesk>(
        connection.url,
        TestDeskOptions{.user = connection.user, .clock = clock, .connection = connection, .secrets = secretsOf(user)});
    *signedIn = isFineract();
    return desk;
}

QDate Bank::businessDate() const {
    return dateFromAnswer(call("GET", "/businessdate/BUSINESS_DATE")["date"]);
}

void Bank::requireChecker(const QString& permission, bool required) const {
    call("PUT", "/permissions",
         JsonObject().add("permissions", JsonObject().add(permission.toUtf8(), required)).text());
    call("PUT", "/configurations/name/maker-checker", JsonObject().add("enabled", required).text());
}

qint64 Bank::newestCommand() const {
    const std::vector<Json> newest = call("GET", "/audits?paged=true&limit=1")["pageItems"].children();
    return newest.empty() ? 0 : newest.front()["id"].integer().value_or(0);
}

Bank::Account Bank::openAccount(const QString& deposit) const {
    const QDate today = businessDate();
    const auto on = [&](const char* field) { return QString(R"("%1":"%2")").arg(field, isoText(today)); };
    const qint64 client = idIn(call("POST", "/clients", clientBody(today)));
    const qint64 id =
        idIn(call("POST", "/savingsaccounts",
                  datedBody(QString(R"("clientId":%1,"productId":%2,)").arg(client).arg(m_savingsProduct) +
                            on("submittedOnDate"))));
    const QString path = QString("/savingsaccounts/%1").arg(id);
    call("POST", path + "?command=approve", datedBody(on("approvedOnDate")));
    call("POST", path + "?command=activate", datedBody(on("activatedOnDate")));
    call("POST", path + "/transactions?command=deposit", transactionBody(today, deposit));
    return {client, id};
}

QString Bank::balance(Account account) const {
    return must(Amount::parse(
                    call("GET", QString("/savingsaccounts/%1").arg(account.id))["summary"]["accountBalance"].utf8()))
        .text();
}

qint64 Bank::disburseLoan(qint64 client) const {
    const QString today = isoText(businessDate());
    const qint64 id = idIn(call("POST", "/loans",
                                datedBody(LoanTerms + QString(R"("clientId":%1,"productId":%2,
        "loanTermFrequency":4,"loanTermFrequencyType":2,"loanType":"individual","expectedDisbursementDate":"%3",
        "submittedOnDate":"%3")")
                                                          .arg(client)
                                                          .arg(m_loanProduct)
                                                          .arg(today))));
    call("POST", QString("/loans/%1?command=approve").arg(id),
         datedBody(QString(R"("approvedOnDate":"%1")").arg(today)));
    call("POST", QString("/loans/%1?command=disburse").arg(id),
         datedBody(QString(R"("actualDisbursementDate":"%1")").arg(today)));
    return id;
}

} // namespace redrive::test
