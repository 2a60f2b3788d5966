#include "core/engine/replies/kafka/KafkaSettings.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/Template.h"
#include "core/engine/replies/kafka/Client.h"

#include <QRegularExpression>

namespace redrive::engine::replies {

using namespace std::chrono_literals;

namespace {

QByteArray readProperty(const Section& table, const QString& name) {
    // These have settings of their own, or are what keeps a reply from being lost and a request from going twice.
    static const QRegularExpression reserved(
        R"(\A(topic\.)?(bootstrap\.servers|metadata\.broker\.list|group\.id|partition\.assignment\.strategy|)"
        R"(enable\.auto\..*|auto\.commit\..*|auto\.offset\.reset|enable\.idempotence|(request\.required\.)?acks|)"
        R"(allow\.auto\.create\.topics|(message|delivery)\.timeout\.ms|delivery\.report\..*|transactional\.id)\z)");
    using flows::Template;
    const Template value = table.checked(name, Template::parse(table.requiredText(name), Template::Use::Text));
    QByteArray text = value.withFieldsAs({});
    if (reserved.match(name).hasMatch())
        table.mistake(name, Text::tr("Redrive sets \"%1\" itself.").arg(name));
    else if ((name.endsWith("password") || name.endsWith("secret")) && value.secrets() != QByteArrayList{text})
        table.mistake(name, Text::tr("A password comes from the environment: write \"{env:NAME}\"."));
    else if (const Result<> known = checkProperty(name.toUtf8(), text); !known)
        table.mistake(name, known.error().message);
    return text;
}

QString readTopic(const Section& table, const QString& key) {
    static const QRegularExpression legal(R"(\A[A-Za-z0-9._-]{0,249}\z)");
    QString topic = table.requiredText(key);
    if (!legal.match(topic).hasMatch())
        table.mistake(key, Text::tr("A topic's name has up to 249 letters, digits, '.', '_' and '-'."));
    return topic;
}

} // namespace

QStringList KafkaSettings::replyTopics() const {
    QStringList topics;
    for (const Channel& channel : channels)
        topics += channel.replyTopics();
    topics.removeDuplicates();
    return topics;
}

bool KafkaSettings::isErrorTopic(const QString& topic) const {
    return std::ranges::contains(channels, topic, &Channel::errors);
}

KafkaSettings readKafkaSettings(const Section& root) {
    if (!root.has("kafka"))
        return {};
    const Section table = root.section("kafka");
    KafkaSettings settings{table.requiredText("brokers"), table.has("group") ? table.requiredText("group") : "redrive",
                           table.choice("assignment_strategy", {"range", "roundrobin", "cooperative-sticky"}),
                           table.seconds("timeout", 10s, 100ms), table.number("lag_warning", 1000, 1, 1'000'000'000)};
    if (settings.timeout > 1h)
        table.mistake("timeout", Text::tr("Kafka's timeout is an hour at most."));
    const Section properties = table.section("properties");
    for (const QString& name : properties.keys())
        settings.properties.insert(name.toUtf8(), readProperty(properties, name));
    return settings;
}

Channel readChannel(const Section& table, KafkaSettings& settings) {
    Channel channel{readTopic(table, "request_topic"), readTopic(table, "completed_topic"),
                    readTopic(table, "error_topic"), table.text("responder_group")};
    if (settings.brokers.isEmpty())
        table.mistake("request_topic", Text::tr("A Kafka step needs a [kafka] table that names the brokers."));
    else if (channel.responder == settings.group)
        table.mistake("responder_group", Text::tr("The responder cannot be in Redrive's own group."));
    if (!std::ranges::contains(settings.channels, channel))
        settings.channels.push_back(channel);
    const QStringList topics = channel.topics();
    for (const Channel& other : settings.channels) {
        for (qsizetype role = 0; role < topics.size(); ++role) {
            if (!topics[role].isEmpty() && other.topics().contains(topics[role]) &&
                other.topics().indexOf(topics[role]) != role)
                table.mistake("request_topic", Text::tr("The topic %1 has two roles. Requests, completions and "
                                                        "errors each need their own.")
                                                   .arg(topics[role]));
        }
    }
    return channel;
}

} // namespace redrive::engine::replies
