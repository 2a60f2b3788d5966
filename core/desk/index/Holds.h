#pragma once

#include "core/desk/Case.h"

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

/// Which run holds which case, stored as a log of each revision's changes, so that a run of many cases rewrites none
/// of their rows. The log is emptied whenever nothing is held.
class Holds {
public:
    using Change = std::function<void(CaseRef, RunId)>;

    explicit Holds(sql::Database& database) : m_database(database) {}

    void noteChange(CaseRef ref, RunId run);
    /// Calls `apply` for what other processes have changed.
    void loadChanges(qint64 afterRevision, const Change& apply);
    /// Whether anything had changed.
    bool flush(qint64 revision);

private:
    void setHeld(CaseRef ref, bool held);

    sql::Database& m_database;
    /// By ref.
    std::vector<bool> m_held;
    size_t m_count = 0;
    CaseRefs m_unsavedRefs;
    std::vector<RunId> m_unsavedRuns;
};

} // namespace redrive::desk
