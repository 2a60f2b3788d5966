#include "core/desk/export/Export.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Cases.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<qint64> writeExport(desk::Desk& desk, const Arguments& arguments) {
    const QString what = arguments.text("queue");
    const QString path = arguments.text("--output");
    if ((what == "run") != arguments.has("id") || (what == "run" && arguments.has("--filter")))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A run is exported whole, as \"export run ID\". The others take --filter, and no id."));
    if (what == "run")
        return arguments.number("id", 0, 1, std::numeric_limits<qint32>::max()).and_then([&](qint64 id) {
            return exportRun(desk, desk::RunId(id), path);
        });
    if (what == "journal")
        return findEntries(desk, arguments.text("--filter")).and_then([&](const auto& ids) {
            return exportJournal(desk, ids, path);
        });
    return filterOf(arguments)
        .and_then([&](const desk::Filter& filter) { return findCases(desk, queueOf(arguments), filter); })
        .and_then([&](const desk::CaseRefs& refs) { return exportCases(desk, refs, path); });
}

Result<Exit> exportAndReport(desk::Desk& desk, const Arguments& arguments) {
    return writeExport(desk, arguments).transform([&](qint64 rows) {
        const QString path = arguments.text("--output");
        if (arguments.has("--json"))
            printJson(JsonObject().add("file", path).add("rows", rows).text());
        else
            printLine(Text::tr("Wrote %1 to %2.").arg(countText(rows, Text::tr("row"), Text::tr("rows")), path));
        return Exit::Done;
    });
}

} // namespace

Verbs exportVerbs() {
    Option what = queueOption();
    what.help = "A queue, a run or the journal";
    what.choices << "run" << "journal";
    return {deskVerb("export", "Write a queue's cases, a run or the journal to a file",
                     {what,
                      {"id", "The run"},
                      filterOption(),
                      {"--output", "FILE.csv, FILE.xlsx or FILE.json", Option::Kind::Required}},
                     exportAndReport)};
}

} // namespace redrive::ctl
