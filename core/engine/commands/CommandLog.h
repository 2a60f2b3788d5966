#pragma once

#include "core/domain/CommandStatus.h"
#include "core/engine/commands/Command.h"

namespace redrive::engine {

struct LoggedCommand {
    qint64 id = 0;
    const CommandType* type = nullptr;
    CommandStatus status = CommandStatus::Invalid;
    QString originalKey;
    qint64 targetId = 0;
    QByteArray bytes;
    User maker;
    QString checker;
    Answer answer;
};

/// How an attempt ended.
struct Ending {
    CommandStatus status = CommandStatus::Invalid;
    Answer answer;
    Subject subject;
    /// Whether the failure frees its key.
    bool recoverable = false;
};

/// The rows of the command log, inside a write transaction.
class CommandLog {
public:
    explicit CommandLog(WriteScope& scope) : m_scope(scope), m_database(scope.database()) {}

    /// On PostgreSQL: fills the scope's `freeKeys` in one round trip.
    void lookUpAhead(const QStringList& keys);
    /// Inserts an attempt that has ended, under a key that is known to be free. The unique index still guards it.
    void add(const Command& command, const Ending& ending);
    /// Inserts the attempt as under processing. Nothing if a row holds its key.
    [[nodiscard]] std::optional<qint64> claim(const Command& command);
    [[nodiscard]] std::optional<LoggedCommand> holderOf(const CommandType& type, const QString& key);
    [[nodiscard]] std::optional<LoggedCommand> find(qint64 id);
    [[nodiscard]] std::vector<qint64> underProcessing();

    void finish(qint64 id, const Ending& ending);
    /// Renames the row's key to `<key>_RE<n>`. False if the next few names are all taken.
    bool freeKey(qint64 id, const CommandType& type, const QString& key);
    void decide(qint64 id, CommandStatus status, const User& checker);
    /// Stores the answer that the key replays. A deleted row leaves the audit trail and frees its key instead, but
    /// stays in the feed.
    void reject(qint64 id, const Answer& answer, bool deleted);
    /// Puts a row from an earlier commit at the end of the change feed.
    void announce(qint64 id);

private:
    WriteScope& m_scope;
    sql::Database& m_database;
};

} // namespace redrive::engine
