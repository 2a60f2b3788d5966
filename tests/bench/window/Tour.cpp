#include "tests/bench/window/Tour.h"

#include "tests/bench/window/Stalls.h"

#include <QHeaderView>
#include <QTableView>

#include <ctime>

namespace redrive {

using namespace std::chrono_literals;

namespace {

/// Returns the processor time used meanwhile.
Duration runEventsFor(Duration time) {
    const std::clock_t before = std::clock();
    QEventLoop loop;
    QTimer::singleShot(time, Qt::PreciseTimer, &loop, &QEventLoop::quit);
    loop.exec();
    return Duration((std::clock() - before) * 1000 / CLOCKS_PER_SEC);
}

/// A step is over when the process has gone quiet, whichever thread was working on it.
JsonObject timed(const std::function<void()>& step) {
    const Stalls stalls;
    QElapsedTimer clock;
    clock.start();
    step();
    qint64 busyUntil = clock.elapsed();
    while (clock.elapsed() < busyUntil + 400) {
        if (runEventsFor(10ms) > 2ms)
            busyUntil = clock.elapsed();
    }
    return JsonObject().add("ms", busyUntil).add("stallMs", stalls.longest);
}

} // namespace

JsonObject tour(ui::Workspace& workspace, ui::Session& session) {
    session.setPollInterval(1h);
    JsonObject steps;
    const auto take = [&](const QString& name, const std::function<void()>& step) {
        steps.add(name.toUtf8(), timed(step));
    };
    runEventsFor(2s);
    for (const ui::ScreenEntry& entry : workspace.entries())
        take("open " + entry.id, [&] { workspace.showScreen(entry.id); });
    take("filter by a word", [&] { workspace.showQueue(desk::Queue::Commands, "officer"); });
    take("clear the filter", [&] { workspace.showQueue(desk::Queue::Commands, ""); });
    const auto* table = workspace.currentScreen()->findChild<QTableView*>("commands");
    for (int column = 0; column < table->model()->columnCount(); ++column) {
        if (const QString title = table->model()->headerData(column, Qt::Horizontal).toString(); !title.isEmpty())
            take("sort by " + title, [&] { emit table->horizontalHeader()->sectionClicked(column); });
    }
    take("preview all", [&] { workspace.currentScreen()->findChild<QAction*>("retry")->trigger(); });
    if (!QApplication::activeModalWidget())
        qFatal("The preview did not open.");
    QApplication::activeModalWidget()->close();
    return steps;
}

qint64 idleCost() {
    runEventsFor(2s);
    return runEventsFor(10s).count();
}

} // namespace redrive
