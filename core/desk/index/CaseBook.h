#pragma once

#include "core/desk/index/Alikes.h"

#include <QMultiHash>
#include <QSet>

#include <deque>

namespace redrive::desk {

/// What most scans ask of a case. Scanning 100,000 whole cases mostly waits for memory; these fit the cache.
struct Glance {
    const Case* subject = nullptr;
    Instant firstAt;
    CaseRef ref = CaseRef::None;
    Queue queue = Queue::Commands;
    CaseState state = CaseState::Open;
    bool listed = false;
    /// Whether the state and the listing stay as they are while time passes.
    bool steady = true;
};

/// Every case, in memory. Changes reach the file when the transaction ends. Cases are never removed, and references
/// to them stay valid within a transaction.
class CaseBook {
public:
    explicit CaseBook(sql::Database& database) : m_database(database), m_alikes(database, m_cases) {}
    Q_DISABLE_COPY_MOVE(CaseBook)

    [[nodiscard]] const std::deque<Case>& all() const { return m_cases; }
    [[nodiscard]] const Case& operator[](CaseRef ref) const { return m_cases.at(size_t(ref) - 1); }
    /// Calls `visit(const Glance&)` for each listed case, oldest ref first.
    template <class Visit> void forEachListed(Instant now, Visit visit) const {
        for (const Glance& stored : m_glances) {
            if (const Glance glance = stored.steady ? stored : glanceAt(*stored.subject, now); glance.listed)
                visit(glance);
        }
    }
    /// For a scan that reads whole cases: starts fetching those that come soon after this one.
    void readAhead(CaseRef ref) const;
    [[nodiscard]] const Case* find(Queue queue, const QString& id);
    /// The unfinished commands whose last attempt went under this key, and maybe others.
    [[nodiscard]] QList<CaseRef> underKey(Print key) const { return m_byKey.values(key); }
    [[nodiscard]] Alikes& alikes() { return m_alikes; }

    /// An empty case to fill in and save. If this desk knew it before the log was forgotten, it has its marks.
    [[nodiscard]] Case blank(Queue queue, const QString& id, Instant firstAt);
    CaseRef save(Case changed);
    template <class Change> void change(CaseRef ref, Change apply) {
        Case changed = (*this)[ref];
        apply(changed);
        save(std::move(changed));
    }
    /// The same, and quicker, for a change to nothing but what this desk records on a case.
    template <class Change> void mark(CaseRef ref, Change apply) {
        Case changed = (*this)[ref];
        apply(changed);
        m_marked.push_back(ref);
        place(std::move(changed));
    }

    void loadChanges(qint64 afterRevision);
    /// Whether anything had changed.
    bool flush(qint64 revision);

private:
    [[nodiscard]] static Glance glanceAt(const Case& subject, Instant now);
    void place(Case changed);
    void share(QString& text, const QString& before);

    sql::Database& m_database;
    std::deque<Case> m_cases;
    std::vector<Glance> m_glances;
    Alikes m_alikes;
    QMultiHash<Print, CaseRef> m_byKey;
    /// Causes, makers and the like are held once.
    QSet<QString> m_shared;
    CaseRefs m_unsaved;
    CaseRefs m_marked;
    /// New cases, which `find` cannot get from the file yet.
    QHash<std::pair<int, QString>, CaseRef> m_unsavedIds;
    bool m_hasForgotten = false;
};

} // namespace redrive::desk
