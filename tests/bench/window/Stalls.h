#pragma once

#include <QElapsedTimer>
#include <QTimer>

namespace redrive {

/// The gaps between the ticks of a timer that is due every 2 ms.
struct Stalls {
    qint64 longest = 0;
    int over50 = 0;
    QElapsedTimer gap;
    QTimer tick;

    Stalls() {
        QObject::connect(&tick, &QTimer::timeout, &tick, [this] {
            const qint64 waited = gap.restart();
            longest = std::max(longest, waited);
            over50 += waited > 50 ? 1 : 0;
        });
        gap.start();
        tick.setTimerType(Qt::PreciseTimer);
        tick.start(2);
    }
};

} // namespace redrive
