#include "core/domain/Json.h"
#include "core/domain/Text.h"
#include "core/engine/intake/handlers/Delivery.h"

#include <QDeadlineTimer>
#include <proton/connection.hpp>
#include <proton/connection_options.hpp>
#include <proton/container.hpp>
#include <proton/message.hpp>
#include <proton/message_id.hpp>
#include <proton/messaging_handler.hpp>
#include <proton/sender.hpp>
#include <proton/sender_options.hpp>
#include <proton/ssl.hpp>
#include <proton/target_options.hpp>
#include <proton/tracker.hpp>
#include <proton/transport.hpp>
#include <proton/work_queue.hpp>

namespace redrive::engine::intake {
namespace {

/// The bytes as one data section, which JMS shows as a BytesMessage, and the metadata as its properties.
proton::message amqpMessageOf(const Message& message) {
    proton::message amqp(proton::binary(message.bytes.begin(), message.bytes.end()));
    amqp.inferred(true);
    amqp.durable(true);
    amqp.id("rejection-" + std::to_string(message.id));
    for (const Json& member : Json::parseOrMissing(message.metadata).children())
        amqp.properties().put(member.name().toByteArray().toStdString(), member.bytes().toStdString());
    return amqp;
}

class AmqpSending : public proton::messaging_handler {
public:
    AmqpSending(const Message& message, QUrl broker, const QString& queue, Duration timeout, std::stop_token stop)
        : m_message(amqpMessageOf(message)), m_broker(std::move(broker)), m_queue(queue.toStdString()),
          m_deadline(timeout), m_stop(std::move(stop)) {}

    std::optional<Result<>> outcome;

private:
    void end(const QString& trouble) {
        if (!outcome)
            outcome = fail(ErrorCode::Unavailable, trouble);
    }

    /// The container runs until it has neither a connection nor anything scheduled.
    void watch(proton::container& container) {
        if (m_closed)
            return;
        if (m_deadline.hasExpired() || m_stop.stop_requested()) {
            end(Text::tr("The broker did not accept it in time."));
            return container.stop();
        }
        container.schedule(proton::duration(5), [this, &container] { watch(container); });
    }

    void on_container_start(proton::container& container) override {
        proton::connection_options options;
        if (!m_broker.userName().isEmpty())
            options.user(m_broker.userName().toStdString())
                .password(m_broker.password().toStdString())
                .sasl_allowed_mechs("PLAIN")
                .sasl_allow_insecure_mechs(true);
        if (m_broker.scheme() == "amqps")
            options.ssl_client_options(proton::ssl_client_options(proton::ssl::VERIFY_PEER_NAME));
        const QUrl address = m_broker.adjusted(QUrl::RemoveUserInfo | QUrl::RemovePath | QUrl::RemoveQuery);
        container.connect(address.toString().toStdString(), options);
        watch(container);
    }

    void on_connection_open(proton::connection& connection) override {
        // A queue that the broker makes for us must outlive its restart.
        const proton::target_options queue =
            proton::target_options().durability_mode(proton::terminus::UNSETTLED_STATE).capabilities({"queue"});
        connection.open_sender(m_queue, proton::sender_options().target(queue));
    }

    void on_sendable(proton::sender& sender) override {
        if (!std::exchange(m_sent, true))
            sender.send(m_message);
    }

    void on_tracker_accept(proton::tracker& /*tracker*/) override { outcome = Result<>(); }

    void on_tracker_settle(proton::tracker& tracker) override {
        end(Text::tr("The broker refused the message."));
        tracker.connection().close();
    }

    void on_error(const proton::error_condition& error) override {
        end(Text::tr("The connection to the broker failed: %1").arg(QString::fromStdString(error.what())));
        m_deadline.setRemainingTime(0);
    }

    void on_transport_close(proton::transport& /*transport*/) override { m_closed = true; }

    proton::message m_message;
    QUrl m_broker;
    std::string m_queue;
    QDeadlineTimer m_deadline;
    std::stop_token m_stop;
    bool m_sent = false;
    bool m_closed = false;
};

} // namespace

Result<> enqueue(const Message& message, const QUrl& broker, const QString& queue, Duration timeout,
                 const std::stop_token& stop) {
    try {
        AmqpSending sending(message, broker, queue, timeout, stop);
        proton::container container(sending);
        container.run();
        return sending.outcome.value_or(fail(ErrorCode::Unavailable, Text::tr("The broker closed the connection.")));
    } catch (const std::exception& error) {
        return fail(ErrorCode::Unavailable, QString::fromUtf8(error.what()));
    }
}

} // namespace redrive::engine::intake
