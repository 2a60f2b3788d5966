#pragma once

#include "core/desk/runs/ItemStore.h"

namespace redrive::desk {

/// The rows of runs.
class RunStore {
public:
    explicit RunStore(sql::Database& database) : m_database(database) {}

    /// Numbers it, unless it has a number.
    [[nodiscard]] RunId add(const Run& run);
    [[nodiscard]] std::optional<Run> find(RunId id);
    [[nodiscard]] std::vector<Run> all();
    [[nodiscard]] RunState stateOf(RunId id);
    [[nodiscard]] std::vector<RunId> live();
    void setState(RunId id, RunState state, const QString& stopReason = {});
    void setLive(RunId id, bool live, std::optional<Instant> endedAt = {});
    /// Adds to the run's count of each outcome.
    void count(RunId id, const OutcomeCounts& more);

private:
    [[nodiscard]] std::vector<Run> runsBetween(RunId first, RunId last);

    sql::Database& m_database;
};

} // namespace redrive::desk
