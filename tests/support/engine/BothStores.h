#pragma once

#include "tests/support/core/Suite.h"
#include "tests/support/engine/TestEngine.h"

#include <atomic>

namespace redrive::test {

/// Call it from initTestCase_data, so that every test of the class runs on both databases.
inline void onBothStores() {
    QTest::addColumn<bool>("postgres");
    QTest::newRow("sqlite") << false;
    QTest::newRow("postgres") << true;
}

[[nodiscard]] inline bool onPostgres() {
    QFETCH_GLOBAL(bool, postgres);
    return postgres;
}

/// A clock that stands still until the test moves it. It starts at noon UTC on 2 March 2027.
class TestClock {
public:
    [[nodiscard]] static QDate firstDay() { return {2027, 3, 2}; }
    [[nodiscard]] Clock clock() const {
        return [now = m_now] { return instantOf(*now); };
    }
    void advance(Duration duration) { *m_now += duration.count(); }

private:
    std::shared_ptr<std::atomic<qint64>> m_now =
        std::make_shared<std::atomic<qint64>>(QDateTime(firstDay(), {12, 0}, QTimeZone::utc()).toMSecsSinceEpoch());
};

/// An engine on the current row's database, whose business date is `TestClock::firstDay`.
[[nodiscard]] inline TestEngine engineOnThisStore(const TestClock& clock = {}) {
    return TestEngine({.postgres = onPostgres(), .clock = clock.clock()});
}

} // namespace redrive::test
