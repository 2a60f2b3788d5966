#include "app/setup/Process.h"

#include "app/setup/Logging.h"

#include <QCoreApplication>
#include <QStandardPaths>

#include <sys/stat.h>

namespace redrive {

void prepareProcess(const QString& program) {
    QCoreApplication::setOrganizationName("redrive");
    QCoreApplication::setApplicationName("redrive");
    QCoreApplication::setApplicationVersion(REDRIVE_VERSION);
    umask(S_IRWXG | S_IRWXO);
    startLogging(dataHome() + "/logs", program);
}

QString dataHome() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericDataLocation) + "/redrive";
}

} // namespace redrive
