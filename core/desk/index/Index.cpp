#include "core/desk/index/Index.h"

#include "core/desk/index/Packing.h"
#include "core/desk/runs/RunStore.h"
#include "core/sql/Migrations.h"
#include "core/sql/Transaction.h"

#include <QScopeGuard>

namespace redrive::desk {

Result<std::unique_ptr<Index>> Index::open(const QString& folder, Clock clock) {
    auto database = sql::Database::openFile(folder + "/desk.sqlite");
    if (!database)
        return fail(ErrorCode::Storage, database.error().message);
    if (const Result<> migrated = sql::migrate(**database, ":/migrations/desk"); !migrated)
        return fail(migrated.error());
    std::unique_ptr<Index> index(new Index(std::move(*database), folder, std::move(clock)));
    const Result<> usable = sql::guarded([&] {
        index->database().execute("PRAGMA cache_size = -4096");
        index->transact(Access::Write, [](Index& opened) {
            if (opened.fact("packing") == packingFormat())
                return;
            opened.forgetServerLog();
            opened.setFact("server", {});
            opened.setFact("packing", packingFormat());
        });
    });
    if (!usable)
        return fail(usable.error());
    return index;
}

Index::Index(std::unique_ptr<sql::Database> database, const QString& folder, Clock clock)
    : m_database(std::move(database)), m_clock(std::move(clock)), m_runLocks(folder) {
    dropMirrors();
}

void Index::transact(Access access, const std::function<void(Index&)>& work) {
    const bool writing = access != Access::Read;
    if (const bool durable = access == Access::Write; writing && durable != m_durable) {
        m_database->execute(durable ? "PRAGMA synchronous = FULL" : "PRAGMA synchronous = NORMAL");
        m_durable = durable;
    }
    sql::Transaction transaction(*m_database,
                                 writing ? sql::Transaction::Mode::Write : sql::Transaction::Mode::Snapshot);
    // A rollback would leave the mirrors ahead of the file.
    auto onFailure = qScopeGuard([this] { dropMirrors(); });
    if (const qint64 stored = fact("revision").toLongLong(); stored != m_revision) {
        if (const qint64 generation = fact("generation").toLongLong();
            std::exchange(m_generation, generation) != generation)
            dropMirrors();
        m_revision = stored;
        m_server = unpackServer(fact("packing") == packingFormat() ? fact("server") : QByteArray());
    }
    m_touched = false;
    m_items.emplace(*m_database);
    m_newEntries.emplace(*m_database, m_database->insertion("journal"));
    work(*this);
    m_newEntries->flush();
    m_items->flush();
    if (m_cases->flush(m_revision + 1) || m_touched) {
        Q_ASSERT(writing);
        if (m_casesRevision == m_revision)
            ++m_casesRevision;
        setFact("revision", QByteArray::number(++m_revision));
    }
    transaction.commit();
    onFailure.dismiss();
}

CaseBook& Index::cases() {
    if (m_casesRevision != m_revision)
        m_cases->loadChanges(std::exchange(m_casesRevision, m_revision));
    return *m_cases;
}

std::optional<Run> Index::run(RunId id) {
    m_items->flush();
    return RunStore(*m_database).find(id);
}

void Index::dropMirrors() {
    m_cases.emplace(*m_database);
    m_texts.emplace(*m_database);
    m_revision = m_casesRevision = -1;
}

void Index::setServer(const client::Server& server) {
    if (server == m_server)
        return;
    m_server = server;
    setFact("server", packServer(server));
    touch();
}

QByteArray Index::fact(const QString& name) {
    sql::Rows rows = m_database->select("SELECT value FROM facts WHERE name = ?", name);
    return rows.next() ? rows.bytes() : QByteArray();
}

void Index::setFact(const QString& name, const QByteArray& value) {
    // An unchanged fact is not written, so that an idle poll does not sync the disk.
    m_database->run("INSERT INTO facts VALUES (?, ?) ON CONFLICT DO UPDATE SET value = excluded.value "
                    "WHERE value <> excluded.value",
                    name, value);
}

std::optional<Instant> Index::syncedAt() {
    const QByteArray stored = fact("synced");
    return stored.isEmpty() ? m_syncedAt : std::max(m_syncedAt, std::optional(instantOf(stored.toLongLong())));
}

void Index::markSynced() {
    m_syncedAt = now();
    if (now() - instantOf(fact("synced").toLongLong()) > std::chrono::minutes(1))
        setFact("synced", QByteArray::number(epochMs(now())));
}

void Index::forgetServerLog() {
    for (const char* table : {"attempts", "successes", "case_changes", "looks", "case_texts", "server_changes",
                              "traffic", "rejections", "transactions", "unedited_transactions", "transaction_trails"})
        m_database->execute(QString("DELETE FROM ") + table);
    m_database->execute("UPDATE cases SET summary = x''");
    m_database->execute("DELETE FROM facts WHERE name LIKE 'feed%'");
    setFact("generation", QByteArray::number(++m_generation));
    const qint64 revision = m_revision;
    dropMirrors();
    m_revision = revision;
    touch();
}

} // namespace redrive::desk
