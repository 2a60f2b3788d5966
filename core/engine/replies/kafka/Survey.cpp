#include "core/engine/replies/kafka/Survey.h"

#include "core/domain/Text.h"

namespace redrive::engine::replies {

namespace {

Finding followRequest(const GroupFacts& responder, const Channel& channel, Position request) {
    const QString place =
        Text::tr("The broker accepted the request at offset %1 of %2, partition %3.")
            .arg(QString::number(request.offset), channel.requests, QString::number(request.partition));
    if (channel.responder.isEmpty())
        return {Diagnosis::NoReply,
                Text::tr("%1 The step names no responder_group, so whether it was read is not known.").arg(place)};
    const Reading reading = responder.readings.value(channel.requests);
    if (!reading.next.contains(request.partition))
        return {Diagnosis::NoReply,
                Text::tr("%1 The offsets of the group %2 could not be read.").arg(place, channel.responder)};
    if (reading.next[request.partition] > request.offset)
        return {Diagnosis::NoReply, Text::tr("%1 The group %2 has read it.").arg(place, channel.responder)};
    QString evidence =
        Text::tr("%1 The group %2 has not got to it, and is %3 behind.")
            .arg(place, channel.responder, countText(reading.lag, Text::tr("message"), Text::tr("messages")));
    if (responder.members)
        evidence +=
            ' ' + Text::tr("It has %1.").arg(countText(*responder.members, Text::tr("member"), Text::tr("members")));
    return {Diagnosis::ResponderDown, evidence};
}

} // namespace

std::optional<Finding> findOutage(const Survey& survey, const KafkaSettings& settings) {
    if (survey.outage.isEmpty())
        return {};
    return Finding{Diagnosis::BrokerUnreachable,
                   Text::tr("No broker answers at %1 (%2).").arg(settings.brokers, survey.outage)};
}

std::optional<Finding> findMissing(const Survey& survey, const QString& topic) {
    if (survey.partitions.contains(topic))
        return {};
    const QString error = survey.topicErrors.value(topic);
    return Finding{Diagnosis::TopicMissing,
                   error.isEmpty() ? Text::tr("The broker has no topic %1, or hides it from this user.").arg(topic)
                                   : Text::tr("The broker does not serve the topic %1 (%2).").arg(topic, error)};
}

std::optional<Finding> findOtherStrategy(const Survey& survey, const KafkaSettings& settings) {
    const QString theirs = survey.groups.value(settings.group).strategy;
    const bool seen = !theirs.isEmpty() && theirs != settings.strategy;
    if (!seen && survey.membership.state != Membership::State::OtherStrategy)
        return {};
    return Finding{Diagnosis::GroupStrategyMismatch,
                   Text::tr("Redrive cannot join the group %1 with the strategy %2, so it reads no replies.")
                           .arg(settings.group, settings.strategy) +
                       ' ' +
                       (seen ? Text::tr("The group's members use %1.").arg(theirs)
                             : Text::tr("The broker answered INCONSISTENT_GROUP_PROTOCOL."))};
}

std::optional<Finding> findBreak(const Survey& survey, const KafkaSettings& settings, const QStringList& topics) {
    std::optional<Finding> found = findOutage(survey, settings);
    for (const QString& topic : topics) {
        if (!found)
            found = findMissing(survey, topic);
    }
    return found;
}

Finding explainSilence(const Survey& survey, const KafkaSettings& settings, const Channel& channel,
                       std::optional<Position> request) {
    if (const std::optional<Finding> broken = findBreak(survey, settings, channel.topics()))
        return *broken;
    if (const std::optional<Finding> shutOut = findOtherStrategy(survey, settings))
        return *shutOut;
    Finding finding = request ? followRequest(survey.groups.value(channel.responder), channel, *request)
                              : Finding{Diagnosis::NoReply, Text::tr("The broker's receipt for the request was lost, "
                                                                     "so it may never have arrived.")};
    if (survey.membership.state != Membership::State::Joined)
        finding.evidence += ' ' + Text::tr("Redrive has not joined the group %1 yet. %2")
                                      .arg(settings.group, survey.membership.problem)
                                      .trimmed();
    return finding;
}

} // namespace redrive::engine::replies
