#include "tests/support/core/Suite.h"

#include <QCoreApplication>

#include <vector>

namespace redrive::test {

namespace {

auto& suiteMakers() {
    static std::vector<std::function<std::unique_ptr<QObject>()>> makers;
    return makers;
}

} // namespace

bool registerSuite(std::function<std::unique_ptr<QObject>()> make) {
    suiteMakers().push_back(std::move(make));
    return true;
}

int runSuites() {
    QStringList arguments = QCoreApplication::arguments();
    const QString only = arguments.size() > 1 && !arguments[1].startsWith('-') ? arguments.takeAt(1) : QString{};
    int ran = 0;
    int failed = 0;
    for (const auto& make : suiteMakers()) {
        const std::unique_ptr<QObject> suite = make();
        if (!only.isEmpty() && QString(suite->metaObject()->className()).section("::", -1) != only)
            continue;
        ++ran;
        failed += QTest::qExec(suite.get(), arguments);
    }
    return ran > 0 && failed == 0 ? 0 : 1;
}

} // namespace redrive::test
