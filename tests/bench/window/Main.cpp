// Opens the real window, and prints how long it took to start, how long its event loop was held, and its peak memory.
// Usage: window_bench URL STATE_FOLDER sync|run|tour, with admin's password in REDRIVE_PASSWORD.
// "sync" watches the first sync on the overview; "run" retries every ready command with its queue on show;
// "tour" idles, and then visits every screen.

#include "core/desk/Cases.h"
#include "core/domain/JsonWriter.h"
#include "tests/bench/window/Stalls.h"
#include "tests/bench/window/Tour.h"
#include "ui/models/Session.h"
#include "ui/shell/MainWindow.h"
#include "ui/shell/Workspace.h"

#include <QApplication>
#include <QPushButton>

#include <iostream>
#include <sys/resource.h>

using namespace redrive;

namespace {

void waitUntil(const std::function<bool()>& done) {
    while (!done())
        QCoreApplication::processEvents(QEventLoop::WaitForMoreEvents);
}

Result<desk::Plan> planEveryReadyCommand(desk::Desk& desk) {
    return findCases(desk, desk::Queue::Commands, *desk::Filter::parse("outlook:ready"))
        .and_then([&](const desk::CaseRefs& refs) { return makePlan(desk, {choose(refs, desk::Action::Retry)}); });
}

int retryEverything(ui::Session& session) {
    std::optional<int> succeeded;
    QObject receiver;
    QObject::connect(&session, &ui::Session::runStopped, &receiver,
                     [&](const desk::Run& run) { succeeded = run.count(desk::Outcome::Succeeded); });
    QObject::connect(&session, &ui::Session::failed, &receiver,
                     [](const Error& error) { qFatal("%s", qPrintable(error.message)); });
    session.fetch(&receiver, planEveryReadyCommand, [&](Result<desk::Plan> plan) {
        session.start(std::make_shared<desk::Plan>(std::move(plan.value())), {"A benchmark"}, &receiver,
                      [](const Result<desk::RunId>& id) { id.value(); });
    });
    waitUntil([&] { return succeeded.has_value(); });
    return *succeeded;
}

} // namespace

int main(int argc, char** argv) {
    QElapsedTimer sinceStart;
    sinceStart.start();
    const QApplication application(argc, argv);
    const QStringList arguments = QCoreApplication::arguments();
    JsonObject figures;
    ui::MainWindow window;
    window.show();
    QCoreApplication::processEvents();
    figures.add("shownMs", sinceStart.elapsed());

    auto desk = desk::Desk::open({.connection = {.url = arguments.value(1), .user = "admin"},
                                  .secrets = {.password = qEnvironmentVariable("REDRIVE_PASSWORD")},
                                  .stateFolder = arguments.value(2)})
                    .value();
    const desk::Status first = status(*desk).value();
    auto owned = std::make_unique<ui::Session>(std::move(desk), first);
    ui::Session& session = *owned;
    window.setSession(std::move(owned));
    const auto* openCases = window.findChild<QPushButton*>("openCases");
    waitUntil([&] { return !openCases->accessibleDescription().isEmpty(); });
    figures.add("figuresMs", sinceStart.restart());

    Stalls stalls;
    waitUntil([&] { return session.isUpToDate() || session.syncError(); });
    if (arguments.value(3) == "run") {
        window.workspace()->showQueue(desk::Queue::Commands, {});
        figures.add("succeeded", retryEverything(session));
    }
    if (arguments.value(3) == "tour") {
        stalls.tick.stop();
        figures.add("idleMs", idleCost()).add("steps", tour(*window.workspace(), session));
    }
    rusage usage{};
    getrusage(RUSAGE_SELF, &usage);
    figures.add("seconds", RawJson{QByteArray::number(sinceStart.elapsed()) + "e-3"})
        .add("longestStallMs", stalls.longest)
        .add("stallsOver50Ms", stalls.over50)
        .add("peakMb", usage.ru_maxrss / 1024);
    std::cout << figures.text().toStdString() << '\n';
}
