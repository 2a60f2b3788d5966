#include "tests/support/core/Suite.h"

#include <QApplication>
#include <QSettings>
#include <QTemporaryDir>

int main(int argc, char** argv) {
    qputenv("QT_QPA_PLATFORM", "offscreen");
    const QApplication application(argc, argv);
    const QTemporaryDir settings;
    QCoreApplication::setOrganizationName("redrive-tests");
    QSettings::setPath(QSettings::NativeFormat, QSettings::UserScope, settings.path());
    return redrive::test::runSuites();
}
