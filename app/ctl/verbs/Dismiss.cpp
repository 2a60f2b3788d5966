#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"

namespace redrive::ctl {

namespace {

DeskWork marking(desk::Action action, const QString& implied) {
    return [=](desk::Desk& desk, const Arguments& arguments) {
        return selectionOf(desk, queueOf(arguments), arguments, implied).and_then([&](const desk::CaseRefs& refs) {
            return planAndRun(desk, arguments, {choose(refs, action)});
        });
    };
}

} // namespace

Verbs dismissVerbs() {
    const Options options = Options{queueOption()} + planOptions();
    return {
        deskVerb("dismiss", "Take cases off the queue without sending them", options,
                 marking(desk::Action::Dismiss, {})),
        deskVerb("restore", "Put dismissed cases back", options, marking(desk::Action::Restore, "state:dismissed"))};
}

} // namespace redrive::ctl
