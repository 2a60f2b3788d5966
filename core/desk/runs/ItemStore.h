#pragma once

#include "core/desk/Runs.h"

#include <map>

namespace redrive::sql {
class Database;
class Rows;
} // namespace redrive::sql

namespace redrive::desk {

/// `key`, `basis` and `payload` are stored before the request leaves.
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
    bool edited = false; ///< Whether it has a stored payload.
    QByteArray payload;  ///< Empty unless edited.
};

/// The items of runs. A run takes its items in order, so they are stored by the page, which spares a row for each
/// step of each. Pages stay in memory until `flush`.
class ItemStore {
public:
    using Visit = std::function<void(const StoredItem&)>;

    explicit ItemStore(sql::Database& database) : m_database(database) {}

    /// All of a run's items are added in one transaction.
    ItemId add(StoredItem item);
    /// An item that was read without its payload keeps the stored one.
    void save(const StoredItem& item);
    [[nodiscard]] StoredItem item(ItemId id);
    /// In order, without their payloads. `visit` may save items.
    void forEach(RunId run, const Visit& visit);
    /// Those that are waiting, sent or unknown.
    void forEachUnfinished(RunId run, const Visit& visit);
    /// Those that await approval, or are unknown in a run that nobody is sending.
    [[nodiscard]] std::vector<StoredItem> unsettled();

    /// Writes the changed pages, and their runs' counts of outcomes.
    void flush();

private:
    struct Page {
        RunId run = RunId::None;
        std::vector<StoredItem> items;
        bool changed = false;
    };

    [[nodiscard]] Page& page(qint64 id);
    [[nodiscard]] static std::vector<qint64> pagesAmong(sql::Rows rows);
    void visitPages(const std::vector<qint64>& ids, const Visit& visit);

    sql::Database& m_database;
    std::map<qint64, Page> m_pages;
    std::map<RunId, OutcomeCounts> m_uncounted;
    /// The page that `add` is filling; 0 for none.
    qint64 m_filling = 0;
};

} // namespace redrive::desk
