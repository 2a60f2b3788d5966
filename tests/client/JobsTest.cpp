#include "core/desk/Detail.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/fineract/StandInFineract.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using namespace std::chrono_literals;

class JobsTest : public QObject {
    Q_OBJECT

    std::unique_ptr<StandInFineract> m_fineract;
    std::unique_ptr<TestDesk> m_desk;

    void showRun(int version, const QByteArray& status, const QByteArray& name = "STI_EXEC", bool running = false) {
        const QByteArray run = shape("failed run")
                                   .replace("\"version\": 1", "\"version\": " + QByteArray::number(version))
                                   .replace("\"failed\"", '"' + status + '"');
        m_fineract->answer("/jobs/10/runhistory", "{\"pageItems\":[" + run + "]}");
        m_fineract->answer("/jobs", "[{\"jobId\":10,\"displayName\":\"Pay\",\"shortName\":\"" + name +
                                        "\",\"currentlyRunning\":" + (running ? "true" : "false") +
                                        ",\"lastRunHistory\":" + run + "}]");
    }

    QStringList outlooks() { return m_desk->outlooks({}, Queue::Jobs); }
    Run actOnAll(Action action) { return m_desk->run(m_desk->plan(m_desk->find({}, Queue::Jobs), action)); }

private slots:
    void init() {
        m_fineract = std::make_unique<StandInFineract>(StandInFineract::Version::V111);
        m_fineract->answer("/jobs/10", "", 202);
        m_desk = std::make_unique<TestDesk>(m_fineract->connection().url, TestDeskOptions{.patience = 300ms});
    }

    void cleanup() {
        m_desk.reset();
        m_fineract.reset();
    }

    void aFailedRunIsACaseWithItsInnermostError() {
        showRun(1, "failed");
        const Case job = m_desk->rows("balance", Queue::Jobs).at(0).item;
        QCOMPARE(job.id + ": " + job.causeTitle, "STI_EXEC: Insufficient account balance");
        const Detail detail = must(caseDetail(**m_desk, job.ref));
        QCOMPARE(detail.timeline.at(0).details,
                 "InsufficientAccountBalance Exception for standing Instruction id1 from 2 to 1");
        QVERIFY_CONTAINS(detail.preview, "Tasklet.java:142");
        m_fineract->takeRequests();
        QCOMPARE(outlooks(), QStringList{"Ready"});
        QCOMPARE(m_fineract->takeRequests().filter("runhistory"), QStringList());
    }

    void acceptedIsNotDoneAndIsNotSentAgain() {
        showRun(1, "failed");
        const Run first = actOnAll(Action::Retry);
        QCOMPARE(summaryOf(first), "finished: 1 unknown");
        QCOMPARE(outlooks(), QStringList{"Running"});
        QCOMPARE(m_fineract->takeRequests().filter("executeJob").size(), 1);

        showRun(2, "failed");
        QCOMPARE(outlooks(), QStringList{"Ready"});
        QCOMPARE(summaryOf(must(findRun(**m_desk, first.id))), "finished: 1 failed");
        const Run second = actOnAll(Action::Retry);
        showRun(3, "success");
        QCOMPARE(outlooks(), QStringList());
        QCOMPARE(summaryOf(must(findRun(**m_desk, second.id))), "finished: 1 succeeded");
    }

    void aDismissalLastsUntilTheNextTrouble() {
        showRun(1, "failed");
        actOnAll(Action::Dismiss);
        showRun(2, "failed");
        QCOMPARE(outlooks(), QStringList());
        showRun(3, "success");
        QCOMPARE(outlooks(), QStringList());
        showRun(4, "failed");
        QCOMPARE(outlooks(), QStringList{"Ready"});
    }

    void aRunningJobAndADateJobAreNotStarted() {
        showRun(1, "failed", "STI_EXEC", true);
        QCOMPARE(outlooks(), QStringList{"Running"});
        showRun(1, "failed", "BDT_INC1");
        QCOMPARE(outlooks(), QStringList({"Running", "Moves the date"}));
    }

    void aLockedLoanIsResolvedOnlyWhenItsLockGoes() {
        const auto locked = std::make_shared<std::atomic<bool>>(true);
        m_fineract->route("/loans/locked", [=](const auto&) {
            return engine::Answer{200, shape(*locked ? "locked loans" : "/loans/locked")};
        });
        const std::vector<CaseRow> rows = m_desk->rows({}, Queue::Jobs);
        QCOMPARE(rows.size(), 1U);
        QCOMPARE(rows[0].item.id + ": " + rows[0].item.causeTitle, "loan-1: Ledger … is closed");

        m_fineract->answer("/jobs/LOAN_COB/inline", "{}");
        QCOMPARE(summaryOf(actOnAll(Action::Retry)), "finished: 1 failed");
        m_fineract->route("/jobs/LOAN_COB/inline", [=](const server::HttpRequest& request) {
            *locked = request.body != "{\"loanIds\":[1]}";
            return engine::Answer{200, "{}"};
        });
        QCOMPARE(summaryOf(actOnAll(Action::Retry)), "finished: 1 succeeded");
        QCOMPARE(outlooks(), QStringList());
    }

    void aNodeWithoutJobsStillSyncs() {
        m_fineract->answer("/jobs", shape("read-only refusal"), 405);
        m_fineract->tenant().add({});
        QCOMPARE(m_desk->find().size(), 1U);
    }
};

REDRIVE_SUITE(JobsTest)
#include "JobsTest.moc"
