#include "core/desk/Edit.h"
#include "core/desk/commands/Causes.h"
#include "tests/support/core/Suite.h"

using namespace redrive;
using namespace redrive::desk;
using namespace redrive::test;

class EditTest : public QObject {
    Q_OBJECT

    static QByteArray payload() {
        return R"({ "id":"007", "amount" : 10.10,"on":true, "tags":[{"a":1}], "dueDate":"2027-01-02","dateFormat":"yyyy-MM-dd" })";
    }

private slots:
    void changesOnlyItsField_data() {
        QTest::addColumn<Edit>("edit");
        QTest::addColumn<QString>("before");
        QTest::addColumn<QString>("after");
        QTest::newRow("text stays text") << Edit{"id", "8"} << R"("007")" << R"("8")";
        QTest::newRow("text cannot add a field") << Edit{"id", "\",\"x\":\""} << "\"007\"" << "\"\\\",\\\"x\\\":\\\"\"";
        QTest::newRow("a number keeps its digits")
            << Edit{"amount", "1234567890123.123450"} << "10.10" << "1234567890123.123450";
        QTest::newRow("a nested field") << Edit{"tags.0.a", "2"} << R"("a":1)" << R"("a":2)";
        QTest::newRow("a new field") << Edit{"note", "hi"} << " }" << R"(,"note":"hi" })";
        QTest::newRow("removing the first") << Edit{"id"} << R"( "id":"007",)" << "";
        QTest::newRow("removing another") << Edit{"on"} << R"(,"on":true)" << "";
        QTest::newRow("removing the only one") << Edit{"tags.0.a"} << R"("a":1)" << "";
    }
    void changesOnlyItsField() {
        QFETCH(Edit, edit);
        QFETCH(QString, before);
        QFETCH(QString, after);
        QCOMPARE(must(applyEdits(payload(), {edit})).payload, payload().replace(before.toUtf8(), after.toUtf8()));
    }

    void refuses_data() {
        QTest::addColumn<Edit>("edit");
        QTest::addColumn<QString>("cause");
        QTest::newRow("words for a number") << Edit{"amount", "1,5"} << "takes a number";
        QTest::newRow("too fine an amount") << Edit{"amount", "0.1234567"} << "six decimal places";
        QTest::newRow("a wrong date") << Edit{"dueDate", "02/01/2027"} << "yyyy-MM-dd";
        QTest::newRow("a missing parent") << Edit{"none.a", "1"} << "no field";
        QTest::newRow("removing what is absent") << Edit{"none"} << "no field";
        QTest::newRow("a password") << Edit{"password", "x"} << "never stored";
    }
    void refuses() {
        QFETCH(Edit, edit);
        QFETCH(QString, cause);
        QVERIFY_CONTAINS(errorOf(applyEdits(payload(), {edit})), cause);
    }

    void aCauseWithNoCodeIsItsMessageWithoutIdsAndDates() {
        QCOMPARE(causeOf(500, R"({"Exception":"Loan 4711 (LN-20x) locked since 2027-01-02 and 3 March 2026."})").key,
                 "Loan … (…) locked since … and …");
    }
};

REDRIVE_SUITE(EditTest)
#include "EditTest.moc"
