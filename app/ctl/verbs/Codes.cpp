#include "app/ctl/ControlFlow.h"
#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/Status.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<client::Settings> codeSettings(desk::Desk& desk) {
    return desk::status(desk).and_then([](const desk::Status& status) -> Result<client::Settings> {
        if (!status.server.settings.hasRecoverableCodes)
            return fail(ErrorCode::Refused,
                        Text::tr("This server has no recoverable errors. Fineract has them from 1.17."));
        return status.server.settings;
    });
}

Result<Exit> listCodes(desk::Desk& desk, const Arguments& arguments) {
    return codeSettings(desk).transform([&](const client::Settings& settings) {
        if (arguments.has("--json"))
            printJson(JsonArray::of(settings.recoverableCodes).text());
        else
            printLine(settings.recoverableCodes.isEmpty() ? Text::tr("No codes are listed.")
                                                          : settings.recoverableCodes.join('\n'));
        if (!settings.recoverableCodesOn)
            printNote(Text::tr("The setting is disabled on the server, so no listed code counts."));
        return Exit::Done;
    });
}

Result<Exit> suggestCodes(desk::Desk& desk, const Arguments& arguments) {
    const auto uses = codeSettings(desk).and_then(
        [&](const client::Settings& settings) { return desk::codeUses(desk, settings.recoverableCodes); });
    if (!uses)
        return fail(uses.error());
    JsonArray json;
    QList<QStringList> table;
    for (const desk::CodeUse& use : *uses) {
        json.add(JsonObject()
                     .add("code", use.code)
                     .add("listed", use.listed)
                     .add("seen", use.seen)
                     .add("covered", use.covered));
        table << QStringList{use.listed ? Text::tr("yes") : "", countText(use.seen), countText(use.covered), use.code};
    }
    if (arguments.has("--json"))
        printJson(json.text());
    else
        printTable({Text::tr("Listed"), Text::tr("Seen") + ' ', Text::tr("Would cover") + ' ', Text::tr("Code")},
                   table);
    return Exit::Done;
}

Result<Exit> changeList(desk::Desk& desk, const Arguments& arguments, bool adding) {
    const Result<client::Settings> settings = codeSettings(desk);
    if (!settings)
        return fail(settings.error());
    const QString code = arguments.text("code").trimmed();
    const QStringList& from = settings->recoverableCodes;
    if (from.contains(code) == adding) {
        printNote((adding ? Text::tr("%1 is listed already.") : Text::tr("%1 is not listed.")).arg(code));
        return listCodes(desk, arguments);
    }
    QStringList to = from;
    if (adding)
        to << code;
    else
        to.removeAll(code);
    const auto uses = desk::checkCodes(to).and_then([&] { return desk::codeUses(desk, from + QStringList{code}); });
    if (!uses)
        return fail(uses.error());
    const int covered = std::ranges::find(*uses, code, &desk::CodeUse::code)->covered;
    printPreview(arguments, Text::tr("Listed, this code would have covered %1. The list decides only on new failures: "
                                     "those already stored stay stored.")
                                .arg(countText(covered, Text::tr("case"), Text::tr("cases"))));
    return confirmAndChange(arguments, (adding ? Text::tr("Add %1") : Text::tr("Remove %1")).arg(code),
                            [&](const QString& reason) { return desk::changeCodes(desk, from, to, reason); })
        .and_then([&] { return listCodes(desk, arguments); });
}

} // namespace

Verbs codeVerbs() {
    const Options options = Options{{"code", "An error code", Option::Kind::Required}} + confirmationOptions();
    return {deskVerb("codes list", "List the error codes that free a failed command's key", {}, listCodes),
            deskVerb("codes suggest", "Show the codes seen in failures, and what each would cover", {}, suggestCodes),
            deskVerb("codes add", "Make an error code recoverable", options,
                     [](desk::Desk& desk, const Arguments& arguments) { return changeList(desk, arguments, true); }),
            deskVerb("codes remove", "Take an error code off the list", options,
                     [](desk::Desk& desk, const Arguments& arguments) { return changeList(desk, arguments, false); })};
}

} // namespace redrive::ctl
