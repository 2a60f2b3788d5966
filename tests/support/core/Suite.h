#pragma once

#include "core/domain/Result.h"

#include <QTest>

#include <functional>
#include <memory>
#include <stdexcept>

namespace redrive::test {

bool registerSuite(std::function<std::unique_ptr<QObject>()> make);

/// Runs every registered class. A first argument that names one runs it alone, and the rest go to Qt Test:
/// `desk_tests RunTest resumesAfterACrash`.
int runSuites();

/// The value of a result that the test needs in order to go on. An error fails the test with its message.
template <class T> T must(Result<T> result) {
    if (!result) {
        QTest::qFail(qPrintable(result.error().message), __FILE__, __LINE__);
        throw std::runtime_error(result.error().message.toStdString());
    }
    if constexpr (!std::is_void_v<T>)
        return std::move(*result);
}

/// The message of a result that should be an error.
template <class T> QString errorOf(const Result<T>& result) {
    return result ? QStringLiteral("(no error)") : result.error().message;
}

} // namespace redrive::test

#define REDRIVE_SUITE(Class)                                                                                           \
    [[maybe_unused]] static const bool registered##Class =                                                             \
        redrive::test::registerSuite([] { return std::make_unique<Class>(); });

#define QVERIFY_CONTAINS(text, part)                                                                                   \
    do {                                                                                                               \
        const auto actualText = QString(text);                                                                         \
        QVERIFY2(actualText.contains(part), qPrintable(actualText));                                                   \
    } while (false)
