#include "app/ctl/CaseOutput.h"
#include "app/ctl/ControlFlow.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/rejections/Intake.h"
#include "core/domain/Text.h"

namespace redrive::ctl {
namespace {

JsonObject fileShareJson(const desk::FileShare& share) {
    return JsonObject()
        .add("records", share.records)
        .add("amounts", totalsJson(share.amounts))
        .add("withoutAmount", share.withoutAmount);
}

QString fileShareText(const desk::FileShare& share) {
    return countText(share.records) + (share.amounts.isEmpty() ? QString() : " (" + moneyText(share.amounts) + ')');
}

Result<Exit> listIntakeFiles(desk::Desk& desk, const Arguments& arguments) {
    return readIntake(desk).transform([&](const desk::Intake& intake) {
        JsonArray json;
        QList<QStringList> table;
        for (const desk::IntakeFile& file : intake.files) {
            json.add(JsonObject()
                         .add("id", QString::number(file.id))
                         .add("name", file.name)
                         .add("inbox", file.inbox)
                         .add("state", file.state)
                         .addPresent("trouble", file.trouble)
                         .add("receivedAt", isoText(file.receivedAt))
                         .add("received", fileShareJson(file.received))
                         .add("accepted", fileShareJson(file.accepted))
                         .add("rejected", fileShareJson(file.rejected))
                         .add("resubmitted", fileShareJson(file.resubmitted))
                         .add("open", file.open)
                         .add("returned", file.returned));
            table << QStringList{QString::number(file.id),
                                 file.name,
                                 file.state,
                                 fileShareText(file.received),
                                 fileShareText(file.accepted),
                                 fileShareText(file.rejected),
                                 countText(file.resubmitted.records),
                                 countText(file.open)};
        }
        if (arguments.has("--json"))
            printJson(json.text());
        else if (table.isEmpty())
            printLine(Text::tr("No files."));
        else
            printTable({Text::tr("File") + ' ', Text::tr("Name"), Text::tr("State"), Text::tr("Received") + ' ',
                        Text::tr("Accepted") + ' ', Text::tr("Rejected") + ' ', Text::tr("Resubmitted") + ' ',
                        Text::tr("Open") + ' '},
                       table);
        for (const QString& trouble : intake.troubles)
            printNote(trouble);
        return Exit::Done;
    });
}

Result<Exit> returnFile(desk::Desk& desk, const Arguments& arguments) {
    return readIntake(desk).and_then([&](const desk::Intake& intake) -> Result<Exit> {
        const auto file = std::ranges::find(intake.files, arguments.text("file").toLongLong(), &desk::IntakeFile::id);
        if (file == intake.files.end() || file->open == 0)
            return fail(ErrorCode::InvalidInput,
                        Text::tr("There is no file %1 with open rejected messages. \"files list\" gives the numbers.")
                            .arg(arguments.text("file")));
        const QString deed = Text::tr("Return %1 of %2")
                                 .arg(countText(file->open, Text::tr("message"), Text::tr("messages")), file->name);
        printPreview(arguments, Text::tr("%1. Resubmitting one after that needs a decision.").arg(deed));
        const auto send = [&](const QString& reason) {
            return returnToPartner(desk, file->id, arguments.text("--output"), reason);
        };
        return (arguments.has("--dry-run") ? Result<int>(0) : confirm(arguments, deed).and_then(send))
            .transform([&](int returned) {
                if (arguments.has("--json"))
                    printJson(JsonObject().add("open", file->open).add("returned", returned).text());
                else if (!arguments.has("--dry-run"))
                    printLine(Text::tr("Wrote %1 to %2.")
                                  .arg(countText(returned, Text::tr("message"), Text::tr("messages")),
                                       arguments.text("--output")));
                return Exit::Done;
            });
    });
}

Result<Exit> showRetryCount(desk::Desk& desk, const Arguments& arguments) {
    return readIntake(desk).transform([&](const desk::Intake& intake) {
        if (arguments.has("--json"))
            printJson(JsonObject().add("count", intake.retryCount).text());
        else
            printLine(Text::tr("Inbound retries: %1").arg(desk::retryCountText(intake.retryCount)));
        return Exit::Done;
    });
}

Result<Exit> setRetryCount(desk::Desk& desk, const Arguments& arguments) {
    const bool unlimited = arguments.text("count") == "unlimited";
    return (unlimited ? Result<qint64>(0) : arguments.number("count", 0, 0, 1'000'000))
        .and_then([&](qint64 number) {
            const std::optional<qint64> count = unlimited ? std::nullopt : std::optional(number);
            const QString deed = Text::tr("Set the inbound retries to %1").arg(desk::retryCountText(count));
            printPreview(arguments, deed + '.');
            return confirmAndChange(arguments, deed,
                                    [&](const QString& reason) { return changeRetryCount(desk, count, reason); });
        })
        .and_then([&] { return showRetryCount(desk, arguments); });
}

} // namespace

Verbs fileVerbs() {
    const Options returning{{"file", "The file's number", Option::Kind::Required},
                            {"--output", "The CSV file to write", Option::Kind::Required}};
    return {
        deskVerb("files list", "The files that the inboxes took: received, accepted and rejected", {}, listIntakeFiles),
        deskVerb("files return", "Write a file's open rejected rows for the partner, and mark them as returned",
                 returning + confirmationOptions(), returnFile),
        deskVerb("inbound-retries show", "How often an inbox retries a file that it cannot read", {}, showRetryCount),
        deskVerb("inbound-retries set", "Change that count while the engine runs",
                 Options{{"count", "A number, or unlimited", Option::Kind::Required}} + confirmationOptions(),
                 setRetryCount)};
}

} // namespace redrive::ctl
