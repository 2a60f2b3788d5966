#pragma once

#include "core/client/Server.h"
#include "core/desk/index/Access.h"
#include "core/desk/index/CaseBook.h"
#include "core/desk/index/SearchTexts.h"
#include "core/desk/runs/ItemStore.h"
#include "core/desk/runs/RunLocks.h"
#include "core/sql/RowBatch.h"

#include <functional>

namespace redrive::desk {

/// The local store of one server's cases, runs and journal: an SQLite file, with its cases mirrored in memory. Each
/// write raises a revision, by which the mirror follows what other processes write. It stays on one thread, and
/// everything but `transact` is called inside `transact`.
class Index {
public:
    [[nodiscard]] static Result<std::unique_ptr<Index>> open(const QString& folder, Clock clock);

    void transact(Access access, const std::function<void(Index&)>& work);

    [[nodiscard]] sql::Database& database() { return *m_database; }
    /// Loaded when first asked for.
    [[nodiscard]] CaseBook& cases();
    [[nodiscard]] SearchTexts& texts() { return *m_texts; }
    [[nodiscard]] ItemStore& items() { return *m_items; }
    /// The journal's new rows. See `wholeJournal`.
    [[nodiscard]] sql::RowBatch& newEntries() { return *m_newEntries; }
    /// With its counts of outcomes up to date.
    [[nodiscard]] std::optional<Run> run(RunId id);
    [[nodiscard]] RunLocks& runLocks() { return m_runLocks; }

    [[nodiscard]] const client::Server& server() const { return m_server; }
    void setServer(const client::Server& server);
    /// By the server's clock.
    [[nodiscard]] Instant now() const { return m_clock() + m_server.account.clockOffset; }

    [[nodiscard]] QByteArray fact(const QString& name);
    void setFact(const QString& name, const QByteArray& value);

    [[nodiscard]] qint64 revision() const { return m_revision; }
    /// Marks a change that screens should notice. Changes to cases are marked already.
    void touch() { m_touched = true; }

    [[nodiscard]] std::optional<Instant> syncedAt();
    void markSynced();

    /// Drops all that was read from the server. A case that comes again keeps what this desk recorded on it.
    void forgetServerLog();

private:
    Index(std::unique_ptr<sql::Database> database, const QString& folder, Clock clock);
    void dropMirrors();

    std::unique_ptr<sql::Database> m_database;
    Clock m_clock;
    RunLocks m_runLocks;
    std::optional<CaseBook> m_cases;
    std::optional<SearchTexts> m_texts;
    std::optional<ItemStore> m_items;
    std::optional<sql::RowBatch> m_newEntries;
    client::Server m_server;
    std::optional<Instant> m_syncedAt;
    qint64 m_revision = -1;
    qint64 m_casesRevision = -1;
    qint64 m_generation = 0;
    bool m_touched = false;
    bool m_durable = true;
};

} // namespace redrive::desk
