#include "app/ctl/DeskAccess.h"
#include "app/ctl/Terminal.h"
#include "core/desk/replies/Health.h"
#include "core/domain/Text.h"

namespace redrive::ctl {

namespace {

void printHealth(const desk::Health& health) {
    QList<QStringList> rows;
    QStringList advice;
    for (const desk::HealthCheck& check : health.checks) {
        rows << QStringList{desk::healthText(check.tone), check.title, check.detail};
        if (!check.advice.isEmpty())
            advice << check.title + ": " + check.advice;
    }
    if (!rows.isEmpty()) {
        printTable({Text::tr("State"), Text::tr("Check"), Text::tr("Found")}, rows);
        printLine();
    }
    for (const QString& line : std::as_const(advice))
        printLine(line);
    printLine(health.summary() + '.');
}

Result<Exit> examine(desk::Desk& desk, const Arguments& arguments) {
    return desk::readHealth(desk, desk::HealthAge::Fresh).transform([&](const desk::Health& health) {
        if (arguments.has("--json"))
            printJson(health.json);
        else
            printHealth(health);
        return health.count(desk::Tone::Bad) > 0 ? Exit::Incomplete : Exit::Done;
    });
}

} // namespace

Verbs doctorVerbs() {
    return {deskVerb("doctor", "Check the brokers, topics, groups and targets that the flows use", {}, examine)};
}

} // namespace redrive::ctl
