#include "core/client/feeds/AuditList.h"

#include "core/client/Api.h"
#include "core/domain/Text.h"

namespace redrive::client {

namespace {

/// Rows read beyond the place sought, so that it is still in the page if a few arrive meanwhile.
constexpr int Overlap = 25;
constexpr int MaxTries = 5;

} // namespace

Result<std::vector<Json>> AuditList::page(qint64 offset, int limit, bool payloads) {
    QString path = QString("/audits?paged=true&orderBy=id&sortOrder=DESC&offset=%1&limit=%2").arg(offset).arg(limit);
    if (payloads)
        path += "&includeJson=true";
    // Each version ignores the other's spelling.
    if (m_status)
        path += QString("&processingResult=%1&status=%1").arg(int(*m_status));
    const Result<Json> answer = m_api.get(path);
    if (!answer)
        return fail(answer.error());
    if (!(*answer)["pageItems"].isArray())
        return fail(ErrorCode::Unavailable, Text::tr("The server's audit trail gave an answer that cannot be read."));
    return (*answer)["pageItems"].children();
}

Result<qint64> AuditList::countAbove(qint64 id) {
    // The count lies from `low` to `high`. Steps double away from the last count until it is bracketed.
    qint64 low = 0;
    qint64 high = std::numeric_limits<qint64>::max();
    qint64 probe = m_lastCount;
    for (qint64 step = 64; low < high; step *= 2) {
        const Result<std::vector<Json>> row = page(probe, 1, false);
        if (!row)
            return fail(row.error());
        const bool isAbove = !row->empty() && idOf(row->front()) > id;
        if (isAbove) {
            low = probe + 1;
            high = std::min(high, probe + idOf(row->front()) - id);
        } else {
            high = probe;
            low = row->empty() ? low : std::max(low, probe - (id - idOf(row->front())));
        }
        const qint64 middle = low + (high - low) / 2;
        probe = isAbove ? std::min(middle, probe + step) : std::max(middle, probe - step);
        // Without gaps in the ids, the bound that the first row gives is the count itself.
        if (step == 64 && !m_status && !row->empty())
            probe = isAbove ? high - 1 : low;
    }
    return m_lastCount = low;
}

Result<std::vector<Json>> AuditList::above(qint64 after, int limit, bool payloads) {
    qint64 offset = 0;
    int size = Overlap;
    for (int tries = 0; tries < MaxTries; ++tries) {
        Result<std::vector<Json>> rows = page(offset, size, payloads);
        if (!rows)
            return rows;
        const bool reachesBack = std::ssize(*rows) < size || idOf(rows->back()) <= after;
        std::erase_if(*rows, [&](const Json& row) { return idOf(row) <= after; });
        if (reachesBack && (offset == 0 || !rows->empty())) {
            std::ranges::reverse(*rows);
            rows->resize(std::min(rows->size(), size_t(limit)));
            return rows;
        }
        const Result<qint64> count = countAbove(after);
        if (!count)
            return fail(count.error());
        offset = std::max<qint64>(0, *count - limit);
        size = int(*count - offset) + (Overlap << (2 * tries));
    }
    return fail(ErrorCode::Unavailable, Text::tr("The audit trail changes too fast to be paged. Install the report."));
}

} // namespace redrive::client
