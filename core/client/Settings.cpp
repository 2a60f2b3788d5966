#include "core/client/Api.h"
#include "core/client/Server.h"
#include "core/domain/Recoverability.h"

namespace redrive::client {

namespace {

constexpr qint64 StockPurgeDays = 30;

/// Missing when this user, or this node, may not have it.
Result<Json> getIfAllowed(Api& api, const Account& account, const char* permission, const QString& path) {
    if (account.kind == ServerKind::Fineract && !account.may(permission))
        return Json();
    Result<Json> answer = api.get(path);
    return !answer && answer.error().code == ErrorCode::NoPermission ? Json() : answer;
}

Result<> readDates(Api& api, const Account& account, Settings& settings) {
    return getIfAllowed(api, account, "READ_BUSINESS_DATE", "/businessdate").transform([&](const Json& dates) {
        for (const Json& item : dates.children())
            (item["type"].text() == "COB_DATE" ? settings.cobDate : settings.businessDate) =
                dateFromAnswer(item["date"]);
    });
}

Result<> readCheckedCommands(Api& api, const Account& account, Settings& settings) {
    return getIfAllowed(api, account, "READ_PERMISSION", "/permissions?makerCheckerable=true")
        .transform([&](const Json& all) {
            settings.checkedKnown = all.isArray();
            for (const Json& permission : all.children()) {
                if (permission["selected"].boolean() == true)
                    settings.checked << permission["code"].text().trimmed();
            }
        });
}

/// Successes are safe only if the purge job is seen to be off, and never to have run.
Result<> readPurgeAge(Api& api, const Account& account, const Json& days, Settings& settings) {
    const Result<Json> job = getIfAllowed(api, account, "READ_SCHEDULER", "/jobs/short-name/COM_PURG");
    if (!job && job.error().code == ErrorCode::Unavailable)
        return fail(job.error());
    if (!job || (*job)["active"].boolean() != false || (*job)["lastRunHistory"].hasValue())
        settings.purgeAge = std::chrono::days(days["value"].integer().value_or(StockPurgeDays));
    return {};
}

} // namespace

Result<Settings> readSettings(Api& api, const Account& account, Instant now) {
    const Result<Json> configurations = getIfAllowed(api, account, "READ_CONFIGURATION", "/configurations");
    if (!configurations)
        return fail(configurations.error());
    QHash<QString, Json> byName;
    for (const Json& item : (*configurations)["globalConfiguration"].children())
        byName.insert(item["name"].text().replace('_', '-'), item);
    const auto enabled = [&](const char* name) { return byName.value(name)["enabled"].boolean() == true; };

    const bool readable = configurations->hasValue();
    Settings settings{.readable = readable,
                      .businessDateOn = enabled("enable-business-date"),
                      .hasRecoverableCodes = byName.contains(RecoverableCodesSetting),
                      .recoverableCodesOn = enabled(RecoverableCodesSetting),
                      .recoverableCodes = splitCodes(byName.value(RecoverableCodesSetting)["stringValue"].text()),
                      .makerCheckerOn = enabled("maker-checker") || !readable,
                      .makerMayCheck = enabled("enable-same-maker-checker") || !readable};
    if (const Result<> read = settings.businessDateOn || !readable ? readDates(api, account, settings) : Result<>();
        !read)
        return fail(read.error());
    if (!readable)
        settings.businessDateOn = settings.businessDate.isValid();
    for (QDate* date : {&settings.businessDate, &settings.cobDate}) {
        if (!date->isValid())
            *date = wallTime(now, account.timeZone).date();
    }
    if (const Result<> read = settings.makerCheckerOn ? readCheckedCommands(api, account, settings) : Result<>(); !read)
        return fail(read.error());
    if (account.kind == ServerKind::Engine)
        return settings;
    return readPurgeAge(api, account, byName.value("purge-processed-commands-older-than-days"), settings)
        .transform([&] { return settings; });
}

} // namespace redrive::client
