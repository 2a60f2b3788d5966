#pragma once

#include "tests/support/engine/Http.h"

#include <QProcess>
#include <QTemporaryDir>

namespace redrive::test {

/// The real `redrivectl serve`, on a store of its own whose admin has the password "secret".
class EngineProcess {
public:
    struct Finished {
        int exit = -1;
        QString output;
        QString errors;
    };

    explicit EngineProcess(QUrl database = {}) : m_database(std::move(database)) {}
    ~EngineProcess();
    Q_DISABLE_COPY_MOVE(EngineProcess)

    /// Waits until it listens, on a new port each time unless one is given.
    void start(const QStringList& options = {}, int port = 0);
    /// Writes its redrive.toml.
    void configure(const QByteArray& settings) const;
    /// Such as SIGSTOP and SIGCONT.
    void signal(int number) const;
    void kill();
    /// Sends SIGTERM, and returns the exit status.
    int terminate();

    [[nodiscard]] QString dataFolder() const { return m_folder.filePath("store"); }
    [[nodiscard]] qint64 processId() const { return m_process.processId(); }
    [[nodiscard]] QString log() const;
    [[nodiscard]] Caller admin() const { return {m_baseUrl}; }
    /// Runs another verb on the same store, to its end.
    [[nodiscard]] Finished runVerb(const QStringList& arguments, const QByteArray& input = {},
                                   const QString& adminPassword = "secret") const;

private:
    void launch(QProcess& process, const QStringList& arguments, const QString& adminPassword) const;

    QUrl m_database;
    QTemporaryDir m_folder;
    QProcess m_process;
    QUrl m_baseUrl;
};

} // namespace redrive::test
