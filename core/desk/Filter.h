#pragma once

#include "core/desk/Verdict.h"

#include <functional>

namespace redrive::desk {

/// One piece of a filter as typed: `amount>100`, or a word to search for, which has no name.
struct Term {
    enum class Relation { Is, IsNot, Less, AtMost, More, AtLeast };
    QString name;
    Relation relation = Relation::Is;
    QString value;

    /// Whether something that compares so with `value` passes.
    [[nodiscard]] bool accepts(std::strong_ordering order) const;
};

/// Splits at spaces outside double quotes. Inside them, "" is one quote.
[[nodiscard]] Result<std::vector<Term>> splitTerms(const QString& text);
/// `cause:"Out of memory"`, quoted where it must be.
[[nodiscard]] QString termText(const QString& name, const QString& value);
/// "2027-01-02T06:00+01:00": an instant as a filter takes it, on the zone's clock.
[[nodiscard]] QString timeValue(Instant instant, const QTimeZone& zone);
/// Reads a time that states its zone.
[[nodiscard]] std::optional<Instant> parseTime(const QString& text);
/// Reads "90m" or "7d".
[[nodiscard]] std::optional<Duration> parseDuration(const QString& text);
/// The limit of `age>2h`, in s, m, h, d or w.
[[nodiscard]] Result<Duration> parseAge(const Term& term);

/// Which cases to show. All words must occur, and all terms hold; repeated `name:value` terms are alternatives.
///
///     cause:CODE  maker:NAME  owner:NAME  owner:none  command:"Create client"  currency:USD  id:88409
///     state:resolved  state:any (otherwise: neither resolved nor dismissed)  outlook:ready
///     amount>100  attempts>=3  age>2h  took<1h  cause!=CODE
///     opened>=2027-01-02  opened<2027-01-02T06:00:00Z  closed>=…  retried>=…   (a bare date is the tenant's day)
///     opened:2027-01-02T06:00Z..2027-01-02T07:00Z   (from the first time, and before the second)
///     due:2027-01-02  due<2027-01-02   (the business date that it is for)
class Filter {
public:
    struct Subject {
        const Case& item;
        CaseState state;
        Instant now;
        const QTimeZone& zone;
        const std::function<Reason(const Case&)>& outlook;
    };
    using Test = std::function<bool(const Subject&)>;

    Filter() = default;
    [[nodiscard]] static Result<Filter> parse(const QString& text);

    [[nodiscard]] const QStringList& words() const { return m_words; }
    [[nodiscard]] bool namesState() const { return m_namesState; }
    /// Checks the terms; the index searches for the words.
    [[nodiscard]] bool accepts(const Subject& subject) const;

private:
    QStringList m_words;
    /// Each inner list is a set of alternatives.
    std::vector<std::vector<Test>> m_tests;
    bool m_namesState = false;
};

} // namespace redrive::desk
