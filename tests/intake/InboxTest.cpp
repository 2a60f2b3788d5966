#include "tests/support/engine/Inbox.h"
#include "core/domain/PrivateFiles.h"
#include "core/sql/Database.h"
#include "tests/support/engine/BothStores.h"

#include <QDir>

namespace redrive::test {

namespace {

const QByteArray Mixed = QByteArray(DepositsHeader) +
                         "1,10.00,2027-03-01,a\n1,20.50,01/02/2027,b\r\n1,x,2027-03-01,c\n1,4.25,2027-03-01,d\n";
const QByteArray OneDeposit = QByteArray(DepositsHeader) + "1,10.00,2027-03-01,a\n";

QString shareOf(const Json& file, const char* name) {
    return file[name]["records"].text() + ' ' + file[name]["amounts"]["USD"].text();
}

auto inState(const char* state) {
    return [state](const Json& json) { return json["state"].text() == state; };
}

} // namespace

class InboxTest : public QObject {
    Q_OBJECT

private slots:
    void initTestCase_data() { onBothStores(); }

    void entersTheGoodAndKeepsTheBad() {
        const InboxEngine engine(onPostgres());
        const Json file = engine.deliver(Mixed);
        QCOMPARE(shareOf(file, "received"), "4 34.75");
        QCOMPARE(shareOf(file, "accepted"), "2 14.25");
        QCOMPARE(shareOf(file, "rejected"), "2 20.50");
        QCOMPARE(engine.settledBalance(), "14.25");
        QCOMPARE(must(readFile(engine.archived(file))), Mixed);

        const Json first = engine.rejection(1);
        QCOMPARE(first["file"].text() + ' ' + first["line"].text() + ' ' + first["column"].text(),
                 "deposits.csv 3 date");
        QVERIFY_CONTAINS(first["reason"].text(), "date_format");
        QCOMPARE(QByteArray::fromBase64(first["bytes"].bytes()), "1,20.50,01/02/2027,b\r\n");
    }

    void waitsForAFileThatIsStillBeingWritten() {
        const InboxEngine engine(onPostgres());
        QFile slow(engine.dataFolder() + "/inbox/slow.csv");
        QVERIFY(slow.open(QIODevice::WriteOnly | QIODevice::Unbuffered));
        slow.write("account,date,memo,amount\n1,2027-03-01,a,12");
        engine.writeFile("inbox/upload.csv.part", Mixed);
        engine.deliver(OneDeposit);
        QVERIFY(slow.exists());
        slow.write("5.00\n");
        slow.close();
        engine.await("/recovery/intake", [](const Json& intake) {
            return shareOf(intake["files"].children().at(0), "accepted") == "1 125.00";
        });
        QCOMPARE(engine.settledBalance(), "135.00");
    }

    void resubmitsOnce() {
        const InboxEngine engine(onPostgres());
        engine.deliver(Mixed);
        const QByteArray cells = "{\"date\":\"2027-02-01\"}";
        QCOMPARE(engine.resubmit(1).code(), "record.date.ambiguous");
        QCOMPARE(engine.resubmit(1, "{\"day\":\"1\"}").code(), "record.edit.invalid");
        QCOMPARE(engine.send("POST", "/recovery/rejections/1/resubmission", cells, {}, "maker").status, 403);
        const Reply sent = engine.resubmit(1, cells, "k");
        QCOMPARE(sent.json()["transactionId"].integer(), 3);
        QVERIFY(engine.resubmit(1, cells, "k").replayed);
        QCOMPARE(engine.resubmit(1, cells, "other").status, 409);
        QCOMPARE(engine.resubmit(1).status, 409);
        QCOMPARE(engine.settledBalance(), "34.75");
        QCOMPARE(engine.rejection(1)["cells"]["date"].text(), "01/02/2027");
        QCOMPARE(shareOf(engine.call("GET", "/recovery/intake/files/1"), "resubmitted"), "1 20.50");

        QCOMPARE(engine.call("POST", "/recovery/intake/files/1/returns", "{\"ids\":[1,2]}")["ids"].raw().toByteArray(),
                 "[2]");
        QCOMPARE(engine.resubmit(2, "{\"amount\":1}").code(), "error.msg.rejection.returned");
        QCOMPARE(engine.resubmit(2, "{\"amount\":1}", {}, "?evenIfReturned=true").status, 200);
    }

    void holdsAFileDeliveredTwice() {
        const InboxEngine engine(onPostgres());
        engine.deliver(OneDeposit);
        QCOMPARE(
            engine.deliver("\xEF\xBB\xBF" + QByteArray(OneDeposit).replace("\n", "\r\n"), "again.csv")["state"].text(),
            "rejected");
        QCOMPARE(engine.rejection(1)["cause"].text(), "file.duplicate");
        QCOMPARE(engine.resubmit(1).status, 409);
        QCOMPARE(engine.settledBalance(), "10.00");
        QCOMPARE(engine.resubmit(1, {}, {}, "?evenIfDuplicate=true").status, 202);
        engine.await("/recovery/rejections/1", inState("resubmitted"));
        QCOMPARE(engine.settledBalance(), "20.00");
        engine.deliver(DepositsHeader);
        QCOMPARE(engine.deliver(DepositsHeader)["state"].text(), "done");
    }

    void rejectsAWholeFileAndNeverEntersItTwice() {
        InboxEngine engine(onPostgres(), "reject = 'file'");
        QCOMPARE(shareOf(engine.deliver(Mixed), "rejected"), "4 34.75");
        QVERIFY_CONTAINS(engine.rejection(1)["reason"].text(), "2 of its 4 records");
        QCOMPARE(QByteArray::fromBase64(engine.rejection(1)["bytes"].bytes()), Mixed);
        QCOMPARE(engine.settledBalance(), "0.00");

        engine.restartWith({});
        QCOMPARE(engine.deliver(Mixed)["state"].text(), "done");
        QCOMPARE(engine.resubmit(1).status, 202);
        QCOMPARE(engine.await("/recovery/rejections/1", inState("open"))["cause"].text(), "file.duplicate");
        QCOMPARE(engine.settledBalance(), "14.25");
    }

    void retriesAFileThatCannotBeRead_data() {
        QTest::addColumn<bool>("ownCount");
        QTest::newRow("by its own count") << true;
        QTest::newRow("by the global count") << false;
    }

    void retriesAFileThatCannotBeRead() {
        QFETCH(bool, ownCount);
        InboxEngine engine(onPostgres(), "max_file_bytes = 10");
        const QString path = engine.archived(engine.deliver(OneDeposit));
        QCOMPARE(engine.rejection(1)["cause"].text(), "file.too.large");
        engine.restartWith(ownCount ? "retry = { count = 2, interval = 0.01 }" : "");
        const QString setting = "/configurations/name/inbound-retry-count";
        engine.call("PUT", setting, "{\"enabled\":false,\"value\":0}");
        QVERIFY(QFile::rename(path, path + ".away"));
        engine.resubmit(1);
        if (!ownCount) {
            engine.await("/recovery/intake/files/1", [](const Json& file) { return file["tries"].integer() >= 2; });
            QCOMPARE(engine.rejection(1)["state"].text(), "rereading");
            engine.call("PUT", setting, "{\"enabled\":true}");
        }
        const Json rejected = engine.await("/recovery/rejections/1", inState("open"));
        QCOMPARE(rejected["cause"].text(), "file.unreadable");
        QVERIFY_CONTAINS(rejected["reason"].text(), ownCount ? "tried 3 times" : "Cannot open");
        QVERIFY(QFile::rename(path + ".away", path));
        engine.resubmit(1);
        engine.await("/recovery/rejections/1", inState("resubmitted"));
        QCOMPARE(engine.settledBalance(), "10.00");
    }

    void readsTheOriginalBytesAgainUnderNewSettings() {
        InboxEngine engine(onPostgres());
        const QByteArray binary = QByteArrayLiteral("\x00\xFF\x01\x80\n");
        engine.deliver("Title\nmemo;date;amount;account\nZo\xEB;2027-03-01;7,50;1\n" + binary);
        QCOMPARE(engine.resubmit(1, "{\"amount\":\"8\"}").code(), "record.encoding");
        engine.restartWith("encoding = 'ISO-8859-1'");
        QCOMPARE(engine.rejection(1)["passesNow"].boolean(), true);
        QCOMPARE(engine.rejection(2)["passesNow"].boolean(), false);
        QCOMPARE(QByteArray::fromBase64(engine.rejection(2)["bytes"].bytes()), binary);
        const QString transaction = engine.resubmit(1).json()["transactionId"].text();
        QVERIFY_CONTAINS(QString::fromUtf8(engine.call("GET", "/recovery/transactions/" + transaction).raw()), "Zoë");
        QCOMPARE(engine.settledBalance(), "7.50");
    }

    void keepsTheStartOfALineTooLongToHold() {
        const InboxEngine engine(onPostgres());
        const Json file = engine.deliver(DepositsHeader + QByteArray(33 << 20, 'x') + "\n1,3.00,2027-03-01,after\n");
        QCOMPARE(shareOf(file, "accepted"), "1 3.00");
        const auto store = engine.database();
        QCOMPARE(store->integer("SELECT size FROM rejections"), (33 << 20) + 1);
        QCOMPARE(store->integer("SELECT length(bytes) FROM rejection_bytes"), 32 << 20);
    }

    void leavesALinkAloneAndSaysSo() {
        const InboxEngine engine(onPostgres());
        QVERIFY(QFile::link(engine.dataFolder() + "/redrive.toml", engine.dataFolder() + "/inbox/link.csv"));
        const Json intake = engine.await("/recovery/intake", [](const Json& json) {
            return json["inboxes"].children().at(0)["trouble"].hasValue();
        });
        QVERIFY(intake["files"].children().empty());
    }
};

REDRIVE_SUITE(InboxTest)

} // namespace redrive::test

#include "InboxTest.moc"
