#include "tests/engine/Log.h"

namespace redrive::test {

class LedgerTest : public QObject {
    Q_OBJECT

    /// Each test account has the id of its client.
    static QByteArray transferBody(int from, int to, const QString& amount, QDate date = Today) {
        return datedBody(QString(R"("fromOfficeId":1,"fromClientId":%1,"fromAccountType":2,"fromAccountId":%1,)"
                                 R"("toOfficeId":1,"toClientId":%2,"toAccountType":2,"toAccountId":%2,)"
                                 R"("transferDate":"%3","transferAmount":%4,"transferDescription":"Rent")")
                             .arg(QString::number(from), QString::number(to), isoText(date), amount));
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void moneyMovesExactly() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount("1234567890123.123456");
        engine.openAccount();
        engine.call("POST", accountPath(1, "withdrawal"), transactionBody(Today, "0.000006"));
        engine.call("POST", "/accounttransfers", transferBody(1, 2, R"("1,000.10")"));
        QCOMPARE(engine.balance(1).text(), "1234567889123.02345");
        const Json account = engine.call("GET", "/savingsaccounts/2?associations=transactions");
        QCOMPARE(account["currency"]["code"].text(), "USD");
        QCOMPARE(account["transactions"].children().at(0)["runningBalance"].text(), "1000.10");
        QCOMPARE(engine.call("GET", "/accounttransfers/1")["toAccount"]["accountNo"].text(), "000000002");
    }

    void anAccountsTransactionsAreFoundInEveryVolume() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(1);
        for (const int id : {65'535, 65'536, 200'000})
            engine.database()->run(
                "INSERT INTO savings_transactions (id, account_id, type, date, amount, running_balance) "
                "VALUES (?, ?, 1, ?, '1.00', '1.00')",
                id, id == 65'535 ? 2 : 1, Today);
        QStringList ids;
        for (const Json& each :
             engine.call("GET", "/savingsaccounts/1?associations=transactions")["transactions"].children())
            ids << each["id"].text();
        QCOMPARE(ids, QStringList({"200000", "65536", "1"}));
    }

    void refusesWithFineractsCodesAndChangesNothing() {
        const TestEngine engine = engineOnThisStore();
        engine.openAccount(100);
        engine.openAccount("9999999999999");
        engine.call("POST", "/clients", clientBody(Today, "EXT-1"));
        const QByteArray application = R"("clientId":3,"productId":1,"externalId":"S","submittedOnDate":"2027-03-02")";
        engine.call("POST", "/savingsaccounts", datedBody(application));
        const QByteArray group = R"("officeId":1,"name":"North","externalId":"G","active":false)";
        engine.call("POST", "/groups", datedBody(group));

        const auto changed = [](QByteArray body, const char* from, const char* to) { return body.replace(from, to); };
        const QByteArray client = clientBody(Today);
        const QString posting = "error.msg.savingsaccount.transaction.";
        struct Case {
            QString path;
            QByteArray body;
            int status;
            QString code;
            QString field;
        };
        const std::vector<Case> cases{
            {"/clients", clientBody(Today, "EXT-1"), 403, "error.msg.client.duplicate.externalId", "externalId"},
            {"/clients", changed(client, "2027-03-02", "2027-02-30"), 400, "validation.msg.invalid.dateFormat.format",
             "activationDate"},
            {"/clients", changed(client, "yyyy-MM-dd", ""), 400, "validation.msg.missing.dateFormat.parameter",
             "activationDate"},
            {"/clients", changed(client, "Obi", " "), 400, "validation.msg.client.lastname.cannot.be.blank",
             "lastname"},
            {"/clients", changed(client, "Obi", "O\\u0000"), 400, "validation.msg.client.lastname.is.not.text",
             "lastname"},
            {"/clients", changed(client, "lastname", "surname"), 400, "error.msg.parameter.unsupported", "surname"},
            {"/clients", changed(client, "Id\":1,\"l", "Id\":7,\"l"), 404, "error.msg.office.id.invalid", "officeId"},
            {"/groups", datedBody(group), 403, "error.msg.group.duplicate.externalId", "externalId"},
            {"/centers", datedBody(group), 403, "error.msg.center.duplicate.externalId", "externalId"},
            {"/groups", datedBody(changed(group, "G", "H")), 403, "error.msg.group.duplicate.name", "name"},
            {"/savingsaccounts", datedBody(application), 403, "error.msg.savingsaccount.duplicate.externalId",
             "externalId"},
            {"/savingsaccounts", datedBody(changed(application, ":3", ":9")), 404, "error.msg.client.id.invalid",
             "clientId"},
            {"/savingsaccounts/3?command=approve", datedBody(R"("approvedOnDate":"2027-03-03")"), 400,
             "validation.msg.savingsaccount.approval.approvedOnDate.cannot.be.a.future.date", "approvedOnDate"},
            {"/savingsaccounts/3?command=activate", datedBody(R"("activatedOnDate":"2027-03-02")"), 400,
             "validation.msg.savingsaccount.activate.not.in.approved.state", "id"},
            {accountPath(9, "deposit"), transactionBody(Today, "1"), 404, "error.msg.saving.account.id.invalid", "id"},
            {accountPath(3, "deposit"), transactionBody(Today, "1"), 400, posting + "account.is.not.active", "id"},
            {accountPath(1, "deposit"), transactionBody(Tomorrow, "1"), 400, posting + "in.the.future",
             "transactionDate"},
            {accountPath(1, "deposit"), transactionBody(Today.addDays(-1), "1"), 400,
             posting + "before.activation.date", "transactionDate"},
            {accountPath(1, "deposit"), transactionBody(Today, "-1"), 400,
             "validation.msg.savingsaccount.transaction.transactionAmount.not.greater.than.zero", "transactionAmount"},
            {accountPath(1, "deposit"), transactionBody(Today, "0.0000001"), 400,
             "validation.msg.invalid.decimal.format", "transactionAmount"},
            {accountPath(1, "withdrawal"), transactionBody(Today, "100.01"), 403,
             posting + "insufficient.account.balance", "transactionAmount"},
            {"/accounttransfers", transferBody(1, 2, "1", Tomorrow), 400, posting + "in.the.future", "transferDate"},
            {"/accounttransfers", transferBody(1, 1, "1"), 400,
             "validation.msg.accounttransfer.toAccountId.same.as.source", "toAccountId"},
            // These two fail after the money has left the first account.
            {"/accounttransfers", transferBody(1, 3, "1"), 400, posting + "account.is.not.active", "id"},
            {"/accounttransfers", transferBody(1, 2, "1"), 403, posting + "balance.too.large", "transferAmount"},
        };
        for (const Case& each : cases) {
            const Reply reply = engine.send("POST", each.path, each.body);
            QCOMPARE(reply.code(), each.code);
            QCOMPARE(reply.status, each.status);
            QCOMPARE(reply.json()["errors"].children().at(0)["parameterName"].text(), each.field);
        }
        QCOMPARE(engine.call("GET", "/audits?status=5").children().size(), cases.size());
        QCOMPARE(engine.balance(1).text(), "100.00");
        QCOMPARE(engine.clientCount(), 3);
    }

    void aLateDateIsNamedInTheArguments() {
        const TestEngine engine = engineOnThisStore();
        const QByteArray body =
            clientBody(Today).replace("2027-03-02", "03 March 2027").replace("yyyy-MM-dd", "dd MMMM yyyy");
        const Json problem = engine.send("POST", "/clients", body).json()["errors"].children().at(0);
        QCOMPARE(problem["parameterName"].text(), "activationDate");
        QCOMPARE(problem["args"].children().at(0)["value"].text(), "2027-03-03");
    }

    void listsPageAndFilter() {
        const TestEngine engine = engineOnThisStore();
        for (const char* id : {"a", "b", "O'Neil ?"})
            engine.call("POST", "/clients", clientBody(Today, id));
        engine.call("POST", "/centers", R"({"officeId":1,"name":"North","active":false})");
        const Json page = engine.call("GET", "/clients?offset=1&limit=1&sortOrder=desc");
        QCOMPARE(page["totalFilteredRecords"].integer(), 3);
        QCOMPARE(page["pageItems"].children().size(), 1);
        QCOMPARE(page["pageItems"].children().at(0)["externalId"].text(), "b");
        QCOMPARE(engine.call("GET", "/clients?externalId=O'Neil%20%3F")["totalFilteredRecords"].integer(), 1);
        QCOMPARE(engine.call("GET", "/clients/1")["displayName"].text(), "Ada Obi");
        QCOMPARE(engine.call("GET", "/centers").children().at(0)["status"]["value"].text(), "Pending");
        QCOMPARE(engine.call("GET", "/groups?paged=true")["totalFilteredRecords"].integer(), 0);
        QCOMPARE(engine.send("GET", "/groups/1").code(), "error.msg.group.id.invalid");
    }

    void auditsFilterAndKeepTheBody() {
        TestClock clock;
        const TestEngine engine = engineOnThisStore(clock);
        engine.openAccount(5);
        clock.advance(std::chrono::days(1));
        const QByteArray body = transactionBody(Today, "10.10");
        engine.send("POST", accountPath(1, "withdrawal"), body, {}, "maker");
        const auto count = [&](const QString& filter) {
            return engine.call("GET", "/audits?paged=true&limit=1&" + filter)["totalFilteredRecords"].integer();
        };
        QCOMPARE(count("processingResult=1"), 5);
        QCOMPARE(count("savingsAccountId=1&orderBy=maker"), 5);
        QCOMPARE(count("makerDateTimeTo=2027-03-02"), 5);
        QCOMPARE(count("makerDateTimeFrom=2027-03-03%2012:00:00"), 1);
        QCOMPARE(count("makerDateTimeFrom=2027-03-03%2012:00:01"), 0);
        QCOMPARE(count("loanId=1"), 0);
        const Json row = engine.call("GET", "/audits/6");
        QCOMPARE(row["commandAsJson"].bytes(), body);
        QCOMPARE(row["url"].text(), "/savingsaccounts/1/transactions");
        QCOMPARE(row["clientName"].text(), "Ada Obi");
        for (const char* bad : {"orderBy=body", "limit=x", "makerDateTimeFrom=soon"})
            QCOMPARE(engine.send("GET", QString("/audits?") + bad).code(),
                     "error.msg.query.parameter.value.unsupported");
    }
};

REDRIVE_SUITE(LedgerTest)

} // namespace redrive::test

#include "LedgerTest.moc"
