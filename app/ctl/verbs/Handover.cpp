#include "app/ctl/CaseOutput.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Status.h"
#include "core/desk/team/HandoverReport.h"
#include "core/domain/Text.h"

#include <QProcess>

namespace redrive::ctl {

namespace {

JsonObject withBalance(JsonObject json, const desk::Balance& balance) {
    return json.add("opening", balance.opening)
        .add("new", balance.fresh)
        .add("reopened", balance.reopened)
        .add("resolved", balance.resolved)
        .add("dismissed", balance.dismissed)
        .add("closing", balance.closing)
        .add("amounts", totalsJson(balance.heldUp));
}

JsonObject handoverJson(const desk::Handover& handover) {
    JsonArray causes;
    for (const desk::HandoverLine& line : handover.byCause)
        causes.add(
            withBalance(JsonObject().add("queue", nameOf(line.queue)).add("cause", line.key).add("title", line.title),
                        line.balance));
    JsonArray owners;
    for (const desk::HandoverLine& line : handover.byOwner)
        owners.add(withBalance(JsonObject().add("owner", line.key.isEmpty() ? std::nullopt : std::optional(line.key)),
                               line.balance));
    JsonArray notes;
    for (const auto& [note, about] : handover.notes)
        notes.add(
            JsonObject().add("at", isoText(note.at)).add("user", note.user).add("on", about).add("text", note.text));
    JsonArray runs;
    for (const desk::Run& run : handover.runs)
        runs.add(JsonObject()
                     .add("id", QString::number(qint64(run.id)))
                     .add("title", run.title)
                     .add("state", nameOf(run.state)));
    JsonArray changes;
    for (const desk::ServerChange& change : handover.changes)
        changes.add(JsonObject().add("at", isoText(change.at)).add("title", change.title));
    return JsonObject()
        .add("since", isoText(handover.since))
        .add("until", isoText(handover.until))
        .add("total", withBalance({}, handover.total))
        .add("causes", causes)
        .add("owners", owners)
        .add("notes", notes)
        .add("runs", runs)
        .add("changes", changes);
}

void printHandover(const desk::HandoverReport& report) {
    printLine(QStringList{report.title, report.period, report.sum}.join('\n'));
    for (const desk::ReportTable& table : report.tables) {
        printLine('\n' + table.title);
        printTable(table.headings, table.rows);
    }
}

/// Laying out a page takes Qt's graphics libraries, whose loading would slow every verb. The window's program has them.
Result<> renderPdf(const desk::HandoverReport& report, const QString& path) {
    if (!path.endsWith(".pdf", Qt::CaseInsensitive))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("--output takes a name that ends in .pdf, not \"%1\".").arg(path));
    QProcess renderer;
    renderer.start(QCoreApplication::applicationDirPath() + "/redrive",
                   {"-platform", "offscreen", "--render-pdf=" + path});
    renderer.write(report.html().toUtf8());
    renderer.closeWriteChannel();
    if (!renderer.waitForFinished(-1) || renderer.exitStatus() != QProcess::NormalExit)
        return fail(ErrorCode::Storage,
                    Text::tr("A PDF is made by %1, which failed: %2").arg(renderer.program(), renderer.errorString()));
    if (renderer.exitCode() != 0)
        return fail(ErrorCode::InvalidInput, QString::fromUtf8(renderer.readAllStandardOutput()).trimmed());
    return {};
}

Result<std::optional<Instant>> startOfPeriod(desk::Desk& desk, const Arguments& arguments) {
    const QString since = arguments.text("--since");
    if (const std::optional<Duration> ago = desk::parseDuration(since))
        return status(desk).transform(
            [&](const desk::Status& known) { return std::optional(std::max(known.now - *ago, Instant{})); });
    if (const std::optional<Instant> time = desk::parseTime(since); time || !arguments.has("--since"))
        return time;
    return fail(
        ErrorCode::InvalidInput,
        Text::tr("--since takes an age such as 12h, or a time with its zone such as 2027-01-02T06:00Z, not \"%1\".")
            .arg(since));
}

Result<Exit> handOver(desk::Desk& desk, const Arguments& arguments) {
    const auto handover = startOfPeriod(desk, arguments).and_then([&](std::optional<Instant> since) {
        return makeHandover(desk, since);
    });
    if (!handover)
        return fail(handover.error());
    const desk::HandoverReport report(*handover);
    return (arguments.has("--output") ? renderPdf(report, arguments.text("--output")) : Result<>())
        .and_then([&] { return arguments.has("--record") ? recordHandover(desk, *handover) : Result<>(); })
        .transform([&] {
            if (arguments.has("--json"))
                printJson(handoverJson(*handover).text());
            else
                printHandover(report);
            return Exit::Done;
        });
}

} // namespace

Verbs handoverVerbs() {
    return {deskVerb("handover", "Report what a shift opened with, gained, closed and leaves",
                     {{"--since", "Such as 12h or 2027-01-02T06:00Z; the last recorded handover if left out"},
                      {"--output", "Also write FILE.pdf"},
                      {"--record", "Journal this handover, so that the next one starts here", Option::Kind::Flag}},
                     handOver)};
}

} // namespace redrive::ctl
