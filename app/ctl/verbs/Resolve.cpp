#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"

namespace redrive::ctl {

namespace {

constexpr std::array Resolutions{desk::Action::Continue, desk::Action::Abort, desk::Action::Replay,
                                 desk::Action::Rethrow, desk::Action::Match};

Result<Exit> resolve(desk::Desk& desk, const Arguments& arguments) {
    const desk::Action action =
        *std::ranges::find(Resolutions, arguments.text("--action"), [](desk::Action each) { return nameOf(each); });
    const desk::Decisions decisions{.newKey = arguments.has("--new-key"),
                                    .repeatEffects = arguments.has("--repeat-effects"),
                                    .evenIfUnknown = arguments.has("--even-if-unknown")};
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
        {"--action",
         "Pass the failed step, end for good, start over, hand the fault on, or take the reply that names it",
         Option::Kind::Required, names},
        {"--even-if-unknown", "Also go on where a request may have been done, or the flow has changed",
         Option::Kind::Flag},
        {"--new-key", "For a replay: also send steps whose failure the target has stored", Option::Kind::Flag},
        {"--repeat-effects", "For a replay: give finished steps new keys, so that they happen again",
         Option::Kind::Flag}};
    return {
        deskVerb("resolve", "Continue, abort, replay, rethrow or match transactions", own + sendingOptions(), resolve)};
}

} // namespace redrive::ctl
