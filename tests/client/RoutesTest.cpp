#include "core/client/Routes.h"
#include "core/client/feeds/Keys.h"
#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"

#include <QTemporaryDir>

using namespace redrive;
using namespace redrive::client;
using namespace redrive::test;

class RoutesTest : public QObject {
    Q_OBJECT

    const QByteArray m_heading = "action,entity,method,path,stored_url\n";

    static QString requestFor(const Routes& routes, const QString& command, const QString& url) {
        const auto target = routes.find(command.section(' ', 0, 0), command.section(' ', 1), url, 77);
        return target ? target->method + ' ' + target->path : QString();
    }

private slots:
    void rebuildsTheRequest_data() {
        QTest::addColumn<QString>("command");
        QTest::addColumn<QString>("url");
        QTest::addColumn<QString>("request");
        QTest::newRow("a link is not the target") << "CREATE CLIENT" << "/clients/template" << "POST /clients";
        QTest::newRow("a chargeback's link would adjust")
            << "CHARGEBACK LOAN" << "/loans/4/transactions/9" << "POST /loans/4/transactions/9?command=chargeback";
        QTest::newRow("an id that the link lacks")
            << "DELETE STANDINGINSTRUCTION" << "/standinginstructions" << "PUT /standinginstructions/77?command=delete";
        QTest::newRow("a charge without an id")
            << "PAY LOANCHARGE" << "/loans/4/charges/null" << "POST /loans/4/charges?command=pay";
        QTest::newRow("a text id stays text") << "REVERSE JOURNALENTRY" << "/journalentries/a%2F#b;c"
                                              << "POST /journalentries/a%252F%23b%3Bc?command=reverse";
        QTest::newRow("dots are no id") << "REVERSE JOURNALENTRY" << "/journalentries/.." << "";
        QTest::newRow("an id adds no query") << "REVERSE JOURNALENTRY" << "/journalentries/1?command=x" << "";
        QTest::newRow("a word is no number") << "UPDATE CLIENT" << "/clients/template" << "";
        QTest::newRow("an unknown command") << "LAUNCH ROCKET" << "/clients/template" << "";
    }
    void rebuildsTheRequest() {
        QFETCH(QString, command);
        QFETCH(QString, url);
        QTEST(requestFor(must(Routes::load({})), command, url), "request");
    }

    void aDeploymentAddsAndReplacesRoutes() {
        const QTemporaryDir folder;
        const QString file = folder.filePath("routes.csv");
        must(writePrivateFile(file,
                              "\xEF\xBB\xBFOur routes\r\n\r\nAction name;Entity name;Method;Path;Query;Stored URL\r\n"
                              "BLOCK; CARD;post;/cards/{card_id};command=block;/cards/{card_id}\r\n;;;;;\r\n"
                              "CREATE;CLIENT;POST;/members;;/clients/template"));
        const Routes routes = must(Routes::load(file));
        QCOMPARE(requestFor(routes, "BLOCK CARD", "/cards/5"), "POST /cards/5?command=block");
        QCOMPARE(requestFor(routes, "CREATE CLIENT", "/clients/template"), "POST /members");
        QCOMPARE(requestFor(routes, "CREATE GROUP", "/groups/template"), "POST /groups");
        QVERIFY_CONTAINS(errorOf(Routes::load(file + 'x')), "routes.csvx");
    }

    void namesAFilesFault_data() {
        QTest::addColumn<QByteArray>("csv");
        QTest::addColumn<QString>("fault");
        QTest::newRow("no heading") << QByteArray("A,B,POST,/a,/a") << "column named action";
        QTest::newRow("a read") << QByteArray(m_heading + "\nA,B,GET,/a,/a") << "Row 3: the method";
        QTest::newRow("another host") << QByteArray(m_heading + "A,B,POST,@example.invalid/a,/a") << "is not a path";
        QTest::newRow("a way up") << QByteArray(m_heading + "A,B,POST,/../a,/a") << "is not a path";
        QTest::newRow("an id from nowhere")
            << QByteArray(m_heading + "A,B,POST,/a/{loan_id},/a") << "{loan_id} is not in";
        QTest::newRow("an open quote") << QByteArray(m_heading + "\"A,B") << "Row 2 has a stray";
    }
    void namesAFilesFault() {
        QFETCH(QByteArray, csv);
        QFETCH(QString, fault);
        QVERIFY_CONTAINS(errorOf(parseRoutes(csv)), fault);
    }

    void tellsARenameFromACallersKey_data() {
        QTest::addColumn<QString>("key");
        QTest::addColumn<int>("statusCode");
        QTest::addColumn<bool>("renames");
        QTest::addColumn<KeyState>("state");
        QTest::addColumn<QString>("original");
        const QString hex(40, 'a');
        QTest::newRow("its own id") << "abc_RE57" << 400 << true << KeyState::Freed << "abc";
        QTest::newRow("a caller's _RE1") << "abc_RE1" << 400 << true << KeyState::Held << "abc_RE1";
        QTest::newRow("a caller's _RE1, renamed") << "abc_RE1_RE57" << 400 << true << KeyState::Freed << "abc_RE1";
        QTest::newRow("a server that never renames") << "abc_RE57" << 400 << false << KeyState::Held << "abc_RE57";
        QTest::newRow("a lock conflict") << "abc_RE57" << 409 << true << KeyState::Held << "abc_RE57";
        QTest::newRow("a success") << "abc_RE57" << 200 << true << KeyState::Held << "abc_RE57";
        QTest::newRow("perhaps a hash") << hex + "_RE57" << 400 << true << KeyState::MaybeHashed << hex;
    }
    void tellsARenameFromACallersKey() {
        QFETCH(QString, key);
        QFETCH(int, statusCode);
        QFETCH(bool, renames);
        CommandRow row{.id = 57,
                       .status = statusCode == 200 ? CommandStatus::Processed : CommandStatus::Error,
                       .key = key,
                       .statusCode = statusCode};
        interpretKey(row, renames);
        QTEST(row.keyState, "state");
        QTEST(row.originalKey, "original");
    }
};

REDRIVE_SUITE(RoutesTest)
#include "RoutesTest.moc"
