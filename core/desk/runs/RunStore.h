#pragma once

#include "core/desk/Runs.h"

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

struct StoredItem {
    ItemId id = ItemId::None;
    RunId run = RunId::None;
    CaseRef ref = CaseRef::None;
    Action action = Action::Retry;
    Reason reason = Reason::FreeKey;
    Outcome outcome = Outcome::Waiting;
    Print request{};
    qint64 alikes = 0;
    Print editedLook{};
    Print editedTarget{};
    QString key;
    qint64 basis = 0; ///< The case's last attempt when the request left.
    QString note;
    QByteArray payload; ///< Empty unless edited.
};

/// The rows of runs and their items.
class RunStore {
public:
    explicit RunStore(sql::Database& database) : m_database(database) {}

    [[nodiscard]] RunId add(const Run& run);
    [[nodiscard]] std::optional<Run> find(RunId id);
    [[nodiscard]] std::vector<Run> all();
    [[nodiscard]] RunState stateOf(RunId id);
    [[nodiscard]] std::vector<RunId> live();
    void setState(RunId id, RunState state, const QString& stopReason = {});
    void setLive(RunId id, bool live, std::optional<Instant> endedAt = {});

    ItemId add(const StoredItem& item);
    void save(const StoredItem& item);
    [[nodiscard]] StoredItem item(ItemId id);
    /// In order, without their payloads.
    [[nodiscard]] std::vector<StoredItem> items(RunId id);
    /// Those that are waiting, sent or unknown.
    [[nodiscard]] std::vector<StoredItem> unfinishedItems(RunId id);
    /// Those that await approval, or are unknown in a run that nobody is sending.
    [[nodiscard]] std::vector<StoredItem> unsettledItems();

private:
    [[nodiscard]] std::vector<Run> runsBetween(RunId first, RunId last);
    template <class... Values> std::vector<StoredItem> select(const QString& rest, const Values&... values);

    sql::Database& m_database;
};

} // namespace redrive::desk
