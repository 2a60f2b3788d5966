#include "app/ctl/DeskAccess.h"
#include "app/ctl/RunFlow.h"

namespace redrive::ctl {

namespace {

DeskWork deciding(desk::Action action) {
    return [action](desk::Desk& desk, const Arguments& arguments) {
        return selectionOf(desk, desk::Queue::Approvals, arguments).and_then([&](const desk::CaseRefs& refs) {
            return planAndRun(desk, arguments, {choose(refs, action)});
        });
    };
}

} // namespace

Verbs approvalVerbs() {
    return {
        deskVerb("approve", "Approve maker-checker items", sendingOptions(), deciding(desk::Action::Approve)),
        deskVerb("reject", "Reject maker-checker items, for good", sendingOptions(), deciding(desk::Action::Reject))};
}

} // namespace redrive::ctl
