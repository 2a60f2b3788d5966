#include "core/desk/Filter.h"
#include "tests/support/core/Mutations.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

class FilterFuzzTest : public QObject {
    Q_OBJECT

    static Mutations filters() {
        return {{"cause:a.b maker:ada", "amount>100.5 attempts>=3", "age>2h took<1w", "owner:none currency!=USD",
                 R"(command:"Create ""a"" client" rent)", "state:any outlook:ready", "due:2027-01-02 id:7",
                 "opened:2027-01-02T06:00Z..2027-01-02T07:00+01:00", "closed>=2027-01-02 retried<2027-01-02T06:00:00Z"},
                {":", "=", "!=", "<", ">=", "..", "\"\"", "e9", "w", "Z", "+14:00", "4294967295", "state:", "amount"}};
    }

    static bool passes(const QString& text, const desk::Case& item) {
        const std::function<desk::Reason(const desk::Case&)> outlook = [](const desk::Case&) { return desk::Reason{}; };
        return must(desk::Filter::parse(text))
            .accepts({item, desk::CaseState::Open, item.firstAt + std::chrono::hours(3), QTimeZone::utc(), outlook});
    }

private slots:
    /// A term that is dropped would widen a bulk retry.
    void aTermAtEitherEndAlwaysCounts() {
        const Instant opened = *desk::parseTime("2027-01-02T06:30Z");
        const desk::Case item{.id = "7",
                              .attempts = 3,
                              .firstAt = opened,
                              .closedAt = opened,
                              .retries = {opened},
                              .cause = SharedText("a.b"),
                              .maker = SharedText("ada"),
                              .amount = must(Amount::parse("101")),
                              .effectiveDate = QDate(2027, 1, 2)};
        Mutations mutations = filters();
        int passed = 0;
        for (int round = 0; round < fuzzRounds(5000); ++round) {
            const QString text = mutations.next();
            if (const Result<desk::Filter> filter = desk::Filter::parse(text); !filter) {
                QVERIFY2(filter.error().code == ErrorCode::InvalidInput, shownInput(text));
                continue;
            }
            const bool alone = passes(text, item);
            passed += alone ? 1 : 0;
            QVERIFY2(!passes(text + " attempts>3", item) && !passes("attempts>3 " + text, item), shownInput(text));
            QVERIFY2(passes(text + " attempts>2", item) == alone, shownInput(text));
        }
        QVERIFY(passed > 500);
    }

    void anyValueStaysOneTerm() {
        Mutations mutations = filters();
        for (int round = 0; round < fuzzRounds(3000); ++round) {
            const QString value = mutations.next();
            const auto terms = desk::splitTerms(desk::termText("cause", value));
            if (!terms && (!value.isValidUtf16() || value.size() > 40'000))
                continue;
            QVERIFY2(terms && terms->size() == 1, shownInput(value));
            QVERIFY2(terms->front().value == value && terms->front().relation == desk::Term::Relation::Is,
                     shownInput(value));
        }
    }

    void aLongFilterIsReadWholeOrRefused() {
        for (const char* piece : {"a", "\"\"a", "\"a\"", "a:", "a ", "\"a\"\"\"", " "}) {
            const QString text = QString(piece).repeated(qsizetype(99'000 / strlen(piece))) + "a id:7";
            QVERIFY2(must(desk::splitTerms(text)).back().value == "7", piece);
            QVERIFY_CONTAINS(errorOf(desk::splitTerms(text + text)), "up to 100,000 characters");
        }
    }
};

REDRIVE_SUITE(FilterFuzzTest)

} // namespace redrive::test

#include "FilterFuzzTest.moc"
