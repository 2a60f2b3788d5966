#include "tests/support/desk/Redrivectl.h"

#include "tests/support/core/Suite.h"

namespace redrive::test {

Redrivectl::Redrivectl(const QUrl& server, const QString& user) {
    environment.insert("XDG_DATA_HOME", m_home.filePath("data"));
    environment.insert("XDG_CONFIG_HOME", m_home.filePath("config"));
    environment.insert("REDRIVE_PASSWORD", "secret");
    if (!server.isEmpty())
        m_server = QStringList{"--url", server.toString(), "--user", user};
}

std::unique_ptr<QProcess> Redrivectl::start(const QStringList& arguments) const {
    auto process = std::make_unique<QProcess>();
    process->setProcessEnvironment(environment);
    process->setStandardInputFile(QProcess::nullDevice());
    process->start(QCoreApplication::applicationDirPath() + "/redrivectl", arguments + m_server);
    return process;
}

Redrivectl::Ended Redrivectl::run(const QStringList& arguments) const {
    const std::unique_ptr<QProcess> process = start(arguments);
    if (!process->waitForFinished(240'000) || process->exitStatus() != QProcess::NormalExit)
        must<void>(fail(ErrorCode::Unavailable, arguments.join(' ') + ": " + process->errorString()));
    return {process->exitCode(), process->readAllStandardOutput(), process->readAllStandardError()};
}

Json Redrivectl::json(const QStringList& arguments, int status) const {
    const Ended ended = run(arguments + QStringList{"--json"});
    if (ended.status != status)
        must<void>(fail(ErrorCode::Refused, QString("%1 exited with %2: %3%4")
                                                .arg(arguments.join(' '), QString::number(ended.status), ended.errors,
                                                     ended.output.left(2000))));
    return must(Json::parse(ended.output.toUtf8()));
}

} // namespace redrive::test
