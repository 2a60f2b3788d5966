#pragma once

#include <QDate>

namespace redrive {

/// The dates on which a standing instruction is due.
struct Recurrence {
    /// Numbered as in Fineract.
    enum class Unit { Days, Weeks, Months, Years };

    Unit unit = Unit::Days;
    int interval = 1;
    /// Of the month, for months and years. A shorter month has its last day instead.
    int day = 0;
    /// For years.
    int month = 0;
    QDate from;
    /// The first day on which nothing is due any more; invalid for no end.
    QDate till;

    /// The first due date on or after `date`; invalid if there is none.
    [[nodiscard]] QDate firstFrom(QDate date) const;
    [[nodiscard]] bool fallsOn(QDate date) const { return firstFrom(date) == date; }
    /// "Every 2 weeks", "Monthly on day 31"
    [[nodiscard]] QString text() const;

    bool operator==(const Recurrence&) const = default;
};

} // namespace redrive
