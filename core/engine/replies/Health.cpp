#include "core/engine/replies/Health.h"

#include "core/domain/Text.h"

namespace redrive::engine::replies {

using Level = HealthCheck::Level;

namespace {

HealthCheck checkOf(const QString& kind, const QString& subject, const std::optional<Finding>& fault,
                    const QString& well) {
    if (!fault)
        return {kind, subject, Level::Ok, well};
    return {kind, subject, Level::Failed, fault->evidence, fault->diagnosis, adviceOn(fault->diagnosis)};
}

HealthCheck checkLag(const QString& group, const GroupFacts& facts, const QStringList& topics, qint64 warning) {
    qint64 lag = 0;
    for (const QString& topic : topics) {
        if (!facts.readings.contains(topic))
            return {"group", group, Level::Warning, Text::tr("Its offsets on %1 could not be read.").arg(topic)};
        lag += facts.readings[topic].lag;
    }
    QString detail = Text::tr("%1 unread").arg(countText(lag, Text::tr("message"), Text::tr("messages")));
    if (facts.members)
        detail = countText(*facts.members, Text::tr("member"), Text::tr("members")) + ", " + detail;
    if (lag < warning)
        return {"group", group, Level::Ok, detail};
    return {"group", group, Level::Warning,
            detail,  {},    Text::tr("It is falling behind, so replies may come too late.")};
}

HealthCheck checkOwnGroup(const Survey& survey, const KafkaSettings& settings) {
    if (const std::optional<Finding> shutOut = findOtherStrategy(survey, settings))
        return checkOf("group", settings.group, shutOut, {});
    if (survey.membership.state == Membership::State::Refused)
        return {"group",
                settings.group,
                Level::Failed,
                Text::tr("Redrive cannot join it. %1").arg(survey.membership.problem),
                {},
                Text::tr("Check the [kafka] settings and the group's access rules, then restart the engine.")};
    HealthCheck check =
        checkLag(settings.group, survey.groups.value(settings.group), settings.replyTopics(), settings.lagWarning);
    if (survey.membership.state == Membership::State::Joining && check.level == Level::Ok) {
        check.level = Level::Warning;
        check.detail = Text::tr("Redrive is still joining it.");
    }
    return check;
}

HealthCheck checkResponder(const QString& group, const Survey& survey, const QStringList& topics, qint64 warning) {
    const GroupFacts facts = survey.groups.value(group);
    HealthCheck check = checkLag(group, facts, topics, warning);
    if (facts.members != 0)
        return check;
    return {"group",
            group,
            Level::Failed,
            Text::tr("Nobody reads %1. %2").arg(topics.join(", "), check.detail),
            Diagnosis::ResponderDown,
            Text::tr("Start the responder. Requests wait for it on the topic.")};
}

} // namespace

HealthChecks checkKafka(const Survey& survey, const KafkaSettings& settings) {
    HealthChecks checks{checkOf("broker", settings.brokers, findOutage(survey, settings),
                                countText(survey.brokers, Text::tr("broker"), Text::tr("brokers")))};
    if (!survey.outage.isEmpty())
        return checks;
    QStringList topics;
    QMap<QString, QStringList> requestsOf;
    for (const Channel& channel : settings.channels) {
        topics += channel.topics();
        if (!channel.responder.isEmpty() && !requestsOf[channel.responder].contains(channel.requests))
            requestsOf[channel.responder] << channel.requests;
    }
    topics.removeDuplicates();
    for (const QString& topic : std::as_const(topics))
        checks.push_back(
            checkOf("topic", topic, findMissing(survey, topic),
                    countText(survey.partitions.value(topic), Text::tr("partition"), Text::tr("partitions"))));
    checks.push_back(checkOwnGroup(survey, settings));
    for (const auto& [group, requests] : requestsOf.asKeyValueRange())
        checks.push_back(checkResponder(group, survey, requests, settings.lagWarning));
    return checks;
}

QByteArray describeHealth(const HealthChecks& checks, Instant checkedAt) {
    constexpr std::array Levels{"ok", "warning", "failed"};
    JsonArray items;
    Level worst = Level::Ok;
    for (const HealthCheck& check : checks) {
        worst = std::max(worst, check.level);
        JsonObject item;
        item.add("kind", check.kind).add("subject", check.subject).add("level", Levels.at(size_t(check.level)));
        item.add("detail", check.detail)
            .addPresent("diagnosis", check.diagnosis ? nameOf(*check.diagnosis) : QString{});
        items.add(item.addPresent("advice", check.advice));
    }
    return JsonObject()
        .add("level", Levels.at(size_t(worst)))
        .add("checkedAt", epochMs(checkedAt))
        .add("checks", items)
        .text();
}

} // namespace redrive::engine::replies
