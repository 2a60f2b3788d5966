#include "core/desk/Detail.h"
#include "core/desk/Status.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/fineract/StandInFineract.h"

#include <QCryptographicHash>
#include <QDirIterator>

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;
using namespace std::chrono_literals;
using Version = StandInFineract::Version;

/// The desk's rules where Fineract differs from the engine.
class FineractDeskTest : public QObject {
    Q_OBJECT

    static TestDesk deskOn(const StandInFineract& fineract, bool sql = true) {
        return TestDesk(fineract.connection().url,
                        {.patience = 300ms, .connection = {.sqlUrl = sql ? fineract.tenant().url() : QUrl()}});
    }

    static QStringList keysIn(const StandInFineract& fineract) {
        QStringList keys;
        for (sql::Rows rows =
                 fineract.tenant()->select("SELECT idempotency_key FROM m_portfolio_command_source ORDER BY id");
             rows.next();)
            keys << rows.text();
        return keys;
    }

private slots:
    void anotherTenantsDatabaseIsNeverRead() {
        const StandInFineract fineract(Version::V2026);
        const TenantDatabase other(sql::Dialect::Postgres);
        fineract.tenant().add({.age = 1h});
        other.add({.age = 2h});
        const TestDesk desk(fineract.connection().url, {.connection = {.sqlUrl = other.url()}});
        QVERIFY_CONTAINS(errorOf(desk->sync()), "another tenant's");
        QCOMPARE(must(status(*desk)).open[Queue::Commands], 0);
    }

    void aFreedKeyIsUsedAgainUntilItWorks() {
        StandInFineract fineract(Version::V117);
        fineract.tenant().add({.id = 41, .key = "abc_RE41"});
        const TestDesk desk = deskOn(fineract);
        fineract.setOutcome(CommandStatus::Error);
        QCOMPARE(summaryOf(desk.retryAll()), "finished: 1 failed");
        fineract.setOutcome(CommandStatus::Processed);
        QCOMPARE(summaryOf(desk.retryAll()), "finished: 1 succeeded");
        QCOMPARE(keysIn(fineract), QStringList({"abc_RE41", "abc_RE42", "abc"}));
        QCOMPARE(desk.rows("state:resolved").at(0).item.attempts, 3);
    }

    void theSendersRetryUnderALongKeyClosesItsHashedFailure() {
        const StandInFineract fineract(Version::V117);
        const QByteArray key(62, 'k');
        const QString hash = QCryptographicHash::hash(key, QCryptographicHash::Sha256).toHex().left(40);
        fineract.tenant().add({.key = hash + "_RE1"});
        const TestDesk desk = deskOn(fineract);
        QCOMPARE(desk.outlooks(), QStringList{"Key uncertain"});
        fineract.tenant().add({.status = CommandStatus::Processed, .key = key, .payload = withdrawalOf(1)});
        QCOMPARE(desk.outlooks("state:any"), QStringList{"Resolved"});
    }

    void onMariaDbAKeyInAnotherCaseIsTheSameKey() {
        const StandInFineract fineract(Version::V117, sql::Dialect::MariaDb);
        fineract.tenant().add({.key = "abc_RE1"});
        fineract.tenant().add({.status = CommandStatus::Processed, .key = "ABC", .payload = withdrawalOf(1)});
        QCOMPARE(deskOn(fineract).outlooks("state:any"), QStringList{"Resolved"});
    }

    void aHeldKeyNeedsADecisionAndAMinute() {
        StandInFineract fineract(Version::V111);
        fineract.tenant().add({.key = "abc_RE1"});
        fineract.tenant().add({.statusCode = 409});
        fineract.tenant().add({.age = {}});
        fineract.tenant().add({.status = CommandStatus::UnderProcessing});
        const TestDesk desk = deskOn(fineract);
        QCOMPARE(desk.outlooks(),
                 QStringList({"Needs a new key", "Needs a new key", "Just failed", "Under processing"}));
        QCOMPARE(summaryOf(desk.retryAll()), "finished: 4 not-sent");
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 2 succeeded, 2 not-sent");
        QCOMPARE(keysIn(fineract).mid(4), QStringList({"rd-1", "rd-2"}));
        QCOMPARE(fineract.tenant()->integer("SELECT COUNT(*) FROM m_portfolio_command_source WHERE command_as_json = ?",
                                            QString::fromUtf8(withdrawalOf(1))),
                 2);
    }

    void workRedoneUnderAnotherKeyIsNotPaidAgain() {
        const StandInFineract fineract(Version::V111);
        fineract.tenant().add({});
        fineract.tenant().add({.status = CommandStatus::Processed, .payload = withdrawalOf(1)});
        for (const bool sql : {true, false})
            QCOMPARE(summaryOf(deskOn(fineract, sql).retryAll({.newKey = true})), "finished: 1 not-sent");
    }

    void aFreedKeyOlderThanThePurgeNeedsADecision() {
        StandInFineract fineract(Version::V117);
        fineract.answer("/configurations", shape("/configurations").replace("\"value\": 30", "\"value\": 7"));
        fineract.tenant().add({.key = "abc_RE1", .age = 24h * 8});
        const TestDesk desk = deskOn(fineract);
        QCOMPARE(desk.outlooks(), QStringList{"Ready"});
        fineract.answer("/jobs/short-name/COM_PURG", "{\"active\":true}");
        QCOMPARE(desk.outlooks(), QStringList{"Older than the purge"});
    }

    void aHoldForACheckerIsNotDone() {
        StandInFineract fineract(Version::V111);
        fineract.tenant().add({});
        fineract.setOutcome(CommandStatus::AwaitingApproval);
        const TestDesk desk = deskOn(fineract);
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 1 awaiting-approval");
        fineract.tenant().setStatus(2, CommandStatus::Rejected);
        QCOMPARE(desk.outlooks("state:any"), QStringList{"Rejected"});
    }

    void auditsAloneRetrySinglyAndNeverTwice() {
        const StandInFineract fineract(Version::V2026);
        fineract.tenant().add({});
        fineract.tenant().add({});
        fineract.tenant().add({.status = CommandStatus::UnderProcessing, .key = "rd-2", .payload = "{}", .age = {}});
        const TestDesk desk = deskOn(fineract, false);
        QCOMPARE(summaryOf(desk.retryAll({.newKey = true})), "finished: 2 not-sent");
        const auto retry = [&](const QString& id) {
            return summaryOf(desk.run(desk.plan(desk.find("id:" + id), Action::Retry, {.newKey = true})));
        };
        QCOMPARE(retry("1"), "finished: 1 succeeded");
        QCOMPARE(retry("2"), "finished: 1 unknown"); // 425, whose body is not an error.
        QCOMPARE(keysIn(fineract).mid(2), QStringList({"rd-2", "rd-1"}));
    }

    void passwordsOfAnOldServerNeverReachTheDisk() {
        const StandInFineract fineract(Version::V111);
        fineract.tenant().add(
            {.action = "CREATE", .entity = "USER", .url = "/users/template", .payload = "{\"password\":\"hunter22\"}"});
        const TestDesk desk = deskOn(fineract);
        QCOMPARE(desk.outlooks(), QStringList{"Masked payload"});
        QByteArray stored;
        for (QDirIterator files(desk.stateFolder(), QDir::Files, QDirIterator::Subdirectories); files.hasNext();) {
            if (QFile file(files.next()); file.open(QIODevice::ReadOnly))
                stored += file.readAll();
        }
        QVERIFY(stored.contains("/users/template") && !stored.contains("hunter22"));
    }

    void addingARouteFreesItsBlockedCases() {
        const StandInFineract fineract(Version::V111);
        fineract.tenant().add({.action = "BLOCK", .entity = "CARD", .url = "/cards/5"});
        const TestDesk before = deskOn(fineract);
        QCOMPARE(before.outlooks(), QStringList{"Unknown route"});
        const QString routes = before.stateFolder() + "/routes.csv";
        must(writePrivateFile(routes, "action,entity,method,path,stored_url\nBLOCK,CARD,PUT,/cards/{id},/cards/{id}"));
        const TestDesk after(fineract.connection().url,
                             {.stateFolder = before.stateFolder(),
                              .connection = {.sqlUrl = fineract.tenant().url(), .routesFile = routes}});
        QCOMPARE(after.outlooks(), QStringList{"Needs a new key"});
    }

    void anOutageLosesNothing() {
        StandInFineract fineract(Version::V2026);
        fineract.tenant().add({});
        const TestDesk desk = deskOn(fineract, false);
        QCOMPARE(desk.find().size(), 1U);
        fineract.answer("/audits", "", 503);
        fineract.tenant().add({});
        QCOMPARE(desk->sync().error().code, ErrorCode::Unavailable);
        QCOMPARE(must(status(*desk)).open[Queue::Commands], 1);
        fineract.route("/audits", {});
        QCOMPARE(desk.find().size(), 2U);
    }
};

REDRIVE_SUITE(FineractDeskTest)
#include "FineractDeskTest.moc"
