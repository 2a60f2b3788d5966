#pragma once

#include "core/desk/Cases.h"
#include "core/desk/Desk.h"
#include "core/desk/Journal.h"
#include "core/desk/Runs.h"

#include <QTemporaryDir>

namespace redrive::test {

struct TestDeskOptions {
    QString user = "operator";
    /// Another desk's, to share it; otherwise a temporary one.
    QString stateFolder;
    Duration patience = std::chrono::seconds(30);
    Clock clock = systemNow;
    /// Its address and user are filled in.
    client::Connection connection;
    client::Secrets secrets{.password = "secret"};
};

/// A real desk. Its helpers sync first where they read, and fail the test on an error.
class TestDesk {
public:
    explicit TestDesk(const QUrl& server, const TestDeskOptions& options = {});

    desk::Desk& operator*() const { return *m_desk; }
    desk::Desk* operator->() const { return m_desk.get(); }
    [[nodiscard]] QString stateFolder() const { return m_desk->options().stateFolder; }

    /// Oldest first.
    desk::CaseRefs find(const QString& filter = {}, desk::Queue queue = desk::Queue::Commands) const;
    std::vector<desk::CaseRow> rows(const QString& filter = {}, desk::Queue queue = desk::Queue::Commands) const;
    /// The labels of the cases' outlooks, oldest first.
    QStringList outlooks(const QString& filter = {}, desk::Queue queue = desk::Queue::Commands) const;

    [[nodiscard]] desk::Plan plan(const desk::CaseRefs& refs, desk::Action action = desk::Action::Retry,
                                  desk::Decisions decisions = {}, desk::Edits edits = {}) const;
    desk::Run run(const desk::Plan& plan, const desk::RunOptions& options = {"a test"}) const;
    /// Plans and runs a retry of every open command.
    desk::Run retryAll(desk::Decisions decisions = {}, desk::Edits edits = {}) const;
    [[nodiscard]] std::vector<desk::RunItem> items(const desk::Run& run) const;
    /// Newest first.
    [[nodiscard]] std::vector<desk::JournalEntry> journal(const QString& filter = {}) const;

private:
    QTemporaryDir m_folder;
    std::unique_ptr<desk::Desk> m_desk;
};

/// "finished: 9 succeeded, 1 failed"
[[nodiscard]] QString summaryOf(const desk::Run& run);

} // namespace redrive::test
