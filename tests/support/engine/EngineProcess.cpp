#include "tests/support/engine/EngineProcess.h"

#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"

#include <csignal>

namespace redrive::test {

namespace {

constexpr int ProcessPatienceMs = 120'000;

} // namespace

EngineProcess::~EngineProcess() {
    kill();
}

void EngineProcess::launch(QProcess& process, const QStringList& arguments, const QString& adminPassword) const {
    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();
    environment.insert("REDRIVE_ADMIN_PASSWORD", adminPassword);
    environment.insert("XDG_DATA_HOME", m_folder.path());
    process.setProcessEnvironment(environment);
    process.start(QCoreApplication::applicationDirPath() + "/redrivectl",
                  arguments + QStringList{"--data", dataFolder()});
}

void EngineProcess::start(const QStringList& options, int port) {
    QStringList arguments{"serve", "--listen", "127.0.0.1:" + QString::number(port)};
    if (!m_database.isEmpty())
        arguments << "--database" << m_database.toString();
    launch(m_process, arguments + options, "secret");
    while (!m_process.canReadLine() && m_process.waitForReadyRead(ProcessPatienceMs)) {
    }
    const QString line = m_process.readLine().trimmed();
    const QString prefix = "listening on ";
    if (!line.startsWith(prefix))
        must<void>(fail(ErrorCode::Unavailable, line + m_process.readAllStandardError()));
    m_baseUrl = line.mid(prefix.size());
}

void EngineProcess::configure(const QByteArray& settings) const {
    must(makePrivateFolder(dataFolder()));
    must(writePrivateFile(dataFolder() + "/redrive.toml", settings));
}

void EngineProcess::signal(int number) const {
    if (m_process.processId() > 0)
        ::kill(pid_t(m_process.processId()), number);
}

QString EngineProcess::log() const {
    return must(readFile(m_folder.filePath("redrive/logs/redrivectl.log")));
}

void EngineProcess::kill() {
    m_process.kill();
    m_process.waitForFinished(ProcessPatienceMs);
}

int EngineProcess::terminate() {
    m_process.terminate();
    const bool ended = m_process.waitForFinished(ProcessPatienceMs) && m_process.exitStatus() == QProcess::NormalExit;
    return ended ? m_process.exitCode() : -1;
}

EngineProcess::Finished EngineProcess::runVerb(const QStringList& arguments, const QByteArray& input,
                                               const QString& adminPassword) const {
    QProcess process;
    launch(process, arguments, adminPassword);
    process.write(input);
    process.closeWriteChannel();
    const bool ended = process.waitForFinished(ProcessPatienceMs);
    return {ended ? process.exitCode() : -1, process.readAllStandardOutput(), process.readAllStandardError()};
}

} // namespace redrive::test
