#pragma once

#include "core/client/Server.h"
#include "core/domain/CommandStatus.h"

#include <memory>
#include <vector>

namespace redrive::client {

enum class KeyState {
    Held,        ///< The row keeps its key, so the same key replays its answer.
    Freed,       ///< The row was renamed, and `originalKey` can run again.
    MaybeHashed, ///< Freed, but `originalKey` may be only the hash of a long key.
    Hidden,      ///< The feed cannot see keys.
};

/// One row of a server's command log, in its current state.
struct CommandRow {
    qint64 id = 0;
    QString action;
    QString entity;
    /// A row that was deleted while it awaited approval comes as Rejected, and needs only its id.
    CommandStatus status = CommandStatus::Invalid;
    KeyState keyState = KeyState::Held;
    QString key;
    QString originalKey;
    /// What a rename would have left of this key, if it is too long to take the suffix.
    QString hashedKey;
    /// The database takes keys that differ only in case for one key, as MariaDB does.
    bool keyIgnoresCase = false;
    /// The request that makes this command. `method` is empty when its route is unknown, and `path` then is
    /// whatever tells its target apart.
    QByteArray method;
    QString path;
    QByteArray payload;
    bool masked = false; ///< The payload is not what was sent.
    QString maker;
    QString checker;
    Instant madeAt;
    std::optional<Instant> checkedAt;
    int statusCode = 0; ///< 0 when the feed cannot see the answer.
    QByteArray result;
    QString currency;
    QString customer;
};

struct FeedPage {
    std::vector<CommandRow> rows;
    /// Stored with the rows, and given back for the next page.
    QByteArray cursor;
    bool more = false;
    qint64 remaining = 0; ///< An estimate, for progress.
    /// The cursor meant nothing to this server or feed: forget all that was read. The page starts from the beginning.
    bool restarted = false;
    /// On the first page: how many failures lie before the window, and are not read.
    std::optional<qint64> failuresBeforeWindow;
};

/// Reads a command log. Every new row comes, however late it commits, and comes again when it changes; a row may
/// also come twice. A feed stays on the thread that first reads from it.
class CommandFeed {
public:
    CommandFeed() = default;
    virtual ~CommandFeed() = default;
    Q_DISABLE_COPY_MOVE(CommandFeed)

    /// An empty cursor starts from the beginning. `now` is the server's time.
    [[nodiscard]] virtual Result<FeedPage> read(const QByteArray& cursor, Instant now) = 0;
};

/// The feed that `account.feed` names.
[[nodiscard]] Result<std::unique_ptr<CommandFeed>> openFeed(Api& api, const Account& account);

} // namespace redrive::client
