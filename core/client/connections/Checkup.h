#pragma once

#include "core/client/Connection.h"
#include "core/client/Server.h"

#include <vector>

namespace redrive::client {

struct Finding {
    enum class Level {
        Good,
        Limited, ///< Some of Redrive's work cannot be done, or only with more care.
        Problem, ///< The queues would be empty or wrong.
    };
    Level level = Level::Good;
    QString topic; ///< "Failures"
    QString text;
};

/// What a server and a user can do, and why not.
struct Checkup {
    Server server;
    std::vector<Finding> findings;
    bool canInstallReport = false; ///< And it would help.

    [[nodiscard]] bool hasProblem() const;
};

/// Signs in and tries the feed, changing nothing. Fails as `signIn` does.
[[nodiscard]] Result<Checkup> checkUp(const Connection& connection, const Secrets& secrets, Instant now);

/// "sql", "report", "audits", "engine"
[[nodiscard]] QString nameOf(FeedKind feed);
/// "good", "limited", "problem"
[[nodiscard]] QString nameOf(Finding::Level level);

} // namespace redrive::client
