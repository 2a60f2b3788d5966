#include "core/desk/Status.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Runs.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

QString lagText(const desk::Status& status) {
    const qint64 behind = status.daysBehind();
    const QString days = countText(std::abs(behind), Text::tr("day"), Text::tr("days"));
    return behind == 0  ? Text::tr("on time")
           : behind > 0 ? Text::tr("%1 behind the calendar").arg(days)
                        : Text::tr("%1 ahead of the calendar").arg(days);
}

Result<Exit> printStatus(desk::Desk& desk, const Arguments& arguments) {
    const Result<desk::Status> status = desk::status(desk);
    const auto runs = status.and_then([&](const desk::Status&) { return desk::listRuns(desk); });
    if (!runs)
        return fail(runs.error());
    const client::Account& account = status->server.account;
    const QString zone = QString::fromUtf8(account.timeZone.id());
    const qint64 unfinished = std::ranges::count_if(*runs, [](const desk::Run& run) { return !run.isOver(); });
    JsonObject queues;
    QList<QStringList> rows;
    for (const auto& [queue, open] : status->open.asKeyValueRange()) {
        queues.add(nameOf(queue).toUtf8(), open);
        rows << QStringList{nameOf(queue), countText(open)};
    }
    if (arguments.has("--json")) {
        printJson(JsonObject()
                      .add("businessDate", isoText(status->server.settings.businessDate))
                      .add("calendarDay", isoText(status->calendarDay))
                      .add("timeZone", zone)
                      .add("user", account.user)
                      .add("sample", account.sample)
                      .add("queues", queues)
                      .add("unfinishedRuns", unfinished)
                      .add("failuresBeforeWindow", status->failuresBeforeWindow)
                      .text());
        return Exit::Done;
    }
    const client::Connection& connection = desk.options().connection;
    const QString server = account.sample        ? Text::tr("Sample bank (made-up data)")
                           : connection.embedded ? Text::tr("Embedded engine")
                                                 : connection.url.toString();
    printLine(Text::tr("%1, signed in as %2").arg(server, account.user));
    printLine(Text::tr("Business date %1, %2 in %3\n")
                  .arg(dateText(status->server.settings.businessDate), lagText(*status), zone));
    printTable({Text::tr("Queue"), Text::tr("Open") + ' '}, rows);
    if (unfinished > 0)
        printLine('\n' + Text::tr("Unfinished runs: %1. See \"redrivectl runs list\".").arg(unfinished));
    if (status->failuresBeforeWindow > 0)
        printLine(
            '\n' +
            Text::tr("Failures before the synced window, not shown: %1.").arg(countText(status->failuresBeforeWindow)));
    return Exit::Done;
}

} // namespace

Verbs statusVerbs() {
    return {deskVerb("status", "Show the business date and the open cases of each queue", {}, printStatus)};
}

} // namespace redrive::ctl
