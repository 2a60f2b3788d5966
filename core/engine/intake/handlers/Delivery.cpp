#include "core/engine/intake/handlers/Delivery.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/engine/flows/HttpCaller.h"

#include <QDir>
#include <QXmlStreamWriter>

namespace redrive::engine::intake {
namespace {

QByteArray soapOf(const Message& message) {
    const QString soap = "http://schemas.xmlsoap.org/soap/envelope/";
    const QString oracle = "http://xmlns.oracle.com/pcbpel/errorHandling";
    QString reason = message.reason;
    reason.removeIf([](QChar each) { return each.unicode() < u' ' || each.unicode() >= 0xFFFE; });
    QByteArray body;
    QXmlStreamWriter xml(&body);
    xml.writeStartDocument();
    xml.writeNamespace(soap, "soap");
    xml.writeStartElement(soap, "Envelope");
    xml.writeStartElement(soap, "Body");
    xml.writeStartElement("RejectedMessage");
    xml.writeDefaultNamespace(oracle);
    xml.writeAttribute("RejectionId", QString::number(message.id));
    xml.writeTextElement("MessageHeader", QString::fromLatin1(message.metadata.toBase64()));
    xml.writeTextElement("MessagePayload", QString::fromLatin1(message.bytes.toBase64()));
    xml.writeTextElement("RejectionReason", reason);
    xml.writeEndDocument();
    return body;
}

} // namespace

QByteArray Message::json() const {
    return metadata.chopped(1) + R"(,"payload":")" + bytes.toBase64() + "\"}";
}

Result<> writeToFolder(const Message& message, const QString& folder, QString name) {
    // With no id in its name, each message would replace the last.
    if (!name.contains("%ID%"))
        name.insert(name.contains('.') ? name.lastIndexOf('.') : name.size(), "_%ID%");
    name.replace("%ID%", QString::number(message.id))
        .replace("%TIMESTAMP%", wallTime(message.rejectedAt, QTimeZone::utc()).toString(u"yyyyMMdd-HHmmss-zzz"));
    QDir().mkpath(folder);
    const QString path = folder + '/' + name;
    return writePrivateFile(path + "_metadata", message.metadata + '\n').and_then([&] {
        return writePrivateFile(path, message.bytes);
    });
}

Result<> callService(const Message& message, const QString& uri, flows::HttpCaller& caller,
                     const flows::HttpTarget& target, const std::stop_token& stop) {
    const bool isSoap = uri.contains('|');
    QUrl url(uri.section('|', 0, 0).trimmed());
    if (url.query().compare(u"wsdl", Qt::CaseInsensitive) == 0)
        url.setQuery(QString());
    if (url.scheme() != "http" && url.scheme() != "https")
        return fail(ErrorCode::InvalidInput, Text::tr("The policy's invokeWS needs an http or https address."));
    flows::HttpCall call{&target, url.toEncoded(),
                         isSoap ? QByteArrayList{"Content-Type: text/xml; charset=utf-8", "SOAPAction: \"\""}
                                : QByteArrayList{"Content-Type: application/json"},
                         isSoap ? soapOf(message) : message.json()};
    call.headers << "Idempotency-Key: rdj-" + QByteArray::number(message.id) + '-' +
                        QByteArray::number(epochMs(message.rejectedAt));
    if (!url.userInfo().isEmpty())
        call.headers << "Authorization: Basic " + QString(url.userName() + ':' + url.password()).toUtf8().toBase64();

    const auto promise = std::make_shared<std::promise<flows::CallResult>>();
    std::future<flows::CallResult> ended = promise->get_future();
    caller.send({{std::move(call), [promise](flows::CallResult result) { promise->set_value(std::move(result)); }}});
    while (ended.wait_for(Duration(100)) != std::future_status::ready) {
        if (stop.stop_requested())
            return fail(ErrorCode::OutcomeUnknown, Text::tr("The engine stopped before the service answered."));
    }
    const flows::CallResult result = ended.get();
    if (result.delivery != flows::CallResult::Delivery::Answered)
        return fail(ErrorCode::Unavailable, result.problem);
    if (result.status / 100 != 2)
        return fail(ErrorCode::Refused, Text::tr("The service answered with status %1.").arg(result.status));
    return {};
}

} // namespace redrive::engine::intake
