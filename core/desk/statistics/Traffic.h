#pragma once

#include "core/domain/Time.h"

#include <map>

namespace redrive::sql {
class Database;
}

namespace redrive::desk {

/// Counts a page of the command log by the minute. Successes leave no case, and this is all that rates need of them.
class Traffic {
public:
    void add(Instant madeAt);
    void store(sql::Database& database) const;

    /// Both times are whole minutes.
    [[nodiscard]] static qint64 between(sql::Database& database, Instant from, Instant to);

private:
    std::map<qint64, int> m_byMinute;
};

} // namespace redrive::desk
