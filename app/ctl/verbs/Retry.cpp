#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

Result<desk::Edits> editsOf(const Arguments& arguments) {
    desk::Edits edits;
    for (const QString& setting : arguments.all("--set")) {
        if (setting.indexOf('=') < 1)
            return fail(ErrorCode::InvalidInput, Text::tr("--set takes FIELD=VALUE, not \"%1\".").arg(setting));
        edits.push_back({setting.section('=', 0, 0), setting.mid(setting.indexOf('=') + 1)});
    }
    for (const QString& field : arguments.all("--unset"))
        edits.push_back({field});
    return edits;
}

Result<Exit> retry(desk::Desk& desk, const Arguments& arguments) {
    const desk::Decisions decisions{.newKey = arguments.has("--new-key"),
                                    .evenIfAlike = arguments.has("--even-if-alike"),
                                    .withoutChecker = arguments.has("--without-checker"),
                                    .repeatEffects = arguments.has("--repeat-effects"),
                                    .evenIfUnknown = arguments.has("--even-if-unknown")};
    if (arguments.has("--from") &&
        (queueOf(arguments) != desk::Queue::Transactions || arguments.text("--from").isEmpty()))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("--from takes the name of a step, and is for transactions only."));
    if (decisions.repeatEffects && !arguments.has("--from"))
        return fail(ErrorCode::InvalidInput, Text::tr("--repeat-effects goes only with --from."));
    if (decisions.evenIfAlike && !arguments.has("--id"))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("--even-if-alike goes only with --id: each look-alike needs a decision of its own."));
    const Result<desk::Edits> edits = editsOf(arguments);
    if (!edits)
        return fail(edits.error());
    return selectionOf(desk, queueOf(arguments), arguments).and_then([&](const desk::CaseRefs& refs) {
        return planAndRun(desk, arguments,
                          {choose(refs, desk::Action::Retry), decisions, *edits, arguments.text("--from")});
    });
}

} // namespace

Verbs retryVerbs() {
    const Options own{
        queueOption(),
        {"--new-key", "Also send cases whose keys cannot protect them, such as stored failures and returned rows",
         Option::Kind::Flag},
        {"--even-if-alike", "Also send look-alikes; only with --id", Option::Kind::Flag},
        {"--without-checker", "As a super user, also send what a checker should see", Option::Kind::Flag},
        {"--even-if-unknown", "Also go on where a request may have been done or answered, or the flow has changed",
         Option::Kind::Flag},
        {"--from", "For transactions: the step to start from, in place of the one that failed"},
        {"--repeat-effects", "With --from: give finished steps new keys, so that they happen again",
         Option::Kind::Flag},
        {"--set", "Edit the payload: FIELD=VALUE", Option::Kind::Repeated},
        {"--unset", "Remove a field from the payload", Option::Kind::Repeated}};
    return {deskVerb("retry", "Send the ready cases again", own + sendingOptions(), retry)};
}

} // namespace redrive::ctl
