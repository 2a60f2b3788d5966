#pragma once

#include "core/desk/Filter.h"

namespace redrive::desk {

class Desk;
class Index;
class Judge;

/// The columns that cases can be sorted by.
enum class Column {
    Id,
    Command,
    Subject,
    Customer,
    Maker,
    Owner,
    Cause,
    Amount,
    Attempts,
    Opened,
    LastAttempt,
    Outlook
};

struct Order {
    Column column = Column::Id;
    bool descending = true;
};

/// A filter's cases, in order. The list is the caller's, so rows hold still while the index changes.
[[nodiscard]] Result<CaseRefs> findCases(Desk& desk, Queue queue, const Filter& filter, Order order = {});
/// Fails on the first id that the queue does not have.
[[nodiscard]] Result<CaseRefs> casesWithIds(Desk& desk, Queue queue, const QStringList& ids);

struct CaseRow {
    Case item;
    CaseState state = CaseState::Open;
    /// The verdict on the queue's main action, with no decisions taken.
    Reason outlook = Reason::FreeKey;
    /// For an approval: the payload's fields on one line, "transferAmount 25 · transferDescription Rent".
    QString fields;
};

/// One row for each ref, in the same order.
[[nodiscard]] Result<std::vector<CaseRow>> caseRows(Desk& desk, const CaseRefs& refs);

enum class Grouping { Cause, Command, Maker, Owner };

struct Group {
    QString key;   ///< The cause's code, the maker's name, …
    QString title; ///< In plain words.
    QString term;  ///< Added to a filter that has no term of that name, it leaves this group's cases.
    int cases = 0;
    Totals amounts;
    Instant oldest;
    /// Cases by the hour of their last attempt. The last one ends now.
    std::array<int, 24> lastDay{};
    Tally tally;
    Reason commonest = Reason::FreeKey;
    /// What the recoverable list would need to hold to cover these cases.
    QStringList codes;

    /// "3,912 ready" if any is, else the commonest reason.
    [[nodiscard]] QString outlook() const;
    [[nodiscard]] Tone tone() const;
};

/// Largest first.
[[nodiscard]] Result<std::vector<Group>> groupCases(Desk& desk, Queue queue, const Filter& filter,
                                                    Grouping grouping = Grouping::Cause);

/// For features that work inside the index: the filter's cases, oldest ref first, valid until the index changes.
[[nodiscard]] std::vector<const Case*> matchingCases(Index& index, Queue queue, const Filter& filter);
[[nodiscard]] CaseRow rowOf(const Judge& judge, const Case& subject);

} // namespace redrive::desk
