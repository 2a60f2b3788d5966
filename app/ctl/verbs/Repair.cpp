#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Cases.h"
#include "core/desk/rejections/Repairs.h"
#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

namespace redrive::ctl {
namespace {

using desk::Fix;

Result<std::vector<Fix>> fixesOf(const Arguments& arguments) {
    const QString column = arguments.text("--column");
    std::vector<Fix> fixes;
    if (arguments.has("--replace") != arguments.has("--with"))
        return fail(ErrorCode::InvalidInput, Text::tr("--replace and --with go together."));
    if (arguments.has("--replace"))
        fixes.push_back({Fix::Kind::Replace, column, arguments.text("--replace"), arguments.text("--with"),
                         column.isEmpty() ? Fix::Scope::BadCells : Fix::Scope::AllRows});
    if (arguments.has("--dates"))
        fixes.push_back({Fix::Kind::ReadDates, column, arguments.text("--dates")});
    if (arguments.has("--decimal-mark"))
        fixes.push_back({Fix::Kind::ReadNumbers, column, arguments.text("--decimal-mark")});
    for (const QString& setting : arguments.all("--set")) {
        if (setting.indexOf('=') < 1)
            return fail(ErrorCode::InvalidInput, Text::tr("--set takes COLUMN=VALUE, not \"%1\".").arg(setting));
        fixes.push_back({Fix::Kind::Set,
                         setting.section('=', 0, 0),
                         setting.mid(setting.indexOf('=') + 1),
                         {},
                         Fix::Scope::AllRows});
    }
    if (fixes.empty() && !arguments.has("--undo"))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Give a fix: --set, --replace, --dates, --decimal-mark or --undo."));
    return fixes;
}

Result<> printRepairs(desk::Desk& desk, const Arguments& arguments, const desk::RejectedRecords& records) {
    desk::CaseRefs refs;
    std::ranges::transform(records, std::back_inserter(refs), &desk::RejectedRecord::ref);
    return caseRows(desk, refs).transform([&](const std::vector<desk::CaseRow>& rows) {
        JsonArray json;
        QList<QStringList> table;
        for (size_t index = 0; index < records.size(); ++index) {
            const desk::RejectedRecord& record = records[index];
            JsonArray changes;
            QStringList shown;
            for (const desk::FieldChange& change : record.changesSince(record.original)) {
                changes.add(JsonObject()
                                .add("column", change.field)
                                .add("before", RawJson{change.before.isEmpty() ? "null" : change.before.toUtf8()})
                                .add("after", RawJson{change.after.toUtf8()}));
                shown << QString("%1: %2 → %3").arg(change.field, change.before.left(40), change.after.left(40));
            }
            const records::Problem problem =
                record.isValid() ? records::Problem() : record.translation.problems.front();
            json.add(JsonObject()
                         .add("id", rows[index].item.id)
                         .add("changes", changes)
                         .add("valid", record.isValid())
                         .addPresent("column", problem.column)
                         .addPresent("reason", problem.message));
            table << QStringList{rows[index].item.id, QString::number(record.line), shown.join(", "),
                                 record.isValid() ? Text::tr("Valid")
                                                  : problem.column + ": " + records::titleOfCause(problem.code)};
        }
        if (arguments.has("--json"))
            printJson(json.text());
        else
            printTable({Text::tr("Case"), Text::tr("Line") + ' ', Text::tr("Changes"), Text::tr("Result")}, table);
    });
}

Result<Exit> repair(desk::Desk& desk, const Arguments& arguments) {
    const Result<std::vector<Fix>> fixes = fixesOf(arguments);
    if (!fixes)
        return fail(fixes.error());
    const auto records = selectionOf(desk, desk::Queue::Rejections, arguments)
                             .and_then([&](const desk::CaseRefs& refs) { return repairableRecords(desk, refs); })
                             .and_then([&](desk::RejectedRecords found) {
                                 for (desk::RejectedRecord& record : found)
                                     record.setCells(arguments.has("--undo") ? record.original : record.cells);
                                 return applyFixes(std::move(found), *fixes);
                             });
    if (!records)
        return fail(records.error());
    const auto valid = std::ranges::count_if(*records, &desk::RejectedRecord::isValid);
    return (arguments.has("--dry-run") ? Result<int>(0) : saveRepairs(desk, *records)).and_then([&](int saved) {
        return printRepairs(desk, arguments, *records).transform([&] {
            printNote(Text::tr("%1 of %2 valid, and %3 saved. Nothing is sent until \"retry rejections\".")
                          .arg(countText(valid), countText(std::ssize(*records)), countText(saved)));
            return valid == std::ssize(*records) || arguments.has("--undo") ? Exit::Done : Exit::Incomplete;
        });
    });
}

Result<Exit> saveOriginal(desk::Desk& desk, const Arguments& arguments) {
    return casesWithIds(desk, desk::Queue::Rejections, {arguments.text("id")})
        .and_then([&](const desk::CaseRefs& refs) { return originalBytes(desk, refs.front()); })
        .and_then([&](const desk::OriginalBytes& original) {
            return writePrivateFile(arguments.text("--output"), original.bytes).transform([&] {
                if (arguments.has("--json"))
                    printJson(JsonObject().add("written", original.bytes.size()).add("size", original.size).text());
                if (original.bytes.size() == original.size)
                    return Exit::Done;
                printNote(Text::tr("These are the first %1 of its %2 bytes. The rest is in the archived file.")
                              .arg(countText(original.bytes.size()), countText(original.size)));
                return Exit::Incomplete;
            });
        });
}

} // namespace

Verbs repairVerbs() {
    const Options fixes{{"--set", "Set a cell of every chosen row: COLUMN=VALUE", Option::Kind::Repeated},
                        {"--replace", "Text to replace, in the bad cells or in all of --column"},
                        {"--with", "What replaces it"},
                        {"--dates", "Read bad dates in this format, such as dd/MM/yyyy"},
                        {"--decimal-mark", "Read bad numbers with this decimal mark", Option::Kind::Value, {".", ","}},
                        {"--column", "Keep --replace, --dates and --decimal-mark to one column"},
                        {"--undo", "Start again from the original cells", Option::Kind::Flag},
                        {"--dry-run", "Show the changes, and save nothing", Option::Kind::Flag}};
    return {
        deskVerb("repair", "Mend the cells of rejected messages, ready for retry", selectionOptions() + fixes, repair),
        deskVerb(
            "original", "Save a rejected message's original bytes",
            {{"id", "The case", Option::Kind::Required}, {"--output", "The file to write", Option::Kind::Required}},
            saveOriginal)};
}

} // namespace redrive::ctl
