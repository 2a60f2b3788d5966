#include "core/desk/statistics/Traffic.h"

#include "core/sql/Database.h"

namespace redrive::desk {

namespace {

qint64 minuteOf(Instant instant) {
    return instant.time_since_epoch() / std::chrono::minutes(1);
}

} // namespace

void Traffic::add(Instant madeAt) {
    ++m_byMinute[minuteOf(madeAt)];
}

void Traffic::store(sql::Database& database) const {
    for (const auto& [minute, attempts] : m_byMinute)
        database.run(
            "INSERT INTO traffic VALUES (?, ?) ON CONFLICT DO UPDATE SET attempts = attempts + excluded.attempts",
            minute, attempts);
}

qint64 Traffic::between(sql::Database& database, Instant from, Instant to) {
    return database
        .integer("SELECT sum(attempts) FROM traffic WHERE minute >= ? AND minute < ?", minuteOf(from), minuteOf(to))
        .value_or(0);
}

} // namespace redrive::desk
