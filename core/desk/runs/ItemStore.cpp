#include "core/desk/runs/ItemStore.h"

#include "core/desk/runs/RunStore.h"
#include "core/sql/Packed.h"

namespace redrive::desk {

template <class Item>
    requires std::same_as<std::remove_const_t<Item>, StoredItem>
auto packedFields(Item& i) {
    return std::tie(i.ref, i.action, i.reason, i.outcome, i.request, i.alikes, i.editedLook, i.editedTarget, i.key,
                    i.basis, i.note, i.edited);
}

namespace {

/// An item's id is its page's id times this, plus its place.
constexpr qint64 ItemsAPage = 128;
constexpr size_t MostPagesInMemory = 64;

bool isUnsettledItem(const StoredItem& item) {
    return item.outcome == Outcome::AwaitingApproval || item.outcome == Outcome::Unknown;
}

} // namespace

ItemStore::Page& ItemStore::page(qint64 id) {
    if (const auto found = m_pages.find(id); found != m_pages.end())
        return found->second;
    if (m_pages.size() >= MostPagesInMemory)
        flush();
    sql::Rows row = m_database.select("SELECT run, items FROM run_pages WHERE id = ?", id);
    if (!row.next())
        throw sql::Failure(sql::Failure::Kind::Other, Text::tr("A page of a run's items is missing."));
    Page& loaded = m_pages[id] = {row.as<RunId>()};
    loaded.items.reserve(ItemsAPage);
    sql::unpackStored(row.view(), std::tie(loaded.items));
    for (qint64 next = id * ItemsAPage; StoredItem& item : loaded.items) {
        item.id = ItemId(next++);
        item.run = loaded.run;
    }
    return loaded;
}

ItemId ItemStore::add(StoredItem item) {
    if (m_filling == 0 || page(m_filling).run != item.run || std::ssize(page(m_filling).items) == ItemsAPage)
        m_filling = *m_database.insert("INSERT INTO run_pages VALUES (NULL, ?, 0, x'')", item.run);
    Page& filled = page(m_filling);
    filled.changed = true;
    ++m_uncounted[item.run][size_t(item.outcome)];
    item.id = ItemId(m_filling * ItemsAPage + std::ssize(filled.items));
    return filled.items.emplace_back(std::move(item)).id;
}

void ItemStore::save(const StoredItem& item) {
    Page& holder = page(qint64(item.id) / ItemsAPage);
    StoredItem& stored = holder.items.at(qint64(item.id) % ItemsAPage);
    holder.changed = true;
    OutcomeCounts& counts = m_uncounted[holder.run];
    --counts[size_t(stored.outcome)];
    ++counts[size_t(item.outcome)];
    std::tie(stored.reason, stored.outcome, stored.key, stored.basis, stored.note) =
        std::tie(item.reason, item.outcome, item.key, item.basis, item.note);
    if (!item.payload.isEmpty()) {
        stored.edited = true;
        m_database.run("INSERT OR REPLACE INTO edited_payloads VALUES (?, ?)", item.id, item.payload);
    }
}

StoredItem ItemStore::item(ItemId id) {
    StoredItem found = page(qint64(id) / ItemsAPage).items.at(qint64(id) % ItemsAPage);
    if (found.edited) {
        if (sql::Rows row = m_database.select("SELECT payload FROM edited_payloads WHERE item = ?", id); row.next())
            found.payload = row.bytes();
    }
    return found;
}

std::vector<qint64> ItemStore::pagesAmong(sql::Rows rows) {
    std::vector<qint64> ids;
    while (rows.next())
        ids.push_back(rows.integer());
    return ids;
}

void ItemStore::visitPages(const std::vector<qint64>& ids, const Visit& visit) {
    for (const qint64 id : ids) {
        // A copy, since a visit can push the page out of memory.
        for (const StoredItem& item : std::vector(page(id).items))
            visit(item);
    }
}

void ItemStore::forEach(RunId run, const Visit& visit) {
    visitPages(pagesAmong(m_database.select("SELECT id FROM run_pages WHERE run = ? ORDER BY id", run)), visit);
}

void ItemStore::forEachUnfinished(RunId run, const Visit& visit) {
    flush();
    if (const Run counted = *RunStore(m_database).find(run); counted.waiting() + counted.count(Outcome::Unknown) == 0)
        return;
    forEach(run, [&](const StoredItem& item) {
        if (item.outcome == Outcome::Waiting || item.outcome == Outcome::Sent || item.outcome == Outcome::Unknown)
            visit(item);
    });
}

std::vector<StoredItem> ItemStore::unsettled() {
    flush();
    const std::vector<RunId> live = RunStore(m_database).live();
    std::vector<StoredItem> found;
    visitPages(pagesAmong(m_database.select("SELECT id FROM run_pages WHERE unsettled = 1")),
               [&](const StoredItem& each) {
                   if (each.outcome == Outcome::AwaitingApproval ||
                       (each.outcome == Outcome::Unknown && !std::ranges::contains(live, each.run)))
                       found.push_back(item(each.id));
               });
    return found;
}

void ItemStore::flush() {
    for (const auto& [id, each] : std::exchange(m_pages, {})) {
        if (each.changed)
            m_database.run("UPDATE run_pages SET unsettled = ?, items = ? WHERE id = ?",
                           std::ranges::any_of(each.items, isUnsettledItem), pack(std::tie(each.items)), id);
    }
    for (const auto& [run, counts] : std::exchange(m_uncounted, {}))
        RunStore(m_database).count(run, counts);
}

} // namespace redrive::desk
