#include "app/ctl/ControlFlow.h"

#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

Result<> confirmAndChange(const Arguments& arguments, const QString& deed,
                          const std::function<Result<desk::Applied>(const QString& reason)>& change) {
    if (arguments.has("--dry-run"))
        return {};
    return confirm(arguments, deed).and_then(change).transform([](desk::Applied applied) {
        if (applied == desk::Applied::AwaitingApproval)
            printNote(Text::tr("The change is awaiting approval: nothing has changed until a checker approves it."));
    });
}

} // namespace redrive::ctl
