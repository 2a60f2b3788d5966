#include "tests/support/desk/TestDesk.h"

#include "tests/support/core/Suite.h"

namespace redrive::test {

using namespace desk;

namespace {

client::Connection connectionTo(const QUrl& server, const TestDeskOptions& options) {
    client::Connection connection = options.connection;
    connection.url = server;
    connection.user = options.user;
    return connection;
}

} // namespace

TestDesk::TestDesk(const QUrl& server, const TestDeskOptions& options)
    : m_desk(must(Desk::open({.connection = connectionTo(server, options),
                              .secrets = options.secrets,
                              .stateFolder = options.stateFolder.isEmpty() ? m_folder.path() : options.stateFolder,
                              .clock = options.clock,
                              .patience = options.patience}))) {}

CaseRefs TestDesk::find(const QString& filter, Queue queue) const {
    must(m_desk->sync());
    return must(findCases(*m_desk, queue, must(Filter::parse(filter)), {.descending = false}));
}

std::vector<CaseRow> TestDesk::rows(const QString& filter, Queue queue) const {
    return must(caseRows(*m_desk, find(filter, queue)));
}

QStringList TestDesk::outlooks(const QString& filter, Queue queue) const {
    QStringList labels;
    for (const CaseRow& row : rows(filter, queue))
        labels << labelOf(row.outlook);
    return labels;
}

Plan TestDesk::plan(const CaseRefs& refs, Action action, Decisions decisions, Edits edits) const {
    return must(makePlan(*m_desk, {choose(refs, action), decisions, std::move(edits)}));
}

Run TestDesk::run(const Plan& plan, const RunOptions& options) const {
    return must(carryOut(*m_desk, must(startRun(*m_desk, plan, options))));
}

Run TestDesk::retryAll(Decisions decisions, Edits edits) const {
    return run(plan(find(), Action::Retry, decisions, std::move(edits)));
}

std::vector<RunItem> TestDesk::items(const Run& run) const {
    return must(runItems(*m_desk, run.id));
}

std::vector<JournalEntry> TestDesk::journal(const QString& filter) const {
    return must(journalEntries(*m_desk, must(findEntries(*m_desk, filter))));
}

QString summaryOf(const Run& run) {
    QStringList parts;
    for (size_t outcome = 0; outcome < run.outcomes.size(); ++outcome) {
        if (run.outcomes[outcome] > 0)
            parts << QString::number(run.outcomes[outcome]) + ' ' + nameOf(Outcome(outcome));
    }
    return nameOf(run.state) + ": " + parts.join(", ");
}

} // namespace redrive::test
