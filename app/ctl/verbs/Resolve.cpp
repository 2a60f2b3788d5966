#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"

namespace redrive::ctl {

namespace {

constexpr std::array Resolutions{desk::Action::Continue, desk::Action::Abort, desk::Action::Replay,
                                 desk::Action::Rethrow};

Result<Exit> resolve(desk::Desk& desk, const Arguments& arguments) {
    const desk::Action action =
        *std::ranges::find(Resolutions, arguments.text("--action"), [](desk::Action each) { return nameOf(each); });
    const desk::Decisions decisions{.newKey = arguments.has("--new-key"),
                                    .repeatEffects = arguments.has("--repeat-effects")};
    return selectionOf(desk, desk::Queue::Transactions, arguments).and_then([&](const desk::CaseRefs& refs) {
        return planAndRun(desk, arguments, {choose(refs, action), decisions});
    });
}

} // namespace

Verbs resolveVerbs() {
    QStringList names;
    for (const desk::Action action : Resolutions)
        names << nameOf(action);
    const Options own{
        {"--action", "Pass the failed step, end for good, start over, or hand the fault on", Option::Kind::Required,
         names},
        {"--new-key", "For a replay: also send steps whose failure the target has stored", Option::Kind::Flag},
        {"--repeat-effects", "For a replay: give finished steps new keys, so that they happen again",
         Option::Kind::Flag}};
    return {deskVerb("resolve", "Continue, abort, replay or rethrow transactions", own + sendingOptions(), resolve)};
}

} // namespace redrive::ctl
