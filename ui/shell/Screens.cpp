#include "ui/shell/Screens.h"

#include "core/domain/Text.h"
#include "ui/models/Session.h"
#include "ui/screens/approvals/ApprovalsScreen.h"
#include "ui/screens/controls/CodesScreen.h"
#include "ui/screens/controls/DateScreen.h"
#include "ui/screens/instructions/InstructionsScreen.h"
#include "ui/screens/journal/JournalScreen.h"
#include "ui/screens/overview/OverviewScreen.h"
#include "ui/screens/policies/PoliciesScreen.h"
#include "ui/screens/queue/QueueScreen.h"
#include "ui/screens/rejections/FilesScreen.h"
#include "ui/screens/rejections/RejectionsScreen.h"
#include "ui/screens/runs/RunsScreen.h"
#include "ui/screens/transactions/TransactionsScreen.h"

namespace redrive::ui {

namespace {

template <class Made> Screen* makeScreen(Context context) {
    return new Made(context);
}

ScreenEntry queueEntry(desk::Queue queue) {
    const auto make = [queue](Context context) -> Screen* {
        if (queue == desk::Queue::Approvals)
            return new ApprovalsScreen(context);
        if (queue == desk::Queue::Transactions)
            return new TransactionsScreen(context);
        if (queue == desk::Queue::Rejections)
            return new RejectionsScreen(context);
        if (queue == desk::Queue::Instructions)
            return new InstructionsScreen(context);
        return new QueueScreen(context, queue);
    };
    const auto openCases = [queue](const Session& session) {
        const int count = session.status().open.value(queue);
        return count > 0 ? countText(count) : QString();
    };
    return {desk::nameOf(queue), Text::tr("Queues"), desk::titleOf(queue), make, openCases};
}

QString activeRuns(const Session& session) {
    const auto count = std::ranges::count_if(session.runs(), [](const desk::Run& run) { return !run.isOver(); });
    return count > 0 ? Text::tr("%1 active").arg(count) : QString();
}

} // namespace

std::vector<ScreenEntry> screensFor(const Session& session) {
    const QString record = Text::tr("Record");
    const QString controls = Text::tr("Controls");
    std::vector<ScreenEntry> screens{{"overview", {}, Text::tr("Overview"), makeScreen<OverviewScreen>}};
    std::ranges::transform(desk::AllQueues, std::back_inserter(screens), queueEntry);
    if (session.account().kind == client::ServerKind::Engine)
        screens.push_back({"files", record, Text::tr("Files"), makeScreen<FilesScreen>});
    screens.push_back({"runs", record, Text::tr("Runs"), makeScreen<RunsScreen>, activeRuns});
    screens.push_back({"journal", record, Text::tr("Journal"), makeScreen<JournalScreen>});
    screens.push_back({"business-date", controls, Text::tr("Business date"), makeScreen<DateScreen>});
    screens.push_back({"codes", controls, Text::tr("Recoverable codes"), makeScreen<CodesScreen>});
    if (session.account().kind == client::ServerKind::Engine)
        screens.push_back({"policies", controls, Text::tr("Fault policies"), makeScreen<PoliciesScreen>});
    return screens;
}

} // namespace redrive::ui
