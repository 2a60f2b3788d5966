#include "core/desk/Detail.h"
#include "core/desk/rejections/Repairs.h"
#include "core/domain/PrivateFiles.h"
#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"
#include "tests/support/desk/Redrivectl.h"
#include "tests/support/desk/TestDesk.h"
#include "tests/support/engine/Inbox.h"

namespace redrive::test {

using desk::Fix;

namespace {

constexpr auto Rejections = desk::Queue::Rejections;
const QStringList Yes{"--yes", "--reason", "a test"};
const QByteArray ThreeBad =
    QByteArray(DepositsHeader) +
    "1,1.00,2027-03-01,good\n1,20.00,01/02/2027,a\n1,\"3,000\",02/01/2027,=b\n1,4O0,2027-03-01,c\n";

QString countsIn(const Json& counts) {
    QStringList parts;
    for (const Json& each : counts.children()) {
        if (each.integer() > 0)
            parts << each.text() + ' ' + QString::fromUtf8(each.name());
    }
    return parts.join(", ");
}

} // namespace

class RejectionQueueTest : public QObject {
    Q_OBJECT

private slots:
    void sendsOnlyTheCorrectedVersionAndOnlyOnce() {
        const InboxEngine engine;
        engine.deliver(ThreeBad);
        const Redrivectl ctl(engine.baseUrl());
        QCOMPARE(ctl.json({"status"})["queues"]["rejections"].integer(), 3);
        QCOMPARE(ctl.json({"causes", "rejections"}).children().size(), 3);
        QCOMPARE(ctl.json({"list", "rejections", "--filter", "cause:record.date.ambiguous"})
                     .children()
                     .at(0)["amount"]
                     .text(),
                 "20.00");
        QCOMPARE(ctl.run(QStringList{"retry", "rejections", "--id", "1", "--set", "day=1"} + Yes).status, 2);
        QCOMPARE(countsIn(ctl.json(QStringList{"retry", "rejections", "--id", "1", "--set", "date=2027-02-01"} +
                                   Yes)["outcome"]),
                 "1 succeeded");
        QCOMPARE(countsIn(ctl.json(QStringList{"retry", "rejections", "--filter", "state:any"} + Yes, 1)["plan"]),
                 "2 blocked, 1 alreadyDone");
        QCOMPARE(engine.settledBalance(), "21.00");
        const Json shown = ctl.json({"show", "rejections", "1"});
        QCOMPARE(shown["original"].text(), "1,20.00,01/02/2027,a\n");
        QCOMPARE(shown["transactionId"].text(), "2");
    }

    void repairsManyFromTheCommandLine() {
        const InboxEngine engine;
        engine.deliver(ThreeBad);
        const Redrivectl ctl(engine.baseUrl());
        const QStringList repair{"repair", "--all",     "--dates", "dd/MM/yyyy", "--decimal-mark",
                                 ".",      "--replace", "O",       "--with",     "0"};
        QCOMPARE(ctl.json(repair + QStringList{"--dry-run"}).children().at(1)["changes"].children().size(), 2);
        QCOMPARE(countsIn(ctl.json({"retry", "rejections", "--all", "--dry-run"}, 1)["plan"]), "3 blocked");
        ctl.json(repair);
        QCOMPARE(countsIn(ctl.json(QStringList{"retry", "rejections", "--all"} + Yes)["outcome"]), "3 succeeded");
        QCOMPARE(engine.settledBalance(), "3421.00");
        QCOMPARE(ctl.json({"journal", "--filter", "action:repair"}).children().size(), 3);
        const Json file = ctl.json({"files", "list"}).children().at(0);
        QCOMPARE(file["resubmitted"]["amounts"]["USD"].text() + ' ' + file["open"].text(), "3420.00 0");
    }

    void aReturnedRowNeedsADecision() {
        const InboxEngine engine;
        engine.deliver(ThreeBad);
        const Redrivectl ctl(engine.baseUrl());
        const QString path = engine.dataFolder() + "/returned.csv";
        QVERIFY(ctl.run(QStringList{"files", "return", "1", "--output", path + "/no/such"} + Yes).status != 0);
        QVERIFY(!engine.rejection(1)["returned"].hasValue());
        ctl.json(QStringList{"retry", "rejections", "--id", "3", "--set", "amount=400"} + Yes);
        QCOMPARE(ctl.json(QStringList{"files", "return", "1", "--output", path} + Yes)["returned"].integer(), 2);
        const QString returned = QString::fromUtf8(must(readFile(path)));
        QCOMPARE(returned.count('\n'), 3);
        for (const char* part : {"01/02/2027", "date_format", "'=b"})
            QVERIFY_CONTAINS(returned, part);

        const QStringList retry = QStringList{"retry", "rejections", "--id", "1", "--set", "date=2027-02-01"} + Yes;
        QCOMPARE(countsIn(ctl.json(retry, 1)["plan"]), "1 needsDecision");
        QCOMPARE(countsIn(ctl.json(retry + QStringList{"--new-key"})["outcome"]), "1 succeeded");
        // The partner mends the other row in the return file itself.
        const QStringList lines = returned.split('\n');
        engine.deliver(
            QString(lines[0] + '\n' + lines[2]).replace("3,000", "3000").replace("02/01/2027", "2027-01-02").toUtf8());
        QCOMPARE(engine.settledBalance(), "3421.00");
    }

    void releasesAHeldFileOnlyByDecision() {
        const InboxEngine engine;
        const QByteArray file = QByteArray(DepositsHeader) + "1,5.00,2027-03-01,a\n";
        engine.deliver(file);
        engine.deliver(file);
        const Redrivectl ctl(engine.baseUrl());
        QCOMPARE(countsIn(ctl.json(QStringList{"retry", "rejections", "--all", "--new-key"} + Yes, 1)["plan"]),
                 "1 needsDecision");
        QCOMPARE(
            countsIn(ctl.json(QStringList{"retry", "rejections", "--id", "1", "--even-if-alike"} + Yes)["outcome"]),
            "1 succeeded");
        QCOMPARE(engine.settledBalance(), "10.00");
    }

    void changesTheGlobalCountWhileRunning() {
        const InboxEngine engine;
        const Redrivectl ctl(engine.baseUrl());
        QCOMPARE(ctl.json({"inbound-retries", "show"})["count"].integer(), 5);
        QCOMPARE(ctl.json(QStringList{"inbound-retries", "set", "unlimited"} + Yes)["count"].kind(), Json::Kind::Null);
        QCOMPARE(ctl.json(QStringList{"inbound-retries", "set", "2"} + Yes)["count"].integer(), 2);
    }

    void twoDesksCannotBothSendAndAChangedRepairIsNotSent() {
        const InboxEngine engine;
        engine.deliver(ThreeBad);
        const TestDesk one(engine.baseUrl());
        const TestDesk other(engine.baseUrl(), {.user = "operator2"});
        const auto repair = [](const TestDesk& desk, const QString& amount) {
            const desk::CaseRefs refs = desk.find("id:3", Rejections);
            const Fix fix{Fix::Kind::Set, "amount", amount, {}, Fix::Scope::AllRows};
            must(saveRepairs(*desk, must(applyFixes(must(repairableRecords(*desk, refs)), {fix}))));
            return desk.plan(refs);
        };
        const desk::Plan stale = repair(one, "4");
        const desk::Plan first = repair(one, "400");
        const desk::Plan second = repair(other, "40");
        QCOMPARE(one.run(stale).count(desk::Outcome::NotSent), 1);
        QCOMPARE(summaryOf(one.run(first)), "finished: 1 succeeded");
        QCOMPARE(other.run(second).count(desk::Outcome::NotSent), 1);
        QCOMPARE(engine.settledBalance(), "401.00");
    }

    void aSurplusMustBeClearedOnPurpose() {
        const InboxEngine engine;
        engine.deliver(QByteArray(DepositsHeader) + "1,1,234.50,2027-03-01,a\n");
        const TestDesk desk(engine.baseUrl());
        const desk::CaseRefs refs = desk.find({}, Rejections);
        desk::Edits edits{{"date", "2027-03-01"}};
        QCOMPARE(desk.plan(refs, desk::Action::Retry, {}, edits).items.at(0).reason, desk::Reason::NeedsRepair);
        edits.insert(edits.end(), {{"amount", "1234.50"}, {"(surplus)", ""}});
        desk.run(desk.plan(refs, desk::Action::Retry, {}, edits));
        QCOMPARE(engine.settledBalance(), "1234.50");
    }

    void previewsAHugeRecordInPartAndSendsItWhole() {
        InboxEngine engine;
        const QByteArray memo(30'000'000, 'm');
        const QByteArray row = "1,5.00,2027-03-01," + memo + "\r\n";
        engine.deliver(DepositsHeader + row);
        const TestDesk desk(engine.baseUrl());
        const desk::CaseRefs refs = desk.find({}, Rejections);
        const desk::Detail detail = must(caseDetail(*desk, refs.at(0)));
        QVERIFY(detail.partial && detail.payloadBytes == row.size() && detail.preview.size() < 10'000);
        QVERIFY(must(originalBytes(*desk, refs[0])).bytes == row);

        engine.restartWith("max_record_bytes = 32000000");
        QCOMPARE(desk.outlooks({}, Rejections), QStringList{"Ready"});
        QCOMPARE(summaryOf(desk.run(desk.plan(refs, desk::Action::Retry, {}, {{"amount", "6.00"}}))),
                 "finished: 1 succeeded");
        QCOMPARE(engine.settledBalance(), "6.00");
        QVERIFY(engine.database()->integer("SELECT length(payload) FROM flow_payloads") > memo.size());
    }
};

REDRIVE_SUITE(RejectionQueueTest)

} // namespace redrive::test

#include "RejectionQueueTest.moc"
