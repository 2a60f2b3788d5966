#include "ui/models/EmptyQueue.h"

#include "core/domain/Text.h"
#include "ui/models/Session.h"

namespace redrive::ui {

std::pair<QString, QString> whyNoCases(const Session& session, const CaseSearch& search, bool searching) {
    const auto& error = session.syncError();
    if (error && error->code == ErrorCode::NoPermission)
        return {Text::tr("You may not read this queue"), error->message};
    const client::Account& account = session.account();
    if (search.queue == desk::Queue::Jobs && session.status().syncedAt && !account.may("READ_SCHEDULER"))
        return {Text::tr("You may not read this queue"), Text::tr("Seeing failed jobs takes READ_SCHEDULER.")};
    if (search.queue != desk::Queue::Jobs && account.feed == client::FeedKind::Audits && !account.headOffice)
        return {Text::tr("Nothing that you may see"), Text::tr("The head office may have open cases.")};
    if (error && !session.status().syncedAt)
        return {Text::tr("Nothing has been read yet"), error->message};
    if (searching || !session.status().syncedAt)
        return {Text::tr("Reading…"), Text::tr("Cases show here as they arrive.")};
    if (!search.filter.isEmpty())
        return {Text::tr("No case matches"), Text::tr("Closed cases are left out unless the filter has state:any.")};
    if (error)
        return {Text::tr("Nothing was open at the last sync"), Text::tr("The server may have new cases by now.")};
    if (search.queue == desk::Queue::Approvals && !session.settings().makerCheckerOn)
        return {Text::tr("Nothing to approve"), Text::tr("Maker-checker is off on this server.")};
    return {Text::tr("All clear"), Text::tr("New cases show here by themselves. To see closed ones, filter by "
                                            "state:resolved or state:dismissed.")};
}

} // namespace redrive::ui
