#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "tests/support/core/Suite.h"

#include <QJsonDocument>
#include <QRandomGenerator>

using namespace redrive;
using namespace redrive::test;

class JsonTest : public QObject {
    Q_OBJECT
private slots:
    void keepsEachNumberAsWritten() {
        const Json json = must(Json::parse(R"({"big": 1234567890123.123456 ,"zero":10.10})"));
        QCOMPARE(json["big"].text(), "1234567890123.123456");
        QCOMPARE(json["zero"].text(), "10.10");
    }

    void knowsWhereEachValueStands() {
        const QByteArray source = " {\"a\" : [ 1 , {\"b\":null} , [ ] ]\n, \"c\":\"x\\\"y\" , \"d\":true } ";
        const Json json = must(Json::parse(source));
        QCOMPARE(json["a"].raw().toByteArray(), "[ 1 , {\"b\":null} , [ ] ]");
        QCOMPARE(source.mid(json["c"].offset(), json["c"].raw().size()), "\"x\\\"y\"");
        QCOMPARE(json["c"].text(), "x\"y");
        QCOMPARE(json["d"].boolean(), true);
        QVERIFY(!json["c"]["deeper"].hasValue());
    }

    void theLastOfARepeatedNameCounts() { QCOMPARE(must(Json::parse(R"({"a":1,"a":2})"))["a"].integer(), 2); }

    void refuses_data() {
        QTest::addColumn<QByteArray>("source");
        QTest::addColumn<QString>("cause");
        QTest::newRow("nothing") << QByteArray(" ") << "empty";
        QTest::newRow("no closing brace") << QByteArray(R"({"a":1)") << "broken";
        QTest::newRow("a trailing comma") << QByteArray(R"({"a":1,})") << "broken";
        QTest::newRow("two values") << QByteArray("1],[2") << "broken";
        QTest::newRow("an array left open") << QByteArray("[1") << "broken";
        QTest::newRow("a misspelt word") << QByteArray(R"({"a":nul})") << "broken";
        QTest::newRow("a leading zero") << QByteArray(R"({"a":01})") << "number";
        QTest::newRow("an open string") << QByteArray("{\"a\":\"x}") << "closing quote";
        QTest::newRow("Latin-1") << QByteArray("{\"a\":\"\xe9\"}") << "UTF-8";
        QTest::newRow("deep nesting") << QByteArray(5000, '[') + QByteArray(5000, ']') << "nested";
    }
    void refuses() {
        QFETCH(QByteArray, source);
        QFETCH(QString, cause);
        QVERIFY_CONTAINS(errorOf(Json::parse(source)), cause);
    }

    void acceptsNoDamageThatQtRefuses() {
        QRandomGenerator random(7);
        const QByteArray sound = R"({"a":[1,2.5,{"b":null}],"c":"text","d":true,"e":{}})";
        const QByteArray marks = "{}[],:\" 1x";
        int accepted = 0;
        for (int round = 0; round < 20000; ++round) {
            QByteArray source = sound;
            for (int change = random.bounded(1, 3); change > 0; --change)
                source.replace(random.bounded(source.size()), random.bounded(2),
                               marks.mid(random.bounded(marks.size()), random.bounded(2)));
            if (Json::parse(source)) {
                ++accepted;
                QVERIFY2(!QJsonDocument::fromJson(source).isNull(), source.constData());
            }
        }
        QVERIFY(accepted > 1000);
    }

    void anyTextSurvivesWriting() {
        const QString text = QString("quote \" slash \\ tab \t line \n nul ") + QChar(0) + " Ọbí 😀";
        QCOMPARE(must(Json::parse(JsonObject().add("text", text).text()))["text"].text(), text);
    }

    void prettyTextKeepsScalars() {
        QCOMPARE(must(Json::parse(R"({"a":10.10,"b":[true]})")).pretty(),
                 "{\n  \"a\": 10.10,\n  \"b\": [\n    true\n  ]\n}");
    }
};

REDRIVE_SUITE(JsonTest)
#include "JsonTest.moc"
