#include "core/client/feeds/TenantCheck.h"

#include "core/client/feeds/AuditLog.h"
#include "core/domain/Text.h"

namespace redrive::client {

Result<> checkSameTenant(Api& api, const Account& account, SqlLog& log) {
    const Result<Glance> stored = log.glance({});
    if (!stored)
        return fail(stored.error());
    const Result<Glance> shown = account.headOffice ? AuditLog(api).glance({}) : Glance();
    const qint64 newestOfBoth = shown ? std::min(stored->newestId, shown->newestId) : 0;
    const auto audits = shown.and_then([&](const Glance&) {
        return newestOfBoth > 0 ? AuditList(api, std::nullopt).above(newestOfBoth - 1, 1, false) : std::vector<Json>();
    });
    if (!audits)
        return audits.error().code == ErrorCode::Unavailable ? fail(audits.error()) : Result<>();
    // A replica may lag, so an absent row proves nothing; one with another time does.
    for (const Json& audit : *audits) {
        const Result<StoredCommands> row = log.rows(idOf(audit) - 1, idOf(audit), 1);
        if (!row)
            return fail(row.error());
        if (!row->empty() && row->front().madeAt != instantFromAnswer(audit["madeOnDate"]))
            return fail(ErrorCode::InvalidInput,
                        Text::tr("This database holds other commands than the server shows. It is another tenant's."));
    }
    return {};
}

} // namespace redrive::client
