// Times the desk's calls on an index that is in sync already, and prints the milliseconds as one JSON object.
// Usage: desk_bench URL STATE_FOLDER WORD, with admin's password in REDRIVE_PASSWORD.

#include "core/desk/Cases.h"
#include "core/desk/Desk.h"
#include "core/desk/Status.h"
#include "core/desk/statistics/Charts.h"
#include "core/desk/statistics/Overview.h"
#include "core/domain/JsonWriter.h"

#include <QCoreApplication>
#include <QElapsedTimer>

#include <iostream>

using namespace redrive;
using namespace redrive::desk;
using namespace std::chrono_literals;

namespace {

template <class T> T valueOf(Result<T> result) {
    if (!result)
        qFatal("%s", qPrintable(result.error().message));
    return std::move(*result);
}

/// `work` returns how many things it found, so that the script can check it.
JsonObject medianOf(int runs, const std::function<qint64()>& work) {
    std::vector<qint64> times;
    qint64 found = 0;
    for (int run = 0; run < runs; ++run) {
        QElapsedTimer timer;
        timer.start();
        found = work();
        times.push_back(timer.nsecsElapsed() / 1000);
    }
    std::ranges::sort(times);
    return JsonObject().add("ms", RawJson{QByteArray::number(times[times.size() / 2]) + "e-3"}).add("found", found);
}

qint64 pageAt(Desk& desk, const QString& filter, int percent) {
    constexpr qsizetype PageRows = 50;
    const CaseRefs refs = valueOf(findCases(desk, Queue::Commands, valueOf(Filter::parse(filter))));
    const auto first = refs.begin() + std::ssize(refs) * percent / 100;
    return std::ssize(valueOf(caseRows(desk, {first, first + std::min<qsizetype>(PageRows, refs.end() - first)})));
}

qint64 countByCause(Desk& desk) {
    qint64 cases = 0;
    for (const Group& group : valueOf(groupCases(desk, Queue::Commands, {})))
        cases += group.cases;
    return cases;
}

qint64 chartByHour(Desk& desk) {
    const Chart chart = valueOf(makeChart(desk, ChartKind::Failures, Queue::Commands, {30 * 24h, 1h}));
    qint64 cases = 0;
    for (int slot = 0; slot < chart.slotCount(); ++slot)
        cases += chart.total(slot);
    return cases;
}

} // namespace

int main(int argc, char** argv) {
    constexpr int WarmRuns = 15;
    const QCoreApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    const QString word = arguments.value(3);
    std::unique_ptr<Desk> desk;
    JsonObject figures;
    figures.add("open", medianOf(1, [&] {
                    desk = valueOf(Desk::open({.connection = {.url = arguments.value(1), .user = "admin"},
                                               .secrets = {.password = qEnvironmentVariable("REDRIVE_PASSWORD")},
                                               .stateFolder = arguments.value(2)}));
                    return valueOf(status(*desk)).open[Queue::Commands];
                }));
    figures.add("firstSearch", medianOf(1, [&] { return pageAt(*desk, word, 0); }));
    figures.add("countByErrorCode", medianOf(WarmRuns, [&] { return countByCause(*desk); }));
    figures.add("pageAt90Percent", medianOf(WarmRuns, [&] { return pageAt(*desk, {}, 90); }));
    figures.add("searchFailed", medianOf(WarmRuns, [&] { return pageAt(*desk, word, 0); }));
    figures.add("failuresPerHour", medianOf(WarmRuns, [&] { return chartByHour(*desk); }));
    figures.add("overview", medianOf(WarmRuns, [&] { return valueOf(overview(*desk, {})).all.open; }));
    std::cout << figures.text().toStdString() << '\n';
}
