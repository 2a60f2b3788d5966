#include "core/client/connections/TeamDatabase.h"
#include "core/desk/team/Notes.h"
#include "core/desk/team/Owners.h"
#include "tests/support/core/Postgres.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Failures.h"
#include "tests/support/desk/FaultyProxy.h"
#include "tests/support/desk/TestDesk.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class SharingTest : public QObject {
    Q_OBJECT
private slots:
    void init() {
        m_owner = newPostgresDatabase();
        m_member = m_owner;
        m_member.setUserName("ops \"" + m_owner.path().mid(1));
        m_database = must(sql::Database::openServer(m_owner));
        m_database->execute(QString("CREATE ROLE \"%1\" LOGIN").arg(m_member.userName().replace('"', "\"\"")));
        must(client::setUpTeam(m_owner, {}, m_member.userName()));
    }

    void desksSeeEachOthersWork() {
        const FailingBank bank;
        bank.failClients(4);
        bank.moveDate();
        const TestDesk first(bank.baseUrl(), member("operator"));
        const Run run = first.run(first.plan(first.find("EXT-1")), {"the date moved"});
        first.run(first.plan(first.find("EXT-2"), Action::Dismiss));
        must(assignCases(*first, first.find("EXT-3"), "Payments"));
        must(addNote(*first, {Queue::Commands, first.find("EXT-3").at(0)},
                     QString("Asked") + QChar::Null + "the branch"));
        must(addNote(*first, {Queue::Commands, CaseRef::None, LateDateCode}, "The date moved late"));
        must(assignCause(*first, Queue::Commands, LateDateCode, "Night shift"));
        must(first->share());

        const TestDesk second(bank.baseUrl(), member("operator2"));
        QCOMPARE(second.find("state:dismissed"), second.find("state:any EXT-2"));
        QCOMPARE(second.find("owner:Payments"), second.find("EXT-3"));
        QCOMPARE(second.find("owner:\"Night shift\""), second.find("EXT-4"));
        QCOMPARE(must(notesOn(*second, {Queue::Commands, second.find("EXT-3").at(0)})).size(), 2);
        const Run seen = must(findRun(*second, run.id));
        QVERIFY(seen.elsewhere && seen.id >= FirstTeamRun);
        QCOMPARE(summaryOf(seen), "finished: 1 succeeded");
        QCOMPARE(second.items(seen).at(0).outcome, Outcome::Succeeded);
        QCOMPARE(second.journal("action:retry").at(0).user, "operator");

        second.run(second.plan(second.find("state:dismissed"), Action::Restore));
        must(second->share());
        QCOMPARE(first.find().size(), 3);
        must(second->sync());
        QCOMPARE(first.journal().size(), second.journal().size());
        QCOMPARE(m_database->integer("SELECT count(*) FROM redrive_team.journal"), qint64(first.journal().size()));
    }

    void ofTwoDesksOnlyOneSendsEachApproval() {
        const FailingBank bank;
        bank.moveDate();
        bank.requireChecker("CREATE_CLIENT");
        for (int number = 1; number <= 40; ++number)
            bank.createClient(number);
        const FaultyProxy proxy(bank.baseUrl());
        const TestDesk first(proxy.baseUrl(), member("operator"));
        const TestDesk second(proxy.baseUrl(), member("operator2"));
        std::vector<std::future<Result<Run>>> runs;
        const Plan firstPlan = first.plan(first.find({}, Queue::Approvals), Action::Approve);
        const Plan secondPlan = second.plan(second.find({}, Queue::Approvals), Action::Approve);
        for (const auto& [desk, plan] : {std::pair(&*first, &firstPlan), std::pair(&*second, &secondPlan)}) {
            runs.push_back(std::async(
                std::launch::async,
                [](Desk* sender, const Plan* confirmed) {
                    return startRun(*sender, *confirmed, {"both at once"}).and_then([&](RunId id) {
                        return carryOut(*sender, id);
                    });
                },
                desk, plan));
        }
        int succeeded = 0;
        for (auto& run : runs)
            succeeded += must(run.get()).count(Outcome::Succeeded);
        QCOMPARE(succeeded, 40);
        QCOMPARE(proxy.commands().size(), 40);
    }

    void aHoldShowsToOthersWhoCanStopTheRun() {
        const FailingBank bank;
        bank.failClients(30);
        bank.moveDate();
        const TestDesk first(bank.baseUrl(), member("operator"));
        const TestDesk second(bank.baseUrl(), member("operator2"));
        const RunId id = must(startRun(*first, first.plan(first.find()), {"slowly", 1}));
        auto sending = std::async(std::launch::async, [&] { return carryOut(*first, id); });
        QTRY_VERIFY_WITH_TIMEOUT(second.outlooks().endsWith("In a run"), 20'000);
        QVERIFY_CONTAINS(errorOf(carryOut(*second, id)), "desk of operator");
        must(pauseRun(*second, id, "not now"));
        QCOMPARE(must(sending.get()).stopReason, "operator2 paused it.");
        QVERIFY(!second.outlooks().contains("In a run"));
        QCOMPARE(must(findRun(*second, id)).state, RunState::Paused);
    }

    void aSilentDesksHoldsLapse() {
        const FailingBank bank;
        bank.failClients(2);
        bank.moveDate();
        const TestDesk first(bank.baseUrl(), member("operator"));
        const TestDesk second(bank.baseUrl(), member("operator2"));
        const RunId id = must(startRun(*first, first.plan(first.find()), {"then silence"}));
        must(first->share());
        QCOMPARE(second.outlooks(), QStringList(2, "In a run"));
        m_database->execute("UPDATE redrive_team.runs SET seen_at = now() - interval '301 seconds'");
        QCOMPARE(second.outlooks(), QStringList(2, "Ready"));
        QCOMPARE(must(findRun(*second, id)).state, RunState::Interrupted);

        // The first desk wakes while the second holds its cases.
        const RunId successor = must(startRun(*second, second.plan(second.find()), {"taking over"}));
        must(second->share());
        QCOMPARE(summaryOf(must(carryOut(*first, id))), "finished: 2 not-sent");
        QCOMPARE(summaryOf(must(carryOut(*second, successor))), "finished: 2 succeeded");
    }

    void anUnansweredRequestKeepsItsHold() {
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        FaultyProxy proxy(bank.baseUrl());
        proxy.setHandler([](const auto&, const auto&) { return std::nullopt; });
        TestDeskOptions impatient = member("operator");
        impatient.patience = std::chrono::milliseconds(200);
        QCOMPARE(TestDesk(proxy.baseUrl(), impatient).retryAll().count(Outcome::Unknown), 1);
        QCOMPARE(TestDesk(bank.baseUrl(), member("operator2")).outlooks(), QStringList{"In a run"});
    }

    void nothingIsSentWhileTheTeamIsAway() {
        const FailingBank bank;
        bank.failClients(1);
        bank.moveDate();
        TestDeskOptions impatient = member("operator");
        impatient.patience = std::chrono::milliseconds(200);
        const TestDesk desk(bank.baseUrl(), impatient);
        const RunId id = must(startRun(*desk, desk.plan(desk.find()), {"a test"}));
        m_database->execute(QString("REVOKE CONNECT ON DATABASE %1 FROM PUBLIC").arg(m_owner.path().mid(1)));
        m_database->run("SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity WHERE usename = ?",
                        m_member.userName());
        QCOMPARE(summaryOf(must(carryOut(*desk, id))).section(':', 0, 0), "paused");
        QCOMPARE(bank.clientCount(), 0);
        m_database->execute(QString("GRANT CONNECT ON DATABASE %1 TO PUBLIC").arg(m_owner.path().mid(1)));
        QCOMPARE(summaryOf(must(carryOut(*desk, id))), "finished: 1 succeeded");
    }

    void anOperatorCannotAlterTheJournal() {
        const auto team = must(client::openTeam(m_member, {}));
        for (const char* statement : {"UPDATE journal SET reason = ''", "DELETE FROM journal", "TRUNCATE journal",
                                      "DROP TABLE journal", "ALTER TABLE journal RENAME TO old", "DELETE FROM team",
                                      "INSERT INTO journal (database_user) VALUES ('somebody else')"}) {
            const QString refusal = errorOf(sql::guarded([&] { team->execute(statement); }));
            QVERIFY2(refusal.contains("permission denied") || refusal.contains("must be owner"), statement);
        }
        QVERIFY_CONTAINS(errorOf(client::openTeam(m_owner, {})), "could alter");
        QVERIFY_CONTAINS(errorOf(client::setUpTeam(m_owner, {}, m_owner.userName())), "neither the owner");
        m_database->execute("INSERT INTO redrive_team.schema_versions VALUES (999, 'later')");
        QVERIFY_CONTAINS(errorOf(client::openTeam(m_member, {})), "newer format");
    }

    void aDeskCannotSlipOutOfItsTeamOrIntoAnothers() {
        const FailingBank bank;
        const TestDesk joined(bank.baseUrl(), member("operator"));
        must(joined->sync());
        QVERIFY_CONTAINS(errorOf(TestDesk(bank.baseUrl(), {.stateFolder = joined.stateFolder()})->sync()),
                         "shares its work");
        must(TestDesk(bank.baseUrl(), {.stateFolder = joined.stateFolder(), .connection = {.teamUrl = QUrl("none")}})
                 ->sync());
        must(TestDesk(bank.baseUrl(), {.stateFolder = joined.stateFolder()})->sync());
        const FailingBank other;
        QVERIFY_CONTAINS(errorOf(TestDesk(other.baseUrl(), member("operator"))->sync()), "That team works on");
    }

private:
    [[nodiscard]] TestDeskOptions member(const QString& user) const {
        return {.user = user, .connection = {.teamUrl = m_member}};
    }

    QUrl m_owner;
    QUrl m_member;
    std::unique_ptr<sql::Database> m_database;
};

REDRIVE_SUITE(SharingTest)
#include "SharingTest.moc"
