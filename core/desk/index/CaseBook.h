#pragma once

#include "core/desk/index/Alikes.h"
#include "core/desk/index/Holds.h"

#include <QMultiHash>

#include <deque>

namespace redrive::sql {
class Rows;
}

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
    explicit CaseBook(sql::Database& database) : m_database(database), m_alikes(database, m_cases), m_holds(database) {}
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
    /// Leaves the case's hold as it is.
    CaseRef save(Case changed);
    template <class Change> void change(CaseRef ref, Change apply) {
        Case changed = (*this)[ref];
        apply(changed);
        save(std::move(changed));
    }
    /// The same, and quicker, for a change to nothing but what this desk records on a case.
    template <class Change> void mark(CaseRef ref, Change apply) {
        Case& subject = m_cases.at(size_t(ref) - 1);
        const Before before{marksOf(subject), subject.heldBy, looksOf(subject)};
        apply(subject);
        noteMarked(subject, before);
    }

    void loadChanges(qint64 afterRevision);
    /// Whether anything had changed.
    bool flush(qint64 revision);

private:
    /// What this desk records in a case's row.
    using Marks =
        std::tuple<SharedText, std::optional<Instant>, std::optional<Instant>, Print, Print, ItemId, qint64, Instant>;
    struct Before {
        Marks marks;
        RunId heldBy;
        Looks looks;
    };

    [[nodiscard]] static Marks marksOf(const Case& subject);
    void noteMarked(Case& subject, const Before& before);
    void refreshGlance(const Case& subject);
    void loadRows(sql::Rows rows);
    [[nodiscard]] QVarLengthArray<const Case*, 2> withId(Queue queue, const QString& id);
    [[nodiscard]] static Glance glanceAt(const Case& subject, Instant now);
    void place(Case changed);

    sql::Database& m_database;
    std::deque<Case> m_cases;
    std::vector<Glance> m_glances;
    Alikes m_alikes;
    Holds m_holds;
    QMultiHash<Print, CaseRef> m_byKey;
    CaseRefs m_unsaved;
    /// By the hash of queue and id. It is filled when it is needed, as far as `m_hashedIds`.
    QMultiHash<size_t, CaseRef> m_byId;
    size_t m_hashedIds = 0;
    bool m_hasForgotten = false;
};

} // namespace redrive::desk
