#pragma once

#include "core/client/feeds/CommandLog.h"

namespace redrive::client {

/// How far a Fineract log has been read, and what must be looked at again.
struct LogCursor {
    /// A row that is pending, or failed so recently that it may yet turn into a success.
    struct Watched {
        Mark mark = 0;
        Instant since;
    };
    /// Ids that were missing when a later one was read: rolled back, or not committed yet.
    struct Gap {
        qint64 first = 0;
        qint64 last = 0;
        Instant since;
    };

    FeedKind feed = FeedKind::Sql;
    int windowDays = 0;
    qint64 routes = 0; ///< The print of those with which rows were read.
    qint64 start = 0;  ///< The last id before the window.
    qint64 after = 0;
    qint64 failuresAbove = 0;
    /// The newest row that no checker can delete. If it changes, this is another log.
    qint64 anchorId = 0;
    Instant anchorMadeAt;
    std::map<qint64, Watched> watched;
    std::vector<Gap> gaps; ///< In order.

    [[nodiscard]] static std::optional<LogCursor> parse(const QByteArray& bytes);
    [[nodiscard]] QByteArray bytes() const;

    [[nodiscard]] Unsettled unsettled() const { return {after, failuresAbove}; }
    [[nodiscard]] Glance::Question question() const;
    [[nodiscard]] bool isOfAnotherLog(const Glance& glance) const;
    [[nodiscard]] bool mayHaveFilledGaps(const Glance& glance) const;
    /// The watched rows that lie in the unsettled part. The others are old approvals that have just failed.
    [[nodiscard]] Marks unsettledMarks() const;

    /// Notes a row's present state. Returns whether that is news.
    bool note(const CommandRow& row, Instant now);
    /// Closes a gap at `id`, if it lies in one.
    bool fill(qint64 id);
    /// Stops watching what is both old and more than `tail` ids from the end. Call it only after a look.
    void settle(qint64 newestId, qint64 tail, Instant now);
};

} // namespace redrive::client
