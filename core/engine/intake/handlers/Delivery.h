#pragma once

#include "core/domain/Result.h"
#include "core/domain/Time.h"

#include <stop_token>

namespace redrive::engine::flows {
class HttpCaller;
struct HttpTarget;
} // namespace redrive::engine::flows

namespace redrive::engine::intake {

/// A rejected message as a handler gets it.
struct Message {
    qint64 id = 0;
    Instant rejectedAt;
    QString reason;
    /// A JSON object: its inbox, file, line, column, cause and reason.
    QByteArray metadata;
    QByteArray bytes;

    /// The metadata, and the bytes in base64 as "payload".
    [[nodiscard]] QByteArray json() const;
};

// Each of these blocks, and may be repeated after a crash: the message's id tells the copies apart.

/// Writes the bytes, and the metadata beside them. %ID% and %TIMESTAMP% in `name` are filled in.
[[nodiscard]] Result<> writeToFolder(const Message& message, const QString& folder, QString name);

/// `uri` is an address, which gets JSON, or Oracle's "WSDL|service|port", which gets SOAP.
[[nodiscard]] Result<> callService(const Message& message, const QString& uri, flows::HttpCaller& caller,
                                   const flows::HttpTarget& target, const std::stop_token& stop);

/// Sends a durable message over AMQP 1.0, and waits until the broker has accepted it.
[[nodiscard]] Result<> enqueue(const Message& message, const QUrl& broker, const QString& queue, Duration timeout,
                               const std::stop_token& stop);

} // namespace redrive::engine::intake
