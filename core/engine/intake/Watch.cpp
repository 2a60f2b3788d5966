#include "core/engine/intake/Watch.h"

#include "core/engine/store/Writer.h"

#include <QFileInfo>

namespace redrive::engine::intake {

Duration Watch::round(const std::stop_token& stop) {
    // How soon a file is seen that an operator has released, or whose retry is due.
    constexpr Duration LongestPause(250);
    if (!m_holding && !(m_entrance.writer.writeAndWait([this](WriteScope& scope) { hold(scope); }) && m_holding))
        return LongestPause;
    if (const auto now = std::chrono::steady_clock::now(); now >= m_nextLook) {
        const Result<> took = m_folder.takeSettled();
        m_takingTrouble = took ? QString() : took.error().message;
        m_nextLook = now + m_entrance.inbox.poll;
    }
    const std::vector<File> due = review();
    for (const File& file : due) {
        if (!stop.stop_requested())
            Reading(m_entrance, file, m_folder.pathOf(file.storedName)).run(stop);
    }
    if (!due.empty())
        (void)review();
    return std::min(LongestPause, std::chrono::ceil<Duration>(m_nextLook - std::chrono::steady_clock::now()));
}

bool Watch::hold(WriteScope& scope) {
    return m_holding = holdInbox(scope, m_entrance.inbox);
}

std::vector<File> Watch::review() {
    const QString& inbox = m_entrance.inbox.name;
    const QStringList taken = m_folder.taken();
    QStringList finished;
    std::vector<File> due;
    const Result<> reviewed = m_entrance.writer.writeAndWait([&](WriteScope& scope) {
        sql::Database& database = scope.database();
        finished.clear();
        due.clear();
        if (!hold(scope))
            return;
        for (const QString& name : taken) {
            const auto state = database.integer("SELECT state FROM intake_files WHERE stored_name = ?", name);
            if (!state)
                database.run(
                    "INSERT INTO intake_files (inbox, name, stored_name, size, received_at) VALUES (?, ?, ?, ?, ?)",
                    inbox, Folder::deliveredName(name), name, QFileInfo(m_folder.pathOf(name)).size(), scope.now());
            else if (File::State(*state) >= File::State::Done)
                finished << name;
        }
        const QString trouble = (m_takingTrouble + ' ' + m_archivingTrouble).trimmed();
        if (database.integer("SELECT 1 FROM inboxes WHERE name = ? AND trouble <> ?", inbox, trouble)) {
            database.run("UPDATE inboxes SET trouble = ? WHERE name = ?", trouble, inbox);
            if (!trouble.isEmpty())
                qWarning("Inbox %s: %s", qUtf8Printable(inbox), qUtf8Printable(trouble));
        }
        for (sql::Rows rows = database.select("SELECT id FROM intake_files WHERE inbox = ? AND state < 2 AND "
                                              "coalesce(due_at, 0) <= ? ORDER BY id",
                                              inbox, scope.now());
             rows.next();)
            due.push_back(loadFile(database, rows.integer()));
    });
    if (!reviewed)
        return {};
    m_archivingTrouble.clear();
    for (const QString& name : finished) {
        if (const Result<> archived = m_folder.archive(name); !archived)
            m_archivingTrouble = archived.error().message;
    }
    return due;
}

} // namespace redrive::engine::intake
