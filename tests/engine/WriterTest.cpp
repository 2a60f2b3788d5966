#include "core/engine/Engine.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Processing.h"
#include "tests/engine/Log.h"
#include "tests/support/core/Postgres.h"

namespace redrive::test {

class WriterTest : public QObject {
    Q_OBJECT

    using Answer = engine::Answer;
    using Kind = sql::Failure::Kind;

    QTemporaryDir m_folder;
    std::unique_ptr<sql::Database> m_database;
    std::unique_ptr<engine::Engine> m_engine;

    static engine::Writer::Work inserting(qint64 id, qint64 user = 1) {
        return [=](engine::WriteScope& scope) {
            scope.database().run("INSERT INTO marks (id, user_id) VALUES (?, ?)", id, user);
            return Answer{};
        };
    }
    qint64 marks() { return *m_database->integer("SELECT count(*) FROM marks"); }

    /// Has the works share one transaction, and returns their statuses and error codes.
    QStringList together(const std::vector<engine::Writer::Work>& works) {
        std::promise<void> queued;
        m_engine->writer().write(
            [ready = queued.get_future().share()](engine::WriteScope&) {
                ready.wait();
                return Answer{};
            },
            [](const Answer&) {});
        QStringList statuses;
        for (const auto& work : works)
            m_engine->writer().write(work, [&](const Answer& answer) {
                statuses << QString("%1 %2")
                                .arg(answer.status)
                                .arg(ApiError::fromAnswer(answer.status, answer.body).code)
                                .trimmed();
            });
        engine::awaitAnswer([&](engine::Respond respond) {
            m_engine->writer().write([](engine::WriteScope&) { return Answer{}; }, std::move(respond));
            queued.set_value();
        });
        return statuses;
    }

private slots:
    void initTestCase_data() { onBothStores(); }
    void init() {
        m_folder = QTemporaryDir();
        m_engine = must(engine::Engine::open({m_folder.path(), onPostgres() ? newPostgresDatabase() : QUrl{}}));
        m_database = must(engine::connectToStore({m_folder.path()}));
        m_database->execute("CREATE TABLE marks (id BIGINT PRIMARY KEY, "
                            "user_id BIGINT REFERENCES users (id) DEFERRABLE INITIALLY DEFERRED)");
    }
    void cleanup() {
        m_engine.reset();
        m_database.reset();
    }

    void aFailedTaskDoesNotTakeItsNeighboursWithIt() {
        QCOMPARE(together({inserting(1), inserting(1), inserting(2)}),
                 (QStringList{"200", "503 error.msg.platform.service.unavailable", "200"}));
        QCOMPARE(marks(), 2);
    }

    void nobodyIsToldOfSuccessWhenTheCommitFails() {
        constexpr qint64 NoSuchUser = 99;
        QCOMPARE(together({inserting(1), inserting(2, NoSuchUser)}), QStringList(2, "503 error.msg.commit.in.doubt"));
        QCOMPARE(marks(), 0);
        QCOMPARE(together({inserting(1)}), QStringList{"200"});
        QCOMPARE(marks(), 1);
    }

    void faultsOfTheStoreReuseTheRow_data() {
        QTest::addColumn<bool>("transient");
        QTest::addColumn<int>("failures");
        QTest::addColumn<int>("status");
        QTest::addColumn<QString>("key");
        QTest::newRow("two lock conflicts, then success") << true << 2 << 200 << "idk";
        QTest::newRow("three lock conflicts free the key") << true << 3 << 409 << "idk_RE1";
        QTest::newRow("another fault is not tried again") << false << 1 << 500 << "idk_RE1";
    }
    void faultsOfTheStoreReuseTheRow() {
        QFETCH(bool, transient);
        QFETCH(int, failures);
        QFETCH(int, status);
        int tries = 0;
        const engine::CommandType flaky{"CREATE", "CLIENT", "POST", "/", {}, [&](engine::Execution& execution) {
                                            inserting(++tries)(execution.scope);
                                            if (tries <= failures)
                                                throw sql::Failure(transient ? Kind::Transient : Kind::Other, "Busy");
                                            return JsonObject();
                                        }};
        const auto command = engine::Command::make(flaky, 0, "{}", {1, "admin", engine::Role::Admin}, "idk");
        QCOMPARE(engine::awaitAnswer([&](const auto& respond) { m_engine->submit(*command, respond); }).status, status);
        QCOMPARE(marks(), status == 200 ? 1 : 0);
        sql::Rows rows = m_database->select("SELECT idempotency_key FROM commands");
        QVERIFY(rows.next());
        QTEST(rows.text(), "key");
        QVERIFY(!rows.next());
    }

    void aKeyTakenEarlierInTheSameCommitIsNotFree() {
        const auto make = [](const QString& key) {
            return engine::Command::make(engine::commandType(u"CREATE", u"CLIENT"), 0, clientBody({2020, 1, 1}),
                                         {1, "admin", engine::Role::Admin}, key)
                .value();
        };
        std::promise<void> queued;
        m_engine->writer().write(
            [ready = queued.get_future().share()](engine::WriteScope&) {
                ready.wait();
                return Answer{};
            },
            [](const Answer&) {});
        m_engine->submit(make("first"), [](const Answer&) {});
        // As a batch or a flow would, after the waiting keys were looked up.
        m_engine->writer().write([&](engine::WriteScope& scope) { return process(scope, make("shared")); },
                                 [](const Answer&) {});
        const Answer answer = engine::awaitAnswer([&](engine::Respond respond) {
            m_engine->submit(make("shared"), std::move(respond));
            queued.set_value();
        });
        QVERIFY(answer.replayed);
        QCOMPARE(m_database->integer("SELECT count(*) FROM clients"), 2);
    }

    void twoEnginesCannotRunOneFolder() {
        QVERIFY_CONTAINS(errorOf(engine::Engine::open({m_folder.path()})), "Another engine is already running");
        m_engine.reset();
        QVERIFY(engine::Engine::open({m_folder.path()}));
    }
};

class ReconnectionTest : public QObject {
    Q_OBJECT

private slots:
    void droppedPostgresConnectionsAreMadeAgain() {
        const TestEngine engine({.postgres = true, .clock = TestClock().clock()});
        engine.call("POST", "/clients", clientBody(Today));
        const QString cursor = changes(engine)["cursor"].text();
        QVERIFY(engine.database()->integer("SELECT count(pg_terminate_backend(pid, 20000)) FROM pg_stat_activity "
                                           "WHERE datname = current_database() AND pid <> pg_backend_pid()") >= 2);
        QCOMPARE(engine.send("POST", "/clients", clientBody(Today)).status, 200);
        QCOMPARE(changes(engine, cursor)["items"].children().size(), 1);
        QCOMPARE(engine.clientCount(), 2);
    }
};

REDRIVE_SUITE(WriterTest)
REDRIVE_SUITE(ReconnectionTest)

} // namespace redrive::test

#include "WriterTest.moc"
