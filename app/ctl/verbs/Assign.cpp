#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/team/Owners.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<int> changeOwner(desk::Desk& desk, const Arguments& arguments) {
    const QString owner = arguments.text("--to");
    if (owner.trimmed().isEmpty())
        return fail(ErrorCode::InvalidInput, Text::tr("--to takes a name, or none to clear the owner."));
    if (!arguments.has("--cause"))
        return selectionOf(desk, queueOf(arguments), arguments).and_then([&](const desk::CaseRefs& refs) {
            return assignCases(desk, refs, owner);
        });
    if (arguments.has("--id") || arguments.has("--filter") || arguments.has("--all"))
        return fail(ErrorCode::InvalidInput, Text::tr("Give either --cause or a choice of cases."));
    return assignCause(desk, queueOf(arguments), arguments.text("--cause"), owner);
}

Result<Exit> assignOwner(desk::Desk& desk, const Arguments& arguments) {
    return changeOwner(desk, arguments).transform([&](int moved) {
        if (arguments.has("--json"))
            printJson(JsonObject().add("changed", moved).text());
        else
            printLine(Text::tr("%1 changed hands.").arg(countText(moved, Text::tr("case"), Text::tr("cases"))));
        return Exit::Done;
    });
}

} // namespace

Verbs assignVerbs() {
    const Options options{queueOption(),
                          {"--to", "The owner's name, or none", Option::Kind::Required},
                          {"--cause", "A cause: its open cases, and those to come"}};
    return {deskVerb("assign", "Give cases or a cause an owner", options + selectionOptions(), assignOwner)};
}

} // namespace redrive::ctl
