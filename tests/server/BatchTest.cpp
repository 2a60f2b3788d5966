#include "core/domain/JsonWriter.h"
#include "tests/support/engine/BothStores.h"

namespace redrive::test {

class BatchTest : public QObject {
    Q_OBJECT

    const QDate m_today = TestClock::firstDay();

    static JsonObject item(int id, const QString& url, const QByteArray& body, const char* method = "POST") {
        const JsonObject key = JsonObject().add("name", "Idempotency-Key").add("value", QString("k%1").arg(id));
        return JsonObject()
            .add("requestId", id)
            .add("method", method)
            .add("relativeUrl", url)
            .add("headers", JsonArray().add(key))
            .add("body", body);
    }
    static QString statuses(const TestEngine& engine, const QString& query, const std::vector<JsonObject>& items) {
        QStringList answers;
        for (const Json& answer :
             engine.send("POST", "/batches" + query, JsonArray::of(items).text(), {}, "maker").json().children())
            answers << answer["requestId"].text() + ':' + answer["statusCode"].text() +
                           (answer["headers"].children().empty() ? "" : " replayed");
        return answers.join(',');
    }
    static size_t rows(const TestEngine& engine) {
        return engine.call("GET", "/recovery/commands/changes")["items"].children().size();
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void itemsBehaveAsSingleRequests() {
        const TestEngine engine = engineOnThisStore();
        const std::vector items{item(1, "clients", clientBody(m_today)),
                                item(2, "clients", clientBody(m_today.addDays(1))), item(3, "businessdate", "{}"),
                                item(4, "batches", "[]")};
        QCOMPARE(statuses(engine, {}, items), "1:200,2:400,3:403,4:400");
        engine.setBusinessDate(m_today.addDays(1));
        QCOMPARE(statuses(engine, {}, items), "1:200 replayed,2:200,3:403,4:400");
        QCOMPARE(engine.clientCount(), 2);
    }

    void anEnclosingTransactionSavesNothingOnFailure() {
        const TestEngine engine = engineOnThisStore();
        const std::vector items{item(1, "clients", clientBody(m_today)),
                                item(2, "clients", clientBody(m_today.addDays(1)))};
        QCOMPARE(statuses(engine, "?enclosingTransaction=true", items), "2:400");
        QCOMPARE(rows(engine), 0);
        QCOMPARE(engine.clientCount(), 0);
        engine.setBusinessDate(m_today.addDays(1));
        QCOMPARE(statuses(engine, "?enclosingTransaction=true", items), "1:200,2:200");
        QCOMPARE(rows(engine), 3);
    }

    void anItemThatNeedsACheckerCannotBeEnclosed() {
        const TestEngine engine = engineOnThisStore();
        engine.requireChecker("CREATE_CLIENT");
        QCOMPARE(statuses(engine, "?enclosingTransaction=true", {item(1, "clients", clientBody(m_today))}), "1:403");
        QCOMPARE(rows(engine), 2);
    }

    void anItemUsesTheAnswerItRefersTo() {
        const TestEngine engine = engineOnThisStore();
        const QByteArray account = datedBody(R"("clientId":"$.clientId","productId":1,"submittedOnDate":"2027-03-02")");
        QCOMPARE(
            statuses(engine, {},
                     {item(1, "clients", clientBody(m_today)), item(2, "savingsaccounts", account).add("reference", 1),
                      item(3, "savingsaccounts/$.savingsId", {}, "GET").add("reference", 2), item(4, "clients", "{}"),
                      item(5, "savingsaccounts", account).add("reference", 4)}),
            "1:200,2:200,3:200,4:400,5:409");
    }

    void aBadBatchRunsNothing() {
        const TestEngine engine = engineOnThisStore();
        const auto refusal = [&](size_t copies) {
            return engine.send("POST", "/batches",
                               JsonArray::of(std::vector(copies, item(1, "clients", clientBody(m_today)))).text());
        };
        QCOMPARE(refusal(2).code(), "error.msg.batch.request.id.invalid");
        QCOMPARE(refusal(1001).status, 413);
        QCOMPARE(rows(engine), 0);
    }
};

REDRIVE_SUITE(BatchTest)

} // namespace redrive::test

#include "BatchTest.moc"
