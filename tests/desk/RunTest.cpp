#include "core/domain/ApiError.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"

#include <QElapsedTimer>
#include <QRandomGenerator>

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using namespace std::chrono_literals;

class RunTest : public QObject {
    Q_OBJECT

    /// Clients that failed by a late date, which has since moved, and a desk behind a proxy.
    struct Morning {
        explicit Morning(int clients, Duration patience = 30s) : desk(proxy.baseUrl(), {.patience = patience}) {
            bank.failClients(clients);
            bank.moveDate();
        }
        FailingBank bank;
        FaultyProxy proxy{bank.baseUrl()};
        TestDesk desk;
    };

private slots:
    void sendsWhatWasShownAndNothingElse() {
        const FailingBank bank;
        bank.failClients(100);
        const TestDesk desk(bank.baseUrl());
        const CaseRefs shown = desk.find("EXT-1");
        bank.failClients(25, 101);
        bank.moveDate();
        must(desk->sync());
        QCOMPARE(summaryOf(desk.run(desk.plan(shown))), "finished: 12 succeeded");
        QCOMPARE(bank.clientCount(), 12);
        QCOMPARE(desk.find().size(), 113);
    }

    void theSendersOwnRetriesRaceOursHarmlessly() {
        const FailingBank bank;
        bank.failClients(600);
        bank.moveDate();
        const TestDesk desk(bank.baseUrl());
        const Plan plan = desk.plan(desk.find());
        auto sender = std::async(std::launch::async, [&] {
            for (int number = 1; number <= 600; number += 3)
                bank.createClient(number);
        });
        const Run run = desk.run(plan);
        sender.get();
        QCOMPARE(run.count(Outcome::Succeeded) + run.count(Outcome::NotSent), 600);
        QCOMPARE(bank.clientCount(), 600);
        QVERIFY(desk.find().empty());
    }

    void aRequestChangedSinceThePreviewIsNotSent() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        bank.listCode(ShortFundsCode);
        bank.withdraw(account, "10", "same");
        bank.withdraw(account, "20", "changed");
        const TestDesk desk(bank.baseUrl());
        const Plan plan = desk.plan(desk.find());
        bank.withdraw(account, "10", "same");
        bank.withdraw(account, "900", "changed");
        bank.deposit(account, "1000");
        QCOMPARE(desk.items(desk.run(plan)).at(1).reason, Reason::Changed);
        QCOMPARE(bank.balance(account).text(), "990.00");
    }

    void anUneditedPayloadGoesByteForByte() {
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        const QByteArray body = " { \"transactionAmount\" : 1234567890123.10 ,\r\n\t\"note\":\"\\u004fb\xc3\xad\", " +
                                transactionBody(bank.tomorrow, "1234567890123.10").mid(1) + "\n";
        bank.send("POST", QString("/savingsaccounts/%1/transactions?command=deposit").arg(account), body);
        bank.moveDate();
        const FaultyProxy proxy(bank.baseUrl());
        QCOMPARE(summaryOf(TestDesk(proxy.baseUrl()).retryAll({.newKey = true})), "finished: 1 succeeded");
        QCOMPARE(proxy.commands().at(0).body, body);
        QCOMPARE(bank.balance(account).text(), "1234567890123.10");
    }

    void anEditIsSentAndJournalled() {
        const FailingBank bank;
        bank.failClients(1);
        const TestDesk desk(bank.baseUrl());
        const QString today = isoText(bank.businessDate());
        QCOMPARE(summaryOf(desk.retryAll({}, {{"activationDate", today}, {"externalId", "NEW"}})),
                 "finished: 1 succeeded");
        QCOMPARE(bank.call("GET", "/clients/1")["externalId"].text(), "NEW");
        QCOMPARE(desk.rows("state:any").at(0).item.attempts, 2);
        const JournalEntry entry = desk.journal("action:retry").at(0);
        QVERIFY_CONTAINS(entry.before, "externalId: \"EXT-1\"");
        QVERIFY_CONTAINS(entry.after, "activationDate: \"" + today);
        QCOMPARE(entry.user + ' ' + entry.reason + ' ' + entry.outcome, "operator a test succeeded");
    }

    void aReplayNeverRecordsOurEditAsApplied() {
        Morning morning(1);
        // Like Fineract, it replays the sender's success whatever our body says.
        morning.proxy.setHandler([&](const auto&, const auto&) {
            morning.bank.createClient(1);
            return morning.bank.createClient(1);
        });
        const Run run = morning.desk.retryAll({}, {{"firstname", "Edited"}});
        QCOMPARE(summaryOf(run), "finished: 1 failed");
        QVERIFY_CONTAINS(morning.desk.items(run).at(0).note, "edit was not applied");
        QCOMPARE(morning.desk.find("state:resolved").size(), 1);
    }

    void aLostAnswerIsSettledByALookUp() {
        Morning morning(3);
        morning.proxy.setHandler([](const auto&, const auto& forward) -> std::optional<Reply> {
            forward();
            return std::nullopt;
        });
        QCOMPARE(summaryOf(morning.desk.retryAll()), "finished: 3 succeeded");
        QCOMPARE(morning.proxy.commands().size(), 3);
    }

    void aRequestThatNeverEndsGoesToAPerson() {
        Morning morning(1, 300ms);
        morning.proxy.setHandler([](const auto& command, const auto&) { return Reply{425, command.body, true}; });
        const Run run = morning.desk.retryAll({}, {{"firstname", "Edited"}});
        QCOMPARE(summaryOf(run), "finished: 1 unknown");
        QCOMPARE(morning.desk.outlooks("state:unknown"), QStringList{"No answer yet"});
        QCOMPARE(summaryOf(morning.desk.retryAll({}, {{"firstname", "Again"}})), "finished: 1 not-sent");

        morning.proxy.setHandler({});
        QCOMPARE(summaryOf(morning.desk.retryAll()), "finished: 1 succeeded");
        for (const FaultyProxy::Command& command : morning.proxy.commands()) {
            QCOMPARE(command.key, "k-1");
            QVERIFY(command.body.contains("Edited"));
        }
        must(morning.desk->sync());
        QCOMPARE(summaryOf(must(findRun(*morning.desk, run.id))), "finished: 1 succeeded");
    }

    void aPageFromAProxyIsNotSuccess() {
        Morning morning(1, 200ms);
        morning.proxy.setHandler([](const auto&, const auto&) { return Reply{200, "<html>Sign in</html>"}; });
        QCOMPARE(morning.desk.retryAll().count(Outcome::Unknown), 1);
        QCOMPARE(morning.desk.find("state:unknown").size(), 1);
    }

    void anOutagePausesTheRunAndNothingLeavesAfterCancel() {
        Morning morning(200, 400ms);
        int served = 0;
        morning.proxy.setHandler([&](const auto&, const auto& forward) {
            return ++served > 30
                       ? Reply{503,
                               ApiError::plain(503, {"error.msg.platform.service.unavailable", "The store is away."})
                                   .envelope()}
                       : forward();
        });
        const Run paused = morning.desk.retryAll();
        QCOMPARE(summaryOf(paused), "paused: 170 waiting, 30 succeeded");
        QVERIFY_CONTAINS(paused.stopReason, "The store is away.");

        const qsizetype sent = morning.proxy.commands().size();
        must(cancelRun(*morning.desk, paused.id));
        QCOMPARE(summaryOf(must(carryOut(*morning.desk, paused.id))), "cancelled: 30 succeeded, 170 not-sent");
        QCOMPARE(morning.proxy.commands().size(), sent);
        QCOMPARE(morning.desk.find("state:open").size(), 170);
    }

    void ridesOutARestart() {
        FailingBank bank;
        bank.failClients(100);
        bank.moveDate();
        const TestDesk desk(bank.baseUrl());
        const RunId id = must(startRun(*desk, desk.plan(desk.find()), {"a test"}));
        int rounds = 0;
        const Run run = must(carryOut(*desk, id, [&](const Run&) {
            if (++rounds == 2)
                bank.stop();
            if (rounds == 6)
                bank.start();
        }));
        QCOMPARE(summaryOf(run), "finished: 100 succeeded");
        QCOMPARE(bank.clientCount(), 100);
    }

    void failuresStopARun_data() {
        QTest::addColumn<bool>("trial");
        QTest::addColumn<QString>("why");
        QTest::newRow("the trial") << true << "10 of the first 10 failed.";
        QTest::newRow("with no trial") << false << "25 of the last 25 failed.";
    }
    void failuresStopARun() {
        QFETCH(bool, trial);
        QFETCH(QString, why);
        const FailingBank bank;
        const qint64 account = bank.openAccount();
        for (int amount = 1; amount <= 60; ++amount)
            bank.withdraw(account, QString::number(amount), {});
        const TestDesk desk(bank.baseUrl());
        const Run run =
            desk.run(desk.plan(desk.find(), Action::Retry, {.newKey = true}), {.reason = "a test", .trial = trial});
        QCOMPARE(run.state, RunState::Paused);
        QCOMPARE(run.stopReason, why);
        const int failed = run.count(Outcome::Failed);
        QCOMPARE(failed, trial ? 10 : 25);
        bank.deposit(account, "5000");
        QCOMPARE(must(carryOut(*desk, run.id)).count(Outcome::Succeeded), 60 - failed);
    }

    void keepsTheOrderOnEachAccount() {
        const FailingBank bank;
        const std::array accounts{bank.openAccount(), bank.openAccount(), bank.openAccount()};
        // Each withdrawal needs the deposit just before it.
        for (int amount = 1; amount <= 90; ++amount) {
            bank.deposit(accounts[amount % 3], QString::number(amount), {}, bank.tomorrow);
            bank.withdraw(accounts[amount % 3], QString::number(amount), {}, bank.tomorrow);
        }
        bank.moveDate();
        FaultyProxy proxy(bank.baseUrl());
        QRandomGenerator random(3);
        proxy.setHandler(
            [&](const auto&, const auto& forward) { return random.bounded(25) == 0 ? Reply{503} : forward(); });
        QCOMPARE(summaryOf(TestDesk(proxy.baseUrl()).retryAll({.newKey = true})), "finished: 180 succeeded");
    }

    void a503ThatLandedIsRecordedAsThisRunsSuccess_data() {
        QTest::addColumn<QByteArray>("body");
        QTest::newRow("a commit in doubt")
            << ApiError::plain(503, {CommitInDoubt, "It may have been stored."}).envelope();
        QTest::newRow("a proxy's page") << QByteArray("<html>No healthy upstream</html>");
    }
    void a503ThatLandedIsRecordedAsThisRunsSuccess() {
        QFETCH(QByteArray, body);
        Morning morning(5);
        morning.proxy.setHandler([&](const auto&, const auto& forward) {
            forward();
            return Reply{503, body};
        });
        QCOMPARE(summaryOf(morning.desk.retryAll()), "finished: 5 succeeded");
        QCOMPARE(morning.proxy.commands().size(), 5);
    }

    void neverGoesFasterThanTheRate() {
        const Morning morning(21);
        const Plan plan = morning.desk.plan(morning.desk.find());
        QElapsedTimer timer;
        timer.start();
        QCOMPARE(summaryOf(morning.desk.run(plan, {.reason = "a test", .rate = 40})), "finished: 21 succeeded");
        QVERIFY(timer.elapsed() >= 450);
    }

    void pausesAndResumes() {
        Morning morning(60);
        const RunId id = must(startRun(*morning.desk, morning.desk.plan(morning.desk.find()), {"a test"}));
        const Run paused = must(carryOut(*morning.desk, id, [&](const Run& progress) {
            if (progress.count(Outcome::Succeeded) > 0)
                must(pauseRun(*morning.desk, id));
        }));
        QCOMPARE(summaryOf(paused), "paused: 50 waiting, 10 succeeded");
        QCOMPARE(morning.proxy.commands().size(), 10);
        QCOMPARE(summaryOf(must(carryOut(*morning.desk, id))), "finished: 60 succeeded");
    }

    void aHeldCaseIsRefusedToOthers() {
        const Morning morning(5);
        const TestDesk other(morning.proxy.baseUrl(), {.user = "operator2", .stateFolder = morning.desk.stateFolder()});
        const Plan late = other.plan({other.find().at(3)});
        const RunId id = must(startRun(*morning.desk, morning.desk.plan(morning.desk.find()), {"a test"}));
        QCOMPARE(other.items(other.run(late)).at(0).note, "operator holds it in run 1.");
        QCOMPARE(other.journal("outcome:refused").size(), 1);
        QCOMPARE(carryOut(*other, id).error().code, ErrorCode::Conflict);
        QCOMPARE(summaryOf(must(carryOut(*morning.desk, id))), "finished: 5 succeeded");
        QCOMPARE(morning.proxy.commands().size(), 5);
    }

    void faultsNeverPayTwice_data() {
        QTest::addColumn<int>("seed");
        for (const int seed : {1, 2, 3})
            QTest::addRow("seed %d", seed) << seed;
    }
    void faultsNeverPayTwice() {
        QFETCH(int, seed);
        const FailingBank bank;
        std::vector<qint64> accounts(20);
        for (qint64& account : accounts) {
            account = bank.openAccount();
            for (const char* amount : {"1", "10", "100"})
                bank.deposit(account, amount, {}, bank.tomorrow);
        }
        bank.moveDate();
        FaultyProxy proxy(bank.baseUrl());
        QRandomGenerator random(seed);
        proxy.setHandler([&](const auto&, const auto& forward) -> std::optional<Reply> {
            const int fate = random.bounded(16);
            const std::optional<Reply> reply = fate < 3 ? std::nullopt : std::optional(forward());
            if (fate > 5)
                return reply;
            return std::array<std::optional<Reply>, 3>{std::nullopt, Reply{503}, Reply{504}}[fate % 3];
        });
        const TestDesk first(proxy.baseUrl());
        const TestDesk second(proxy.baseUrl(), {.user = "operator2"});
        auto rival = std::async(std::launch::async, [&] { return second.retryAll({.newKey = true}); });
        QCOMPARE(first.retryAll({.newKey = true}).state, RunState::Finished);
        QCOMPARE(rival.get().state, RunState::Finished);
        for (const qint64 account : accounts)
            QCOMPARE(bank.balance(account).text(), "111.00");
    }

    void dismissesAndRestores() {
        const Morning morning(3);
        const TestDesk& desk = morning.desk;
        QCOMPARE(summaryOf(desk.run(desk.plan(desk.find("EXT-2"), Action::Dismiss))), "finished: 1 succeeded");
        QCOMPARE(summaryOf(desk.run(desk.plan(desk.find("state:any")))), "finished: 2 succeeded, 1 not-sent");
        desk.run(desk.plan(desk.find("state:dismissed"), Action::Restore));
        QCOMPARE(desk.outlooks(), QStringList{"Ready"});
        const JournalEntry restored = desk.journal("action:restore").at(0);
        QCOMPARE(restored.before + ' ' + restored.after, "dismissed open");
    }

    void theJournalCannotBeRewritten() {
        const Morning morning(1);
        morning.desk.retryAll();
        const auto file = must(sql::Database::openFile(morning.desk->folder() + "/desk.sqlite"));
        for (const char* statement : {"DELETE FROM journal", "UPDATE journal SET user = 'x'"})
            QVERIFY_CONTAINS(errorOf(sql::guarded([&] { file->execute(statement); })), "append-only");
    }

    void aRunNeedsAReason() {
        const Morning morning(1);
        QVERIFY_CONTAINS(errorOf(startRun(*morning.desk, morning.desk.plan(morning.desk.find()), {" "})), "reason");
    }
};

REDRIVE_SUITE(RunTest)
#include "RunTest.moc"
