#pragma once

#include "core/client/feeds/CommandFeed.h"

#include <map>

namespace redrive::client {

/// A row as Fineract keeps it: `path` is still the stored link, and the key is not interpreted.
struct StoredCommand : CommandRow {
    qint64 resourceId = 0;
};
using StoredCommands = std::vector<StoredCommand>;

/// A number that changes when a row's status does, or its key is renamed. Its low bits are the status.
using Mark = int;
using Marks = std::map<qint64, Mark>;
[[nodiscard]] inline Mark markOf(const CommandRow& row) {
    return int(row.status) + 8 * int(row.key.toUtf8().size());
}
[[nodiscard]] constexpr CommandStatus statusOf(Mark mark) {
    return CommandStatus(mark % 8);
}
/// A row's share of `Glance::unsettledSum`.
[[nodiscard]] constexpr qint64 weightOf(qint64 id, Mark mark) {
    return (id % 65521 + 1) * mark;
}

/// The part of a log that has been read and may still change: its pending rows, and its failures above a floor.
struct Unsettled {
    qint64 upTo = 0;
    qint64 failuresAbove = 0;
};

/// One cheap look that tells whether anything needs reading. A log leaves out what it cannot tell cheaply.
struct Glance {
    struct Question {
        Unsettled unsettled;
        qint64 countAbove = 0;
        qint64 anchorId = 0;
    };
    qint64 newestId = 0;
    std::optional<qint64> unsettledSum;
    std::optional<qint64> count; ///< Of the rows above `countAbove`, up to `unsettled.upTo`.
    std::optional<Instant> anchorMadeAt;
    bool keysIgnoreCase = false;
};

struct AccountRef {
    bool loan = false;
    qint64 id = 0;
    auto operator<=>(const AccountRef&) const = default;
};

struct AccountHolder {
    QString currency;
    QString customer;
};

/// One way of reading Fineract's command log. It has no "changed since": LogFeed works that out.
class CommandLog {
public:
    /// Sized to what a request costs.
    struct Limits {
        int page = 0;
        qint64 tail = 0;      ///< How many of the newest ids are watched whatever their age.
        int lookUpsAPage = 0; ///< Of accounts that only a payload names.
    };

    CommandLog() = default;
    virtual ~CommandLog() = default;
    Q_DISABLE_COPY_MOVE(CommandLog)

    [[nodiscard]] virtual Limits limits() const = 0;
    [[nodiscard]] virtual Result<Glance> glance(const Glance::Question& question) = 0;
    /// The first rows above `after`, oldest first: at most `limit`, and none only if there are none up to `upTo`.
    [[nodiscard]] virtual Result<StoredCommands> rows(qint64 after, qint64 upTo, int limit) = 0;
    /// A row of `known` that is missing or different in the answer is read again.
    [[nodiscard]] virtual Result<Marks> marks(Unsettled part, const Marks& known) = 0;
    [[nodiscard]] virtual Result<std::optional<qint64>> failuresUpTo(qint64 id) = 0;
    /// Empty if the account does not exist or may not be read.
    [[nodiscard]] virtual Result<AccountHolder> holderOf(AccountRef account) = 0;
};

} // namespace redrive::client
