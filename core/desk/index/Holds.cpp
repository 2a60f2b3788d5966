#include "core/desk/index/Holds.h"

#include "core/sql/Packed.h"

namespace redrive::desk {

void Holds::setHeld(CaseRef ref, bool held) {
    m_held.resize(std::max(m_held.size(), size_t(ref) + 1));
    m_count = m_count + size_t(held) - size_t(m_held[size_t(ref)]);
    m_held[size_t(ref)] = held;
}

void Holds::noteChange(CaseRef ref, RunId run) {
    setHeld(ref, run != RunId::None);
    m_unsavedRefs.push_back(ref);
    m_unsavedRuns.push_back(run);
}

void Holds::loadChanges(qint64 afterRevision, const Change& apply) {
    const auto set = [&](CaseRef ref, RunId run) {
        setHeld(ref, run != RunId::None);
        apply(ref, run);
    };
    if (m_count > 0 && !m_database.integer("SELECT 1 FROM hold_changes WHERE revision <= ?", afterRevision)) {
        for (size_t ref = 0; ref < m_held.size(); ++ref) {
            if (m_held[ref])
                set(CaseRef(ref), RunId::None);
        }
    }
    sql::Rows rows =
        m_database.select("SELECT changes FROM hold_changes WHERE revision > ? ORDER BY revision", afterRevision);
    while (rows.next()) {
        CaseRefs refs;
        std::vector<RunId> runs;
        sql::unpackStored(rows.view(), std::tie(refs, runs));
        for (size_t place = 0; place < refs.size(); ++place)
            set(refs[place], runs.at(place));
    }
}

bool Holds::flush(qint64 revision) {
    if (m_unsavedRefs.empty())
        return false;
    const CaseRefs refs = std::exchange(m_unsavedRefs, {});
    const std::vector<RunId> runs = std::exchange(m_unsavedRuns, {});
    if (m_count == 0)
        m_database.run("DELETE FROM hold_changes");
    else
        m_database.run("INSERT INTO hold_changes VALUES (?, ?)", revision, pack(std::tie(refs, runs)));
    return true;
}

} // namespace redrive::desk
