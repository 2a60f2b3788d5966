#include "core/client/connections/TwoFactor.h"

#include "core/client/Api.h"
#include "core/domain/Text.h"

namespace redrive::client {

namespace {

Result<Json> callWithoutToken(const Connection& connection, const Secrets& secrets, const Request& request) {
    return Api::make(connection, {.password = secrets.password}).and_then([&](const std::unique_ptr<Api>& api) {
        return api->call(request);
    });
}

Request postWith(const QString& path, const QString& value) {
    return {.method = "POST", .path = path + QString::fromLatin1(QUrl::toPercentEncoding(value)), .repeatable = false};
}

} // namespace

Result<std::vector<DeliveryMethod>> deliveryMethods(const Connection& connection, const Secrets& secrets) {
    const Result<Json> offered = callWithoutToken(connection, secrets, {.path = "/twofactor"});
    if (!offered)
        return fail(offered.error());
    std::vector<DeliveryMethod> methods;
    for (const Json& method : offered->children())
        methods.push_back({method["name"].text(), method["target"].text()});
    if (methods.empty())
        return fail(ErrorCode::SignIn, Text::tr("The server wants a two-factor code, but has no way to send %1 one. "
                                                "Ask its administrator.")
                                           .arg(connection.user));
    return methods;
}

Result<> sendCode(const Connection& connection, const Secrets& secrets, const QString& method) {
    return callWithoutToken(connection, secrets, postWith("/twofactor?deliveryMethod=", method))
        .transform([](const Json&) {})
        .transform_error([](const Error& error) {
            return Error{ErrorCode::SignIn, Text::tr("The server could not send a code. %1").arg(error.message)};
        });
}

Result<QString> redeemCode(const Connection& connection, const Secrets& secrets, const QString& code) {
    const Result<Json> answer =
        callWithoutToken(connection, secrets, postWith("/twofactor/validate?token=", code.trimmed()));
    if (answer && (*answer)["token"].hasValue())
        return (*answer)["token"].text();
    if (!answer && answer.error().code == ErrorCode::Unavailable)
        return fail(answer.error());
    return fail(ErrorCode::SignIn, Text::tr("The code is wrong, or has expired."));
}

} // namespace redrive::client
