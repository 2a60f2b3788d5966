#include "tests/crash/campaign/Machine.h"

#include "core/domain/PrivateFiles.h"
#include "tests/support/core/Suite.h"

#include <QFile>

#include <fcntl.h>
#include <netinet/in.h>
#include <sched.h>
#include <sys/mount.h>
#include <sys/resource.h>
#include <sys/statvfs.h>
#include <unistd.h>

namespace redrive::test {

namespace {

void needCall(bool worked, const QString& call) {
    if (!worked)
        must<void>(fail(ErrorCode::Unavailable, call + ": " + qt_error_string()));
}

} // namespace

void limitFiles(qint64 process, std::optional<qint64> bytes) {
    rlimit limit{};
    getrlimit(RLIMIT_FSIZE, &limit);
    if (bytes)
        limit.rlim_cur = rlim_t(*bytes);
    // It may have ended, and 0 would mean this process.
    if (process > 0)
        needCall(prlimit(pid_t(process), RLIMIT_FSIZE, &limit, nullptr) == 0 || errno == ESRCH, "prlimit");
}

bool SmallDisk::prepare() {
    return unshare(CLONE_NEWNS) == 0 && mount(nullptr, "/", nullptr, MS_REC | MS_SLAVE, nullptr) == 0;
}

SmallDisk::SmallDisk(QString folder) : m_folder(std::move(folder)) {
    must(makePrivateFolder(m_folder));
    needCall(mount("tmpfs", QFile::encodeName(m_folder), "tmpfs", 0, "size=192m,mode=0700") == 0, "mount");
}

SmallDisk::~SmallDisk() {
    umount2(QFile::encodeName(m_folder), MNT_DETACH);
}

void SmallDisk::fill(qint64 bytesLeft) const {
    QFile ballast(m_folder + "/ballast");
    needCall(ballast.open(QIODevice::Append), "open");
    // Others write meanwhile, so what was free a moment ago may be too much.
    for (struct statvfs disk{}; fstatvfs(ballast.handle(), &disk) == 0;) {
        const qint64 spare = qint64(disk.f_bavail * disk.f_bsize) - bytesLeft;
        if (spare <= 0)
            return;
        fallocate(ballast.handle(), 0, ballast.size(), spare > 1 << 20 ? spare / 2 : spare);
    }
}

void SmallDisk::clear() const {
    QFile::remove(m_folder + "/ballast");
}

KeptPort::KeptPort() : m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)) {
    // Bound and never listening, which lets a server that asks for this very port have it too.
    const int on = 1;
    setsockopt(m_socket, SOL_SOCKET, SO_REUSEADDR, &on, sizeof on);
    sockaddr_in address{.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    needCall(bind(m_socket, reinterpret_cast<sockaddr*>(&address), size) == 0, "bind");
    getsockname(m_socket, reinterpret_cast<sockaddr*>(&address), &size);
    m_number = ntohs(address.sin_port);
}

KeptPort::~KeptPort() {
    close(m_socket);
}

} // namespace redrive::test
