#include "core/engine/policies/FaultTest.h"
#include "tests/support/core/Mutations.h"
#include "tests/support/core/Suite.h"

#include <QRegularExpression>

namespace redrive::test {

class ConditionFuzzTest : public QObject {
    Q_OBJECT

    static bool holds(const QString& condition) {
        const engine::policies::Fault fault{engine::policies::BindingFault, "no.funds", "It is short.", 403,
                                            R"({"customer":{"id":[1011,7]},"a":{"a":"x"}})"};
        return must(engine::policies::parseFaultTest(condition))(fault);
    }

private slots:
    void whatIsReadObeysLogic() {
        Mutations mutations({"$fault.code='403'", "$fault.status >= 400 and $fault.status < 500.5",
                             "contains($fault/message, \"short\") or $fault/a/a = 'x'",
                             "true() and (false() or -1 < 0)", "not(starts-with($fault.body/ns:customer/id, 10))",
                             "$fault.customer/id != 8"},
                            {"(", ")", ",", "not(", " and ", " or ", "=", "<=", "/a", "$fault", ":", "()"});
        std::array<int, 2> verdicts{};
        for (int round = 0; round < fuzzRounds(5000); ++round) {
            const QString text = mutations.next();
            if (const auto test = engine::policies::parseFaultTest(text); !test) {
                QVERIFY2(test.error().code == ErrorCode::InvalidInput, shownInput(text));
                continue;
            }
            const bool verdict = holds(text);
            ++verdicts.at(verdict ? 1 : 0);
            // Anything longer might pass a limit once it is wrapped.
            if (text.size() > 400)
                continue;
            QVERIFY2(holds("not(" + text + ')') != verdict && holds(text + " or true()"), shownInput(text));
            QVERIFY2(holds("true() and (" + text + ')') == verdict, shownInput(text));
        }
        QVERIFY(verdicts[0] > 50 && verdicts[1] > 500);
    }

    /// A number that is read, and then fits no comparison, would switch its condition off unseen.
    void aNumberThatIsReadEqualsItself() {
        static const QRegularExpression oneNumber(R"(\A-?[\d.]+\z)", QRegularExpression::UseUnicodePropertiesOption);
        Mutations mutations({"403", "-7", "0.000001", "1234567890123.5"}, {"1", "000"});
        int read = 0;
        for (int round = 0; round < fuzzRounds(2000); ++round) {
            const QString number = mutations.next();
            const QString text = number + " = " + number;
            if (oneNumber.match(number).hasMatch() && engine::policies::parseFaultTest(text)) {
                ++read;
                QVERIFY2(holds(text), shownInput(text));
            }
        }
        QVERIFY(read > 200);
    }

    void depthIsLimited() {
        const auto nested = [](int depth) { return QString("not(").repeated(depth) + "1" + QString(depth, ')'); };
        QVERIFY(holds(nested(166)));
        QVERIFY_CONTAINS(errorOf(engine::policies::parseFaultTest(nested(167))), "more than 500 parts");
        QVERIFY(!holds("$fault" + QString("/a").repeated(4900)));
        for (const QString& text : {nested(500'000), "$fault" + QString("/a").repeated(1'000'000)})
            QVERIFY_CONTAINS(errorOf(engine::policies::parseFaultTest(text)), "longer than 10,000 characters");
    }
};

REDRIVE_SUITE(ConditionFuzzTest)

} // namespace redrive::test

#include "ConditionFuzzTest.moc"
