#pragma once

#include "core/desk/Controls.h"
#include "core/desk/Verdict.h"
#include "core/desk/statistics/Buckets.h"

namespace redrive::desk {

/// Part of a whole, such as the retries that succeeded.
struct Share {
    qint64 part = 0;
    qint64 whole = 0;

    /// "91.4%", or "—" of nothing. It reads 0% or 100% only when that is exact.
    [[nodiscard]] QString text() const;
    bool operator==(const Share&) const = default;
};

struct Series {
    QString name;
    /// None for one of several like things, such as causes.
    std::optional<Tone> tone;
    QString terms; ///< What it adds to a slot's filter.
    /// By slot: how many cases the bar opens.
    std::vector<int> cases;
    bool operator==(const Series&) const = default;
};

/// A slot that is not a stretch of time: "3 attempts".
struct Category {
    QString label;
    QString terms;
    QString title;
};

/// Counts of one queue's cases in slots, which are the buckets unless there are categories.
struct Chart {
    Queue queue = Queue::Commands;
    QString title;
    QString basis; ///< What is counted, and out of what.
    Buckets buckets;
    /// The filter term whose time puts a case in a bucket: "opened".
    QString timeTerm;
    std::vector<Category> categories;
    std::vector<Series> series;
    /// By slot, for a chart of a rate. Its one series holds the cases behind each point.
    std::vector<Share> shares;
    QString wholeName; ///< "retries", as in "5 of 7 retries".
    std::vector<ServerChange> markers;

    [[nodiscard]] int slotCount() const { return categories.empty() ? buckets.size() : int(categories.size()); }
    [[nodiscard]] QString label(int slot) const;
    [[nodiscard]] QString slotTitle(int slot) const;
    [[nodiscard]] int total(int slot) const;
    [[nodiscard]] bool isEmpty() const;
    /// "Last 48 hours, Africa/Lagos time"
    [[nodiscard]] QString clock() const;
    /// "91.4% · 5,210 of 5,700 retries"
    [[nodiscard]] QString shareText(int slot) const;

    /// Yields exactly the cases of one series in a slot, or of them all.
    [[nodiscard]] QString filter(int slot, std::optional<int> ofSeries = {}) const;
};

} // namespace redrive::desk
