#include "tests/support/core/OwnPostgres.h"

#include "core/sql/Database.h"
#include "tests/support/core/Suite.h"

#include <QDir>

#include <csignal>
#include <netinet/in.h>
#include <sys/socket.h>
#include <unistd.h>

namespace redrive::test {

namespace {

constexpr int PostgresPatienceMs = 120'000;

int unusedPort() {
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    const int probe = socket(AF_INET, SOCK_STREAM, 0);
    std::ignore = bind(probe, reinterpret_cast<sockaddr*>(&address), size);
    getsockname(probe, reinterpret_cast<sockaddr*>(&address), &size);
    close(probe);
    return ntohs(address.sin_port);
}

} // namespace

OwnPostgres::OwnPostgres() : m_url(QString("postgresql://redrive@127.0.0.1:%1/postgres").arg(unusedPort())) {
    if (getuid() == 0)
        QProcess::execute("chown", {"nobody", m_folder.path()});
    m_process.setWorkingDirectory(m_folder.path());
    m_process.setProcessChannelMode(QProcess::MergedChannels);
    m_process.setStandardOutputFile(QProcess::nullDevice());
    launch("initdb", {"-U", "redrive", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"});
    m_process.waitForFinished(PostgresPatienceMs);
    start();
}

OwnPostgres::~OwnPostgres() {
    crash();
}

void OwnPostgres::launch(const QString& program, const QStringList& arguments) {
    const QDir versions("/usr/lib/postgresql");
    const QString newest = versions.entryList(QDir::Dirs | QDir::NoDotAndDotDot, QDir::Name | QDir::Reversed).value(0);
    QStringList command =
        QStringList{versions.filePath(newest + "/bin/" + program), "-D", m_folder.filePath("data")} + arguments;
    // The server refuses to run as root.
    if (getuid() == 0)
        command = QStringList{"setpriv", "--reuid=nobody", "--regid=nogroup", "--clear-groups"} + command;
    m_process.start(command.first(), command.sliced(1));
}

void OwnPostgres::start() {
    launch("postgres", {"-h", "127.0.0.1", "-p", QString::number(m_url.port()), "-k", "", "-F"});
    std::ignore = QTest::qWaitFor([this] { return sql::Database::openServer(m_url).has_value(); }, PostgresPatienceMs);
    must(sql::Database::openServer(m_url));
}

void OwnPostgres::crash() {
    if (m_process.processId() > 0)
        kill(pid_t(m_process.processId()), SIGQUIT);
    m_process.waitForFinished(PostgresPatienceMs);
}

} // namespace redrive::test
