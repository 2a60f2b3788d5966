#include "core/engine/flows/Pace.h"

#include "core/engine/flows/Flow.h"
#include "tests/support/core/Suite.h"

namespace redrive::test {

using namespace std::chrono_literals;

class PaceTest : public QObject {
    Q_OBJECT

    struct Watch {
        /// Calls end evenly over a stretch of milliseconds.
        void pass(int milliseconds, int callsASecond) {
            for (int passed = 1, ended = 0; passed <= milliseconds; ++passed) {
                pace.advanceTo(now += 1ms, {{&step, callsASecond > 0 ? 1 : 0}});
                for (; ended < passed * callsASecond / 1000; ++ended)
                    pace.count(&step);
            }
        }
        [[nodiscard]] int seen() const { return pace.of(&step); }

        engine::flows::Step step;
        engine::flows::Pace pace;
        engine::flows::Pace::SteadyTime now;
    };

private slots:
    void aQuickTargetShowsItsPaceAtOnceAndLosesItWhenIdle() {
        Watch watch;
        watch.pass(1000, 0);
        watch.pass(20, 10'000);
        QVERIFY(qAbs(watch.seen() - 10'000) < 500);
        watch.pass(4000, 0);
        QCOMPARE(watch.seen(), 0);
    }

    void aMomentCountsAsAHundredthOfASecond() {
        Watch watch;
        watch.pass(1, 3000);
        QCOMPARE(watch.seen(), 300);
    }

    void aTargetThatTurnsSlowIsSoonKnownForIt() {
        Watch watch;
        watch.pass(1000, 10'000);
        watch.pass(2000, 100);
        QVERIFY(qAbs(watch.seen() - 100) < 10);
    }
};

REDRIVE_SUITE(PaceTest)

} // namespace redrive::test

#include "PaceTest.moc"
