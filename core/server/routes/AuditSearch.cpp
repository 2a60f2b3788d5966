#include "core/server/routes/AuditSearch.h"

#include "core/domain/CommandStatus.h"
#include "core/domain/Text.h"
#include "core/engine/commands/Audits.h"
#include "core/engine/ledger/Office.h"

namespace redrive::server {

namespace {

/// Both ends are inclusive, in UTC, and a bare date covers its whole day.
Outcome<> limitTime(engine::Listing& listing, const Request& request, const QString& parameter, const QString& column) {
    if (!request.query.contains(parameter))
        return {};
    const QString text = request.query.value(parameter);
    const QString format = request.query.value("dateFormat", text.contains(':') ? "yyyy-MM-dd HH:mm:ss" : "yyyy-MM-dd");
    const QDateTime time = QLocale(request.query.value("locale", "en")).toDateTime(text + " +00:00", format + " t");
    if (!time.isValid())
        return engine::refuse(
            request.unsupported(parameter, Text::tr("a date in the format %1").arg(format.left(100))));
    const Instant start = instantOf(time.toMSecsSinceEpoch());
    const Duration length = format.contains('H') ? Duration(std::chrono::seconds(1)) : std::chrono::days(1);
    if (parameter.endsWith("From"))
        listing.where(column + " >= ?", start);
    else
        listing.where(column + " < ?", start + length);
    return {};
}

} // namespace

Outcome<engine::Listing> searchAudits(const Request& request) {
    engine::Listing listing = engine::auditListing(request.flag("includeJson"));
    for (const auto& [parameter, column] :
         {std::pair{"actionName", "c.action_name"}, {"entityName", "c.entity_name"}}) {
        if (request.query.contains(parameter))
            listing.where(column + QString(" = ?"), request.query.value(parameter));
    }
    // There is one office, and no loan has the id 0.
    const std::initializer_list<std::pair<QString, QString>> numbers{{"resourceId", "c.resource_id"},
                                                                     {"makerId", "c.maker_id"},
                                                                     {"checkerId", "c.checker_id"},
                                                                     {"groupId", "c.group_id"},
                                                                     {"clientId", "c.client_id"},
                                                                     {"savingsAccountId", "c.savings_id"},
                                                                     {"status", "c.status"},
                                                                     {"processingResult", "c.status"},
                                                                     {"loanId", "0"},
                                                                     {"loanid", "0"},
                                                                     {"officeId", QString::number(engine::OfficeId)}};
    for (const auto& [parameter, column] : numbers) {
        const auto value = request.number(parameter);
        if (!value)
            return engine::refuse(value.error());
        if (*value)
            listing.where(column + " = CAST(? AS BIGINT)", **value);
        // Spelled out, so that the index of rows that are not processed can serve.
        if (*value && column == "c.status" && **value != qint64(CommandStatus::Processed))
            listing.where("c.status <> 1");
    }
    for (const auto& [prefix, column] :
         {std::pair{"makerDateTime", "c.made_at"}, {"checkerDateTime", "c.checked_at"}}) {
        for (const QString end : {"From", "To"}) {
            if (const Outcome<> limited = limitTime(listing, request, prefix + end, column); !limited)
                return engine::refuse(limited.error());
        }
    }
    return listing;
}

} // namespace redrive::server
