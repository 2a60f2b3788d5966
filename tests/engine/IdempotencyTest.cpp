#include "core/engine/store/Store.h"
#include "core/sql/Transaction.h"
#include "tests/engine/Log.h"

#include <future>

namespace redrive::test {

class IdempotencyTest : public QObject {
    Q_OBJECT

    static Reply apply(const TestEngine& engine, const QString& key, QDate date = Tomorrow) {
        return engine.send("POST", "/clients", clientBody(date), key, "maker");
    }
    static void setCodes(const TestEngine& engine, const QByteArray& body) {
        engine.call("PUT", "/configurations/name/idempotency-recoverable-error-codes", body);
    }

private slots:
    void initTestCase_data() { onBothStores(); }

    void aRecoverableFailureFreesItsKeyUntilItSucceeds() {
        const TestEngine engine = engineOnThisStore();
        for (int attempt = 0; attempt < 2; ++attempt) {
            const Reply late = apply(engine, "idk");
            QCOMPARE(late.status, 400);
            QCOMPARE(late.code(), "error.msg.clients.activationDate.in.the.future");
            QVERIFY(!late.replayed);
        }
        engine.setBusinessDate(Tomorrow);
        const Reply first = apply(engine, "idk");
        const Reply again = apply(engine, "idk");
        QCOMPARE(first.status, 200);
        QVERIFY(!first.replayed && again.replayed);
        QCOMPARE(again.body, first.body);
        QCOMPARE(keysAndStatuses(engine), (QStringList{"idk_RE1:5", "idk_RE2:5", "idk:1"}));
        QCOMPARE(engine.clientCount(), 1);

        QStringList trail;
        for (const Json& row : engine.call("GET", "/audits?actionName=CREATE&entityName=CLIENT").children())
            trail << row["maker"].text() + ' ' + row["processingResult"].text();
        QCOMPARE(trail, (QStringList{"maker Processed", "maker Error", "maker Error"}));
        QCOMPARE(changes(engine)["items"].children().front()["statusCode"].integer(), 400);
    }

    void anUnlistedFailureIsReplayed_data() {
        QTest::addColumn<QByteArray>("setting");
        QTest::addColumn<QByteArray>("body");
        const QByteArray late = clientBody(Tomorrow);
        QTest::newRow("another code") << QByteArray(R"({"stringValue":"other"})") << late;
        QTest::newRow("an emptied list") << QByteArray(R"({"stringValue":""})") << late;
        QTest::newRow("a disabled setting") << QByteArray(R"({"enabled":false})") << late;
        QTest::newRow("one code of two") << QByteArray("{}") << R"({"submittedOnDate":"2027-03-03",)" + late.sliced(1);
    }
    void anUnlistedFailureIsReplayed() {
        QFETCH(QByteArray, setting);
        QFETCH(QByteArray, body);
        const TestEngine engine = engineOnThisStore();
        setCodes(engine, setting);
        const Reply failed = engine.send("POST", "/clients", body, "idk");
        engine.setBusinessDate(Tomorrow);
        const Reply again = engine.send("POST", "/clients", body, "idk");
        QCOMPARE(again.status, 400);
        QCOMPARE(again.body, failed.body);
        QVERIFY(again.replayed);
        QCOMPARE(keysAndStatuses(engine), QStringList{"idk:5"});
    }

    void listingADomainRuleFreesOnlyLaterFailures() {
        const TestEngine engine = engineOnThisStore();
        const QString path = accountPath(engine.openAccount(), "withdrawal");
        const Reply before = engine.send("POST", path, transactionBody(Today, "5"), "before");
        setCodes(engine, JsonObject().add("stringValue", " x , " + before.code()).text());
        engine.send("POST", path, transactionBody(Today, "5"), "after");
        QCOMPARE(keysAndStatuses(engine, "SAVINGSACCOUNT").mid(3), (QStringList{"before:5", "after_RE1:5"}));
    }

    void wildcardsAndOtherCommandsDoNotDisturbTheCount() {
        const TestEngine engine = engineOnThisStore();
        engine.send("POST", "/centers",
                    datedBody(R"("officeId":1,"name":"North","active":true,"activationDate":"2027-03-03")"), "abc");
        for (const char* key : {"abc", "a_c", "a%", "ABC"})
            apply(engine, key);
        QCOMPARE(keysAndStatuses(engine), (QStringList{"abc_RE1:5", "a_c_RE1:5", "a%_RE1:5", "ABC_RE1:5"}));
        QCOMPARE(keysAndStatuses(engine, "CENTER"), QStringList{"abc_RE1:5"});
    }

    void aTakenNameTriesTheNextFewAndThenKeepsItsKey() {
        const TestEngine engine = engineOnThisStore();
        apply(engine, "abc_RE1", Today);
        apply(engine, "abc");
        QCOMPARE(keysAndStatuses(engine), (QStringList{"abc_RE1:1", "abc_RE2:5"}));
        for (int number = 1; number <= 5; ++number)
            apply(engine, QString("full_RE%1").arg(number), Today);
        apply(engine, "full");
        QCOMPARE(keysAndStatuses(engine).last(), "full:5");
        QVERIFY(apply(engine, "full").replayed);
    }

    void aLiteralSuffixIsARequestOfItsOwn() {
        const TestEngine engine = engineOnThisStore();
        apply(engine, "abc");
        const QString cursor = changes(engine)["cursor"].text();
        const Reply literal = apply(engine, "abc_RE1", Today);
        QCOMPARE(literal.status, 200);
        QVERIFY(!literal.replayed);
        QStringList changed;
        for (const Json& row : changes(engine, cursor)["items"].children())
            changed << row["idempotencyKey"].text() + " of " + row["originalKey"].text();
        QCOMPARE(changed, (QStringList{"abc_RE2 of abc", "abc_RE1 of abc_RE1"}));
    }

    void aKeyServesOneRequest() {
        const TestEngine engine = engineOnThisStore();
        const qint64 first = engine.openAccount();
        const qint64 second = engine.openAccount();
        QCOMPARE(engine.send("POST", accountPath(first, "deposit"), transactionBody(Today, "5"), "k").status, 200);
        const QString cursor = changes(engine)["cursor"].text();
        for (const auto& [account, amount] : {std::pair{first, "6"}, {second, "5"}}) {
            const Reply reply =
                engine.send("POST", accountPath(account, "deposit"), transactionBody(Today, amount), "k");
            QCOMPARE(reply.status, 422);
            QCOMPARE(reply.code(), "error.msg.idempotency.key.reused");
        }
        QVERIFY(changes(engine, cursor)["items"].children().empty());
    }

    void aFreedKeyAcceptsAnyBody() {
        const TestEngine engine = engineOnThisStore();
        apply(engine, "idk");
        QCOMPARE(apply(engine, "idk", Today).status, 200);
    }

    void keysHaveUpToFiftyCharacters() {
        const TestEngine engine = engineOnThisStore();
        const QString longest(50, u'é');
        apply(engine, longest);
        const Reply refused = apply(engine, longest + 'x');
        QCOMPARE(refused.code(), "error.msg.idempotency.key.invalid");
        QVERIFY_CONTAINS(refused.body, "this one has 51");
        QCOMPARE(keysAndStatuses(engine), QStringList{longest + "_RE1:5"});
    }

    void ofTwoConcurrentRequestsOneRuns() {
        const TestEngine engine = engineOnThisStore();
        apply(engine, "idk");
        engine.setBusinessDate(Tomorrow);
        std::array<std::future<Reply>, 2> replies;
        {
            // While the test holds the write turn, whichever request came first cannot finish.
            const auto database = engine.database();
            const sql::Transaction blocking(*database);
            engine::takeWriteTurn(*database);
            for (auto& reply : replies)
                reply = std::async(std::launch::async, [&] { return apply(engine, "idk"); });
            const auto isReady = [](const auto& reply) {
                return reply.wait_for(Duration{}) == std::future_status::ready;
            };
            QTRY_VERIFY_WITH_TIMEOUT(std::ranges::any_of(replies, isReady), 25'000);
        }
        QMap<int, QString> codes;
        for (auto& future : replies) {
            const Reply reply = future.get();
            codes.insert(reply.status, reply.code());
        }
        QCOMPARE(codes, (QMap<int, QString>{{200, ""}, {409, "error.msg.command.under.processing"}}));
        QCOMPARE(engine.clientCount(), 1);
    }

    void aRowLeftUnderProcessingIsSettledAtTheNextStart() {
        TestEngine engine = engineOnThisStore();
        engine.stop();
        engine.database()->run(
            "INSERT INTO commands (change_number, action_name, entity_name, status, idempotency_key, "
            "original_key, target_id, maker_id, made_at, body) "
            "VALUES (1, 'CREATE', 'CLIENT', 4, 'idk', 'idk', 0, 1, 0, ?)",
            clientBody(Today));
        engine.start();
        QVERIFY_CONTAINS(lastChange(engine)["result"].text(), "error.msg.command.interrupted");
        QCOMPARE(apply(engine, "idk", Today).status, 200);
        QCOMPARE(keysAndStatuses(engine), (QStringList{"idk_RE1:5", "idk:1"}));
    }
};

REDRIVE_SUITE(IdempotencyTest)

} // namespace redrive::test

#include "IdempotencyTest.moc"
