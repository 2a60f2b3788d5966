#include "core/desk/index/CaseBook.h"

#include "core/desk/index/Packing.h"
#include "core/sql/Database.h"

#include <QBuffer>

namespace redrive::desk {

namespace {

constexpr auto CaseColumns = "ref, queue, id, first_at, owner, dismissed_at, confirmed_at, held_by, edited_look, "
                             "edited_target, doubt_item, doubt_attempt, doubt_at, summary";

} // namespace

const Case* CaseBook::find(Queue queue, const QString& id) {
    if (const CaseRef unsaved = m_unsavedIds.value({int(queue), id}); unsaved != CaseRef::None)
        return &(*this)[unsaved];
    sql::Rows rows = m_database.select("SELECT ref FROM cases WHERE queue = ? AND id = ?", queue, id);
    while (rows.next()) {
        if (const Case& found = (*this)[rows.as<CaseRef>()]; found.standing != Standing::Forgotten)
            return &found;
    }
    return nullptr;
}

Case CaseBook::blank(Queue queue, const QString& id, Instant firstAt) {
    // A restored server gives old ids to new requests, so the time must agree too. Feeds round it differently.
    const std::optional<qint64> earlier =
        m_hasForgotten
            ? m_database.integer("SELECT ref FROM cases WHERE queue = ? AND id = ? AND abs(first_at - ?) < 2", queue,
                                 id, firstAt)
            : std::nullopt;
    Case fresh = earlier ? (*this)[CaseRef(*earlier)] : Case{.queue = queue, .id = id, .firstAt = firstAt};
    fresh.standing = Standing::Open;
    // The log is asked again whether the work was done.
    fresh.confirmedAt.reset();
    return fresh;
}

CaseRef CaseBook::save(Case changed) {
    if (changed.ref == CaseRef::None) {
        changed.ref = CaseRef(m_cases.size() + 1);
        m_unsavedIds.insert({int(changed.queue), changed.id}, changed.ref);
    }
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
    for (QString Case::* text : {&Case::cause, &Case::causeTitle, &Case::codes, &Case::command, &Case::permission,
                                 &Case::maker, &Case::currency, &Case::owner})
        share(changed.*text, slot.*text);
    if (changed.key != slot.key && changed.key != Print::None)
        m_byKey.insert(changed.key, changed.ref);
    m_alikes.caseChanged(slot, changed);
    m_hasForgotten = m_hasForgotten || changed.standing == Standing::Forgotten;
    slot = std::move(changed);
    // Time moves a case only one way, so one that looks the same long before and long after never moves.
    const Glance early = glanceAt(slot, Instant{});
    Glance& glance = m_glances[position] = glanceAt(slot, slot.lastAt + std::chrono::years(100));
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

void CaseBook::share(QString& text, const QString& before) {
    if (text.isEmpty())
        text = QString();
    else if (!text.isSharedWith(before))
        text = *m_shared.insert(text);
}

void CaseBook::loadChanges(qint64 afterRevision) {
    QBuffer summary;
    QDataStream stream(&summary);
    const QString all = QString("SELECT %1 FROM cases").arg(CaseColumns);
    sql::Rows rows =
        afterRevision < 0 ? m_database.select(all) : m_database.select(all + " WHERE revision > ?", afterRevision);
    while (rows.next()) {
        Case loaded{.ref = rows.as<CaseRef>(),
                    .queue = rows.as<Queue>(),
                    .id = rows.text(),
                    .standing = Standing::Forgotten,
                    .firstAt = rows.instant(),
                    .owner = rows.text(),
                    .dismissedAt = rows.optionalInstant(),
                    .confirmedAt = rows.optionalInstant(),
                    .heldBy = rows.as<RunId>(),
                    .editedLook = rows.as<Print>(),
                    .editedTarget = rows.as<Print>(),
                    .doubtItem = rows.as<ItemId>(),
                    .doubtAttempt = rows.integer(),
                    .doubtAt = rows.instant()};
        summary.setData(rows.bytes());
        summary.open(QIODevice::ReadOnly | QIODevice::Unbuffered);
        if (summary.size() > 0)
            unpackSummary(stream, loaded);
        summary.close();
        place(std::move(loaded));
    }
    m_alikes.loadChanges(afterRevision);
}

bool CaseBook::flush(qint64 revision) {
    const bool looksChanged = m_alikes.flush(revision);
    if (m_unsaved.empty() && m_marked.empty())
        return looksChanged;
    for (const CaseRef ref : std::exchange(m_marked, {})) {
        const Case& c = (*this)[ref];
        m_database.run(
            QStringLiteral(
                "UPDATE cases SET owner = ?, dismissed_at = ?, confirmed_at = ?, held_by = ?, edited_look = ?, "
                "edited_target = ?, doubt_item = ?, doubt_attempt = ?, doubt_at = ?, revision = ? WHERE ref = ?"),
            c.owner, c.dismissedAt, c.confirmedAt, c.heldBy, c.editedLook, c.editedTarget, c.doubtItem, c.doubtAttempt,
            c.doubtAt, revision, ref);
    }
    std::ranges::sort(m_unsaved);
    m_unsaved.erase(std::unique(m_unsaved.begin(), m_unsaved.end()), m_unsaved.end());
    const QString replace =
        QString("INSERT OR REPLACE INTO cases (%1, revision) VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)").arg(CaseColumns);
    for (const CaseRef ref : std::exchange(m_unsaved, {})) {
        const Case& c = (*this)[ref];
        m_database.run(replace, c.ref, c.queue, c.id, c.firstAt, c.owner, c.dismissedAt, c.confirmedAt, c.heldBy,
                       c.editedLook, c.editedTarget, c.doubtItem, c.doubtAttempt, c.doubtAt,
                       c.standing == Standing::Forgotten ? QByteArray() : packSummary(c), revision);
    }
    m_unsavedIds.clear();
    return true;
}

} // namespace redrive::desk
