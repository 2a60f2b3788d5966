#pragma once

#include "core/desk/Cases.h"

namespace redrive::ui {

/// What a queue screen asks of the desk.
struct CaseSearch {
    desk::Queue queue = desk::Queue::Commands;
    QString filter;
    std::optional<desk::Grouping> grouping = desk::Grouping::Cause;
    /// The `term` of the one group to list; empty for all.
    QString groupTerm;
    /// With no group named, list the largest.
    bool pickLargest = false;
    desk::Order order;
};

struct CasesFound {
    std::vector<desk::Group> groups;
    QString groupTerm;
    desk::CaseRefs refs;
    /// Against the list on show: how many it lacks, and how many of its own no longer match.
    int added = 0;
    int gone = 0;
};

[[nodiscard]] Result<CasesFound> searchCases(desk::Desk& desk, const CaseSearch& search, const desk::CaseRefs& shown);

/// The filter that leaves only `term`'s share of `filter`. Terms of one name are alternatives, so the others go.
[[nodiscard]] QString narrowed(const QString& filter, const QString& term);

} // namespace redrive::ui
