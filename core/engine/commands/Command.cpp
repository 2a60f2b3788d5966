#include "core/engine/commands/Command.h"

#include "core/domain/Recoverability.h"
#include "core/domain/Text.h"
#include "core/engine/access/Users.h"

#include <QUuid>

namespace redrive::engine {

namespace {

bool isUsableKey(const QString& key) {
    const auto unreadable = [](QChar character) { return character < ' ' || character == QChar::ReplacementCharacter; };
    return !key.isEmpty() && key.size() <= MaxKeyLength && std::none_of(key.begin(), key.end(), unreadable);
}

} // namespace

Outcome<Command> Command::make(const CommandType& type, qint64 targetId, const QByteArray& bytes, const User& maker,
                               const std::optional<QString>& key) {
    if (const Outcome<> allowed = requireRole(maker, type.role()); !allowed)
        return refuse(allowed.error());
    if (const Outcome<> usable = checkKey(key); !usable)
        return refuse(usable.error());
    const QByteArray body = bytes.isEmpty() ? QByteArrayLiteral("{}") : bytes;
    return parseBody(body, Json::Kind::Object).transform([&](const Json& json) {
        return Command{&type, targetId, key ? *key : QUuid::createUuid().toString(QUuid::WithoutBraces),
                       body,  json,     maker};
    });
}

Outcome<> checkKey(const std::optional<QString>& key) {
    if (key && !isUsableKey(*key))
        return refuse(ApiError::validation(
            {{"error.msg.idempotency.key.invalid",
              Text::tr("An idempotency key has 1 to %1 printable characters; this one has %2 characters.")
                  .arg(MaxKeyLength)
                  .arg(key->size()),
              "Idempotency-Key"}}));
    return {};
}

Outcome<Json> parseBody(const QByteArray& bytes, Json::Kind expected) {
    const Result<Json> json = Json::parse(bytes);
    if (json && json->kind() == expected)
        return *json;
    const QString reason = !json                           ? json.error().message
                           : expected == Json::Kind::Array ? Text::tr("The body must be a JSON array.")
                                                           : Text::tr("The body must be a JSON object.");
    return refuse(ApiError::plain(400, {"error.msg.invalid.request.body", reason}));
}

} // namespace redrive::engine
