#pragma once

#include <QByteArray>
#include <functional>
#include <thread>
#include <vector>

namespace redrive::sql {
class Database;
}
namespace redrive::engine {
class Writer;
struct Configuration;
} // namespace redrive::engine

namespace redrive::engine::intake {

/// Runs the inboxes. Each has a thread for its files and one for its handler, so that neither holds up anything else.
class Intake {
public:
    /// `announce` is called inside write work that has started transactions.
    Intake(const Configuration& configuration, Writer& writer, const QString& dataFolder,
           const std::function<void()>& announce);
    ~Intake();
    Q_DISABLE_COPY_MOVE(Intake)

private:
    std::vector<std::jthread> m_threads;
};

/// The latest files and those with open rejections, the inboxes with their troubles, and the global count of retries.
[[nodiscard]] QByteArray describeIntake(sql::Database& database);

} // namespace redrive::engine::intake
