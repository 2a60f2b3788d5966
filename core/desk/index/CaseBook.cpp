#include "core/desk/index/CaseBook.h"

#include "core/desk/index/Packing.h"
#include "core/sql/Packed.h"
#include "core/sql/RowBatch.h"

namespace redrive::desk {

namespace {

const QString SelectCases =
    QStringLiteral("SELECT ref, queue, id, first_at, owner, dismissed_at, confirmed_at, "
                   "edited_look, edited_target, doubt_item, doubt_attempt, doubt_at, summary FROM cases");

} // namespace

QVarLengthArray<const Case*, 2> CaseBook::withId(Queue queue, const QString& id) {
    for (; m_hashedIds < m_cases.size(); ++m_hashedIds)
        m_byId.insert(qHash(m_cases[m_hashedIds].id, size_t(m_cases[m_hashedIds].queue)), CaseRef(m_hashedIds + 1));
    QVarLengthArray<const Case*, 2> found;
    for (auto [each, end] = std::as_const(m_byId).equal_range(qHash(id, size_t(queue))); each != end; ++each) {
        if (const Case& subject = (*this)[*each]; subject.queue == queue && subject.id == id)
            found.append(&subject);
    }
    return found;
}

const Case* CaseBook::find(Queue queue, const QString& id) {
    for (const Case* found : withId(queue, id)) {
        if (found->standing != Standing::Forgotten)
            return found;
    }
    return nullptr;
}

Case CaseBook::blank(Queue queue, const QString& id, Instant firstAt) {
    Case fresh{.queue = queue, .id = id, .firstAt = firstAt};
    if (m_hasForgotten) {
        // A restored server gives old ids to new requests, so the time must agree too. Feeds round it differently.
        for (const Case* earlier : withId(queue, id)) {
            if (std::chrono::abs(earlier->firstAt - firstAt) < Duration(2))
                fresh = *earlier;
        }
    }
    fresh.standing = Standing::Open;
    // The log is asked again whether the work was done.
    fresh.confirmedAt.reset();
    return fresh;
}

CaseRef CaseBook::save(Case changed) {
    if (changed.ref == CaseRef::None)
        changed.ref = CaseRef(m_cases.size() + 1);
    m_unsaved.push_back(changed.ref);
    place(std::move(changed));
    return m_unsaved.back();
}

void CaseBook::place(Case changed) {
    const size_t position = size_t(changed.ref) - 1;
    if (position >= m_cases.size()) {
        m_cases.resize(position + 1);
        m_glances.resize(position + 1);
    }
    Case& slot = m_cases[position];
    if (changed.queue == Queue::Commands && changed.key != slot.key && changed.key != Print::None)
        m_byKey.insert(changed.key, changed.ref);
    m_alikes.caseChanged(looksOf(slot), changed);
    m_hasForgotten = m_hasForgotten || changed.standing == Standing::Forgotten;
    changed.heldBy = slot.heldBy;
    slot = std::move(changed);
    refreshGlance(slot);
}

CaseBook::Marks CaseBook::marksOf(const Case& c) {
    return {c.owner,        c.dismissedAt, c.confirmedAt,  c.editedLook,
            c.editedTarget, c.doubtItem,   c.doubtAttempt, c.doubtAt};
}

void CaseBook::noteMarked(Case& subject, const Before& before) {
    if (marksOf(subject) != before.marks)
        m_unsaved.push_back(subject.ref);
    if (subject.heldBy != before.heldBy)
        m_holds.noteChange(subject.ref, subject.heldBy);
    m_alikes.caseChanged(before.looks, subject);
    refreshGlance(subject);
}

void CaseBook::refreshGlance(const Case& subject) {
    // Time moves a case only one way, so one that looks the same long before and long after never moves.
    const Glance early = glanceAt(subject, Instant{});
    Glance& glance = m_glances[size_t(subject.ref) - 1] = glanceAt(subject, subject.lastAt + std::chrono::years(100));
    glance.steady = glance.state == early.state && glance.listed == early.listed;
}

Glance CaseBook::glanceAt(const Case& subject, Instant now) {
    return {&subject, subject.firstAt, subject.ref, subject.queue, subject.state(now), subject.isListed(now)};
}

void CaseBook::readAhead(CaseRef ref) const {
    constexpr size_t CacheLine = 64;
    constexpr size_t Distance = 12;
    const size_t position = size_t(ref) + Distance;
    if (position >= m_glances.size())
        return;
    for (size_t offset = 0; offset < sizeof(Case); offset += CacheLine)
        __builtin_prefetch(reinterpret_cast<const char*>(m_glances[position].subject) + offset);
    m_alikes.readAhead(m_glances[position].ref);
}

void CaseBook::loadChanges(qint64 afterRevision) {
    if (afterRevision < 0) {
        loadRows(m_database.select(SelectCases));
    } else {
        std::vector<qint64> refs;
        for (sql::Rows rows = m_database.select("SELECT refs FROM case_changes WHERE revision > ?", afterRevision);
             rows.next();)
            sql::unpackStored(rows.view(), std::tie(refs));
        loadRows(m_database.select(SelectCases + " WHERE ref " + m_database.inList(), sql::IdList{refs}));
    }
    m_holds.loadChanges(afterRevision, [this](CaseRef ref, RunId run) {
        Case& subject = m_cases.at(size_t(ref) - 1);
        subject.heldBy = run;
        refreshGlance(subject);
    });
    m_alikes.loadChanges(afterRevision);
}

void CaseBook::loadRows(sql::Rows rows) {
    while (rows.next()) {
        Case loaded{.ref = rows.as<CaseRef>(),
                    .queue = rows.as<Queue>(),
                    .id = rows.text(),
                    .firstAt = rows.instant(),
                    .owner = SharedText(rows.view()),
                    .dismissedAt = rows.optionalInstant(),
                    .confirmedAt = rows.optionalInstant(),
                    .editedLook = rows.as<Print>(),
                    .editedTarget = rows.as<Print>(),
                    .doubtItem = rows.as<ItemId>(),
                    .doubtAttempt = rows.integer(),
                    .doubtAt = rows.instant()};
        unpackSummary(rows.view(), loaded);
        place(std::move(loaded));
    }
}

bool CaseBook::flush(qint64 revision) {
    const bool looksChanged = m_alikes.flush(revision);
    const bool holdsChanged = m_holds.flush(revision);
    CaseRefs refs = std::exchange(m_unsaved, {});
    if (refs.empty())
        return looksChanged || holdsChanged;
    std::ranges::sort(refs);
    refs.erase(std::unique(refs.begin(), refs.end()), refs.end());
    runRowEach(m_database, "INSERT OR REPLACE INTO cases {ROWS}", refs, [this](CaseRef ref) {
        const Case& c = (*this)[ref];
        return sql::rowOf(c.ref, c.queue, c.id, c.firstAt, c.owner, c.dismissedAt, c.confirmedAt, c.editedLook,
                          c.editedTarget, c.doubtItem, c.doubtAttempt, c.doubtAt,
                          c.standing == Standing::Forgotten ? QByteArray() : packSummary(c));
    });
    m_database.run("INSERT INTO case_changes VALUES (?, ?)", revision, pack(std::tie(refs)));
    return true;
}

} // namespace redrive::desk
