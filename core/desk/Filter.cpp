#include "core/desk/Filter.h"

#include "core/domain/Text.h"

#include <QRegularExpression>

namespace redrive::desk {

namespace {

using Test = Filter::Test;
using Subject = Filter::Subject;

auto badFilter(const QString& message) {
    return fail(ErrorCode::InvalidInput, message);
}

Result<Test> textTest(const Term& term, const CaseText& field, Qt::CaseSensitivity sensitivity = Qt::CaseInsensitive) {
    if (term.relation != Term::Relation::Is && term.relation != Term::Relation::IsNot)
        return badFilter(Text::tr("Write %1:VALUE; it cannot be compared.").arg(term.name));
    return
        [field, sensitivity, value = term.value, wanted = term.relation == Term::Relation::Is](const Subject& subject) {
            const QString& text = field(subject.item);
            return wanted == (text.size() == value.size() && (text == value || text.compare(value, sensitivity) == 0));
        };
}

template <class Enum, size_t Count> Result<Enum> named(const Term& term, const std::array<Enum, Count>& all) {
    QStringList names;
    for (const Enum each : all) {
        if (term.relation == Term::Relation::Is && nameOf(each) == term.value.toLower())
            return each;
        names << nameOf(each);
    }
    return badFilter(Text::tr("%1: takes one of %2, not \"%3\".").arg(term.name, names.join(", "), term.value));
}

using TimeTest = std::function<bool(Instant, const QTimeZone&)>;

std::strong_ordering placeIn(Instant at, Instant from, Instant to) {
    return at < from ? std::strong_ordering::less
           : at < to ? std::strong_ordering::equal
                     : std::strong_ordering::greater;
}

Result<TimeTest> timeTestFor(const Term& term) {
    if (const QDate day = QDate::fromString(term.value, Qt::ISODate); day.isValid() && term.value.size() == 10) {
        // Finding a day's bounds in a zone is slow, so it is done once.
        auto bounds = std::make_shared<std::pair<Instant, Instant>>();
        auto once = std::make_shared<std::once_flag>();
        return [=](Instant at, const QTimeZone& zone) {
            std::call_once(*once, [&] {
                *bounds = {instantOf(day.startOfDay(zone).toMSecsSinceEpoch()),
                           instantOf(day.addDays(1).startOfDay(zone).toMSecsSinceEpoch())};
            });
            return term.accepts(placeIn(at, bounds->first, bounds->second));
        };
    }
    const std::optional<Instant> from = parseTime(term.value.section("..", 0, 0));
    const std::optional<Instant> to =
        term.value.contains("..") ? parseTime(term.value.section("..", 1)) : from.value_or(Instant{}) + Duration(1);
    if (!from || !to)
        return badFilter(Text::tr("%1 takes a day such as 2027-01-02, a time with its zone such as "
                                  "2027-01-02T06:00:00Z, or two such times as FROM..TO, not \"%2\".")
                             .arg(term.name, term.value));
    return [=](Instant at, const QTimeZone&) { return term.accepts(placeIn(at, *from, *to)); };
}

Result<Test> timeTest(const Term& term, const std::function<std::optional<Instant>(const Case&)>& timeOf) {
    return timeTestFor(term).transform([&](const TimeTest& test) -> Test {
        return [=](const Subject& subject) {
            const std::optional<Instant> at = timeOf(subject.item);
            return at && test(*at, subject.zone);
        };
    });
}

Result<Test> testFor(const Term& term) {
    static const QHash<QString, CaseText> textFields{
        {"maker", &Case::maker}, {"owner", &Case::owner}, {"command", &Case::command},  {"file", &Case::command},
        {"inbox", &Case::maker}, {"id", &Case::id},       {"currency", &Case::currency}};
    if (term.name == "owner" && term.value == "none")
        return textTest({term.name, term.relation}, &Case::owner);
    if (textFields.contains(term.name))
        return textTest(term, textFields.value(term.name));
    if (term.name == "cause")
        return textTest(term, &Case::cause, Qt::CaseSensitive);
    if (term.name == "state" && term.value == "any" && term.relation == Term::Relation::Is)
        return [](const Subject&) { return true; };
    if (term.name == "state")
        return named(term, AllCaseStates).transform([](CaseState state) -> Test {
            return [state](const Subject& subject) { return subject.state == state; };
        });
    if (term.name == "outlook")
        return named(term, std::array{Verdict::Ready, Verdict::Blocked, Verdict::NeedsDecision, Verdict::AlreadyDone})
            .transform([](Verdict verdict) -> Test {
                return
                    [verdict](const Subject& subject) { return verdictOf(subject.outlook(subject.item)) == verdict; };
            });
    if (term.name == "amount")
        return Amount::parse(term.value.toUtf8()).transform([&](Amount limit) -> Test {
            return [=](const Subject& subject) {
                return subject.item.amount && term.accepts(*subject.item.amount <=> limit);
            };
        });
    if (term.name == "age")
        return parseAge(term).transform([&](Duration limit) -> Test {
            return [=](const Subject& subject) { return term.accepts(subject.now - subject.item.firstAt <=> limit); };
        });
    if (term.name == "attempts") {
        bool isNumber = false;
        const int limit = term.value.toInt(&isNumber);
        if (!isNumber)
            return badFilter(Text::tr("attempts takes a whole number, not \"%1\".").arg(term.value));
        return [=](const Subject& subject) { return term.accepts(subject.item.attempts <=> limit); };
    }
    if (term.name == "opened")
        return timeTest(term, &Case::firstAt);
    if (term.name == "due")
        return timeTestFor(term).transform([](const TimeTest& test) -> Test {
            // A business date lies in no zone.
            return [=, utc = QTimeZone::utc()](const Subject& subject) {
                const QDate due = subject.item.effectiveDate;
                return due.isValid() && test(Instant(std::chrono::days(QDate(1970, 1, 1).daysTo(due))), utc);
            };
        });
    if (term.name == "closed")
        return timeTest(term, &Case::endedAt);
    if (term.name == "retried")
        return timeTestFor(term).transform([](const TimeTest& test) -> Test {
            return [=](const Subject& subject) {
                return std::ranges::any_of(subject.item.retries, [&](Instant at) { return test(at, subject.zone); });
            };
        });
    if (term.name == "took")
        return parseAge(term).transform([&](Duration limit) -> Test {
            return [=](const Subject& subject) {
                const std::optional<Instant> end = subject.item.endedAt();
                return end && term.accepts(*end - subject.item.firstAt <=> limit);
            };
        });
    return badFilter(
        Text::tr(
            "\"%1\" is not a filter term. The terms are cause, state, outlook, maker, owner, command, file, inbox, "
            "currency, id, amount, attempts, age, took, due, opened, retried and closed. To search for it, put it in "
            "quotes.")
            .arg(term.name));
}

} // namespace

bool Term::accepts(std::strong_ordering order) const {
    switch (relation) {
    case Relation::IsNot:
        return std::is_neq(order);
    case Relation::Less:
        return std::is_lt(order);
    case Relation::AtMost:
        return std::is_lteq(order);
    case Relation::More:
        return std::is_gt(order);
    case Relation::AtLeast:
        return std::is_gteq(order);
    default:
        return std::is_eq(order);
    }
}

Result<std::vector<Term>> splitTerms(const QString& text) {
    constexpr int Longest = 100'000;
    if (text.size() > Longest)
        return badFilter(Text::tr("A filter can be up to %1 characters long.").arg(countText(Longest)));
    // An expression matches nothing in such a text, and a filter with no terms takes every case.
    if (!text.isValidUtf16())
        return badFilter(Text::tr("The filter holds a broken character."));
    if (text.count('"') % 2 != 0)
        return badFilter(Text::tr("The filter has a quote that is not closed."));
    static const QRegularExpression piece(R"re((?:([A-Za-z]+)(:?[<>]=?|!=|[:=])|(?=\S))((?:[^\s"]++|"[^"]*+")*+))re");
    static const QRegularExpression quoted(R"re("((?:[^"]++|"")*+)")re");
    static const QHash<QString, Term::Relation> relations{{"!=", Term::Relation::IsNot},
                                                          {"<", Term::Relation::Less},
                                                          {"<=", Term::Relation::AtMost},
                                                          {">", Term::Relation::More},
                                                          {">=", Term::Relation::AtLeast}};
    std::vector<Term> terms;
    for (const QRegularExpressionMatch& match : piece.globalMatch(text)) {
        Term term{match.captured(1).toLower(), relations.value(match.captured(2).remove(':')), match.captured(3)};
        if (term.value.isEmpty())
            return badFilter(Text::tr("%1 needs a value after it, with no space.").arg(match.captured()));
        term.value.replace(quoted, "\\1").replace("\"\"", "\"");
        if (term.name.isEmpty() && term.value.trimmed().isEmpty())
            return badFilter(Text::tr("The filter has empty quotes."));
        if (term.name.isEmpty() && (match.captured().startsWith('<') || match.captured().startsWith('>')))
            return badFilter(Text::tr("Write a comparison with no spaces, such as amount>100."));
        terms.push_back(std::move(term));
    }
    return terms;
}

QString termText(const QString& name, const QString& value) {
    static const QRegularExpression plain(QRegularExpression::anchoredPattern(R"([\w.@-]+)"));
    return name + ':' + (plain.match(value).hasMatch() ? value : '"' + QString(value).replace('"', "\"\"") + '"');
}

QString timeValue(Instant instant, const QTimeZone& zone) {
    return wallTime(instant, zone).toString(Qt::ISODateWithMs).remove(":00.000");
}

std::optional<Instant> parseTime(const QString& text) {
    const QDateTime time = QDateTime::fromString(text, Qt::ISODateWithMs);
    if (!time.isValid() || time.timeSpec() == Qt::LocalTime)
        return std::nullopt;
    return instantOf(time.toMSecsSinceEpoch());
}

std::optional<Duration> parseDuration(const QString& text) {
    using namespace std::chrono_literals;
    static const QHash<QString, Duration> units{{"s", 1s}, {"m", 1min}, {"h", 1h}, {"d", 24h}, {"w", 7 * 24h}};
    bool isNumber = false;
    const uint count = text.left(text.size() - 1).toUInt(&isNumber);
    const Duration unit = units.value(text.right(1).toLower());
    return isNumber && unit != 0s ? std::optional(count * unit) : std::nullopt;
}

Result<Duration> parseAge(const Term& term) {
    const std::optional<Duration> age = parseDuration(term.value);
    if (!age || term.relation == Term::Relation::Is || term.relation == Term::Relation::IsNot)
        return badFilter(Text::tr("Write an age as %1>2h or %1<30m, in s, m, h, d or w.").arg(term.name));
    return *age;
}

Result<Filter> Filter::parse(const QString& text) {
    const Result<std::vector<Term>> terms = splitTerms(text);
    if (!terms)
        return fail(terms.error());
    Filter filter;
    QHash<QString, size_t> alternatives;
    for (const Term& term : *terms) {
        if (term.name.isEmpty()) {
            filter.m_words << term.value;
            continue;
        }
        Result<Test> test = testFor(term);
        if (!test)
            return fail(test.error());
        filter.m_namesState |= term.name == "state" || term.name == "closed" || term.name == "took";
        const bool isAlternative = term.relation == Term::Relation::Is;
        if (!isAlternative || !alternatives.contains(term.name))
            filter.m_tests.emplace_back();
        const size_t last = filter.m_tests.size() - 1;
        if (isAlternative && !alternatives.contains(term.name))
            alternatives.insert(term.name, last);
        filter.m_tests[isAlternative ? alternatives.value(term.name) : last].push_back(std::move(*test));
    }
    return filter;
}

bool Filter::accepts(const Subject& subject) const {
    return (m_namesState || !isClosed(subject.state)) &&
           std::ranges::all_of(m_tests, [&](const std::vector<Test>& tests) {
               return std::ranges::any_of(tests, [&](const Test& test) { return test(subject); });
           });
}

} // namespace redrive::desk
