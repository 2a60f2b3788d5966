#include "core/desk/replies/Health.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/Status.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

Health healthIn(const Json& report) {
    const QHash<QString, QString> titles{{"broker", Text::tr("Kafka %1")},
                                         {"topic", Text::tr("Topic %1")},
                                         {"group", Text::tr("Group %1")},
                                         {"target", Text::tr("Target %1")}};
    Health health{instantFromAnswer(report["checkedAt"]).value_or(Instant{}), {}, report.raw().toByteArray()};
    for (const Json& check : report["checks"].children()) {
        const QString level = check["level"].text();
        health.checks.push_back({titles.value(check["kind"].text(), "%1").arg(check["subject"].text()),
                                 level == "ok"        ? Tone::Good
                                 : level == "warning" ? Tone::Warning
                                                      : Tone::Bad,
                                 check["detail"].text(), check["advice"].text()});
    }
    std::ranges::stable_sort(health.checks, std::greater{}, &HealthCheck::tone);
    return health;
}

} // namespace

QString Health::summary() const {
    const QString all = countText(std::ssize(checks), Text::tr("check"), Text::tr("checks"));
    if (checks.empty())
        return Text::tr("Nothing to check: no flow calls Kafka or another service");
    if (count(Tone::Bad) > 0)
        return Text::tr("%1 of %2 failed").arg(countText(count(Tone::Bad)), all);
    if (count(Tone::Warning) > 0)
        return Text::tr("%1 of %2 gave a warning").arg(countText(count(Tone::Warning)), all);
    return Text::tr("%1 passed").arg(all);
}

Result<Health> readHealth(Desk& desk, HealthAge age) {
    return status(desk)
        .and_then([&](const Status& known) {
            if (known.server.account.kind != client::ServerKind::Engine)
                return Json::parse(R"({"level":"ok","checks":[]})");
            return desk.api().get(age == HealthAge::Fresh ? "/recovery/health?fresh=true" : "/recovery/health");
        })
        .transform(healthIn);
}

QString healthText(Tone tone) {
    return tone == Tone::Good ? Text::tr("OK") : tone == Tone::Warning ? Text::tr("Warning") : Text::tr("Failed");
}

} // namespace redrive::desk
