#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"
#include "tests/support/engine/Inbox.h"

#include <QDir>
#include <QTcpServer>
#include <QTcpSocket>
#include <QUuid>
#include <proton/connection.hpp>
#include <proton/container.hpp>
#include <proton/delivery.hpp>
#include <proton/message.hpp>
#include <proton/messaging_handler.hpp>
#include <proton/receiver_options.hpp>
#include <proton/source_options.hpp>

namespace redrive::test {

namespace {

const QByteArray BadRow = "1,5.00,2027-03-01,Zo\xEB\r\n";

/// An engine whose policy gives the inbox's rejections to the action "first".
InboxEngine engineHandling(const QByteArray& actions, const QByteArray& settings = {}) {
    return InboxEngine(
        false, settings, "policies = 'p.xml'",
        {{"p.xml", "<faultPolicies xmlns='http://schemas.oracle.com/bpel/faultpolicy'><faultPolicy id='p'><Conditions>"
                   "<faultName xmlns:rjm='http://schemas.oracle.com/sca/rejectedmessages' name='rjm:partner'>"
                   "<condition><action ref='first'/></condition></faultName></Conditions><Actions><Action id='first'>" +
                       actions + "</Action></Actions></faultPolicy></faultPolicies>"}});
}

Json awaitHandler(const InboxEngine& engine, const char* member) {
    return engine.await("/recovery/rejections/1", [member](const Json& rejection) {
        return rejection["handler"][member].hasValue() && rejection["handler"][member].boolean() != false;
    })["handler"];
}

void checkFolder(const QString& path, const QString& pattern) {
    const QStringList names = QDir(path).entryList(QDir::Files, QDir::Name);
    QCOMPARE(names.size(), 2);
    QVERIFY2(QDir::match(pattern, names[0]), qPrintable(names[0]));
    QCOMPARE(must(readFile(path + '/' + names[0])), BadRow);
    const Json metadata = must(readFile(path + '/' + names[0] + "_metadata").and_then(Json::parse));
    QCOMPARE(metadata["file"].text() + ' ' + metadata["line"].text() + ' ' + metadata["column"].text(),
             "deposits.csv 2 memo");
}

/// Takes one message from a queue.
class QueueReader : public proton::messaging_handler {
public:
    QueueReader(const QString& broker, const QString& queue)
        : m_broker(broker.toStdString()), m_queue(queue.toStdString()) {}
    proton::message taken;

private:
    void on_container_start(proton::container& container) override { container.connect(m_broker); }
    void on_connection_open(proton::connection& connection) override {
        connection.open_receiver(m_queue, proton::receiver_options().source(proton::source_options().durability_mode(
                                              proton::terminus::UNSETTLED_STATE)));
    }
    void on_message(proton::delivery& delivery, proton::message& message) override {
        taken = message;
        delivery.connection().close();
    }

    std::string m_broker;
    std::string m_queue;
};

} // namespace

class HandlerTest : public QObject {
    Q_OBJECT

private slots:
    void writesUnderTheDataFolderByDefault() {
        const InboxEngine engine;
        engine.deliver(DepositsHeader + BadRow);
        awaitHandler(engine, "done");
        checkFolder(engine.dataFolder() + "/rejmsgs/partner", "1_*.dat");
    }

    void retriesAndShowsAFileHandlerThatFails() {
        const InboxEngine engine = engineHandling(
            "<fileAction><location>out</location><fileName>bad_%ID%_%TIMESTAMP%.csv</fileName></fileAction>");
        engine.writeFile("out", "in the way");
        engine.deliver(DepositsHeader + BadRow);
        awaitHandler(engine, "trouble");
        QCOMPARE(engine.call("GET", "/recovery/intake")["handlers"]["failing"].integer(), 1);
        QVERIFY(QFile::remove(engine.dataFolder() + "/out"));
        awaitHandler(engine, "done");
        checkFolder(engine.dataFolder() + "/out", "bad_1_20270302-*.csv");
    }

    void callsAWebService_data() {
        QTest::addColumn<QByteArray>("ending");
        QTest::addColumn<QByteArray>("expected");
        QTest::newRow("JSON") << QByteArray() << QByteArray("\"payload\":\"" + BadRow.toBase64() + "\"}");
        QTest::newRow("SOAP") << QByteArray("?WSDL|Service|Port")
                              << QByteArray("<MessagePayload>" + BadRow.toBase64() + "</MessagePayload>");
    }

    void callsAWebService() {
        QFETCH(QByteArray, ending);
        QFETCH(QByteArray, expected);
        QTcpServer service;
        QVERIFY(service.listen(QHostAddress::LocalHost));
        const InboxEngine engine =
            engineHandling("<invokeWS uri='http://ada:a%40b@127.0.0.1:" + QByteArray::number(service.serverPort()) +
                           "/bad" + ending + "'/>");
        engine.deliver(DepositsHeader + BadRow);
        for (const QByteArray status : {"503 Busy", "200 OK"}) {
            QTRY_VERIFY_WITH_TIMEOUT(service.hasPendingConnections(), 60'000);
            QTcpSocket* call = service.nextPendingConnection();
            QByteArray request;
            QTRY_VERIFY_WITH_TIMEOUT(request.append(call->readAll()).contains(expected), 60'000);
            QVERIFY(request.startsWith("POST /bad HTTP"));
            QVERIFY(request.contains("Authorization: Basic " + QByteArray("ada:a@b").toBase64()));
            call->write("HTTP/1.1 " + status + "\r\nConnection: close\r\nContent-Length: 0\r\n\r\n");
        }
        QCOMPARE(awaitHandler(engine, "done")["tries"].integer(), 2);
    }

    void runsAProgramWithoutAShellAndFollowsItsAnswer() {
        const InboxEngine engine =
            engineHandling("<javaAction className='Keep' defaultAction='file'/></Action><Action id='file'>"
                           "<fileAction><location>out</location><fileName>bad.csv</fileName></fileAction>",
                           "[programs.Keep]\ncommand = ['tee', 'kept; $x']");
        engine.deliver(DepositsHeader + BadRow);
        awaitHandler(engine, "done");
        const Json given = must(readFile(engine.dataFolder() + "/kept; $x").and_then(Json::parse));
        QCOMPARE(QByteArray::fromBase64(given["payload"].bytes()), BadRow);
        checkFolder(engine.dataFolder() + "/out", "bad_1.csv");
    }

    void aMessageChoosesNoArgumentAndNoPath() {
        const InboxEngine engine =
            engineHandling("<javaAction className='Keep' defaultAction='file'/></Action><Action id='file'>"
                           "<fileAction><location>out</location><fileName>{memo}%ID%.csv</fileName></fileAction>",
                           "[programs.Keep]\ncommand = ['tee', '{memo}']");
        const QByteArray row = "1,x,2027-03-02,../chosen\n";
        engine.deliver(DepositsHeader + row, "--chosen %ID% $(chosen).csv");
        awaitHandler(engine, "done");
        QVERIFY(QFile::exists(engine.dataFolder() + "/{memo}"));
        QCOMPARE(must(readFile(engine.dataFolder() + "/out/{memo}1.csv")), row);
        QCOMPARE(QDir(engine.dataFolder()).entryList({"*chosen*"}), QStringList());
    }

    void endsAProgramThatHangs() {
        const InboxEngine engine =
            engineHandling("<javaAction className='Hang' defaultAction='stop'/></Action><Action id='stop'><abort/>",
                           "[programs.Hang]\ncommand = ['sleep', '600']\ntimeout = 0.05");
        engine.deliver(DepositsHeader + BadRow);
        QVERIFY_CONTAINS(awaitHandler(engine, "trouble")["trouble"].text(), "did not end");
    }

    void showsABrokerThatDoesNotAnswerWithoutItsPassword() {
        QTcpServer silent;
        QVERIFY(silent.listen(QHostAddress::LocalHost));
        const InboxEngine engine = engineHandling(
            "<enqueue uri='amqp://me:hidden@127.0.0.1:" + QByteArray::number(silent.serverPort()) + "/bad'/>",
            "handler_timeout = 0.2");
        engine.deliver(DepositsHeader + BadRow);
        const QString handler = QString::fromUtf8(awaitHandler(engine, "trouble").raw());
        QVERIFY_CONTAINS(handler, "in time");
        QVERIFY(!handler.contains("hidden"));
    }

    void sendsToARealQueue_data() {
        QTest::addColumn<bool>("oracleForm");
        QTest::newRow("an AMQP address") << false;
        QTest::newRow("Oracle's address") << true;
    }

    void sendsToARealQueue() {
        QFETCH(bool, oracleForm);
        const QByteArray broker = qgetenv("REDRIVE_TEST_BROKER");
        QVERIFY2(!broker.isEmpty(), "Run it through tests/run, which starts RabbitMQ.");
        const QByteArray queue = "rejected-" + QUuid::createUuid().toByteArray(QUuid::Id128);
        const QByteArray uri =
            (oracleForm ? QByteArray("jdbc:oracle:thin:@db:1521:sid#user/password#") : broker + '/') + queue;
        const InboxEngine engine = engineHandling("<enqueue uri='" + uri + "'/>",
                                                  oracleForm ? QByteArray("broker = '" + broker + "'") : QByteArray());
        engine.deliver(DepositsHeader + BadRow);
        QCOMPARE(awaitHandler(engine, "target")["trouble"].text(), QString());

        QueueReader reader(broker, queue);
        proton::container container(reader);
        container.run();
        QCOMPARE(QByteArray::fromStdString(proton::get<proton::binary>(reader.taken.body())), BadRow);
        QCOMPARE(proton::get<std::string>(reader.taken.properties().get("cause")), "record.encoding");
        QVERIFY(reader.taken.durable());
    }
};

REDRIVE_SUITE(HandlerTest)

} // namespace redrive::test

#include "HandlerTest.moc"
