#pragma once

#include "core/client/feeds/CommandLog.h"
#include "core/domain/Json.h"

namespace redrive::client {

/// GET /audits, whole or for one status. Fineract pages it only by offset, and rows shift as others come and go, so
/// ids are found by searching, and an answer counts only if it shows both sides of the place sought.
class AuditList {
public:
    AuditList(Api& api, std::optional<CommandStatus> status) : m_api(api), m_status(status) {}

    /// Newest first.
    [[nodiscard]] Result<std::vector<Json>> page(qint64 offset, int limit, bool payloads);
    /// The first rows above `after`, oldest first: at most `limit`, and none only if there are none.
    [[nodiscard]] Result<std::vector<Json>> above(qint64 after, int limit, bool payloads);
    /// How many rows have an id above this one.
    [[nodiscard]] Result<qint64> countAbove(qint64 id);

private:
    Api& m_api;
    std::optional<CommandStatus> m_status;
    qint64 m_lastCount = 0; ///< Where the next search starts.
};

[[nodiscard]] inline qint64 idOf(const Json& audit) {
    return audit["id"].integer().value_or(0);
}

} // namespace redrive::client
