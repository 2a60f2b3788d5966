#include "core/client/Connection.h"

#include "core/domain/Text.h"

#include <QFileInfo>
#include <QHostAddress>
#include <QRegularExpression>
#include <QTimeZone>

namespace redrive::client {

namespace {

Result<> checkDatabase(const QUrl& url) {
    static const QStringList schemes{"postgresql", "postgres", "mariadb", "mysql"};
    if (url.isEmpty() || (url.isValid() && schemes.contains(url.scheme()) && url.path().size() > 1))
        return {};
    return fail(ErrorCode::InvalidInput, Text::tr("A database address looks like postgresql://user@host:5432/name or "
                                                  "mariadb://user@host:3306/name."));
}

} // namespace

Secrets withSecretsOfEnvironment(const Secrets& known) {
    return {qEnvironmentVariable("REDRIVE_PASSWORD", known.password),
            qEnvironmentVariable("REDRIVE_TWO_FACTOR_TOKEN", known.twoFactorToken),
            qEnvironmentVariable("REDRIVE_SQL_PASSWORD", known.sqlPassword),
            qEnvironmentVariable("REDRIVE_TEAM_PASSWORD", known.teamPassword)};
}

QUrl baseUrlFrom(const QString& typed) {
    const QString address = typed.trimmed();
    QUrl url = QUrl(address.contains("://") ? address : "https://" + address).adjusted(QUrl::StripTrailingSlash);
    if (url.path().size() <= 1 || url.path() == "/fineract-provider")
        url.setPath("/fineract-provider/api/v1");
    return url;
}

bool isLoopback(const QUrl& url) {
    return url.host() == "localhost" || QHostAddress(url.host()).isLoopback();
}

bool isHeaderValue(const QString& text) {
    return std::none_of(text.begin(), text.end(), [](QChar character) { return character < ' ' && character != '\t'; });
}

Result<> check(const Connection& connection) {
    const auto wrong = [](const QString& message) { return fail(ErrorCode::InvalidInput, message); };
    const QUrl& url = connection.url;
    if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https") ||
        url.hasQuery() || url.hasFragment())
        return wrong(Text::tr("A server's address looks like https://host:8443/fineract-provider/api/v1."));
    if (!url.userInfo().isEmpty())
        return wrong(Text::tr("Leave the user and password out of the server's address."));
    if (url.scheme() == "http" && !isLoopback(url) && !connection.allowPlainHttp)
        return wrong(
            Text::tr("Plain HTTP would show the password to the network. Use https:// for %1.").arg(url.host()));
    if (connection.tenant.isEmpty() || !isHeaderValue(connection.tenant))
        return wrong(Text::tr("The tenant must be one line of text, such as \"default\"."));
    static const QRegularExpression headerName(QRegularExpression::anchoredPattern("[A-Za-z0-9_.-]+"));
    if (!headerName.match(connection.keyHeader).hasMatch())
        return wrong(Text::tr("\"%1\" cannot be the name of a header.").arg(connection.keyHeader));
    if (!connection.timeZone.isEmpty() && !QTimeZone::isTimeZoneIdAvailable(connection.timeZone.toUtf8()))
        return wrong(Text::tr("\"%1\" is not a time zone. Use a name such as Africa/Lagos.").arg(connection.timeZone));
    if (!connection.pinnedKey.isEmpty() && !connection.pinnedKey.startsWith("sha256//"))
        return wrong(Text::tr("A trusted key starts with sha256//."));
    if (!connection.pinnedKey.isEmpty() && !connection.caFile.isEmpty())
        return wrong(Text::tr("Trust either one certificate or a private authority, not both."));
    if (!connection.caFile.isEmpty() && !QFileInfo(connection.caFile).isReadable())
        return wrong(Text::tr("Cannot read the authority's certificate %1.").arg(connection.caFile));
    if (connection.windowDays < 1 || connection.windowDays > MaxWindowDays)
        return wrong(Text::tr("The window is from 1 to %1 days.").arg(countText(MaxWindowDays)));
    static const QRegularExpression colour(QRegularExpression::anchoredPattern("(#[0-9a-fA-F]{6})?"));
    if (!colour.match(connection.colour).hasMatch())
        return wrong(Text::tr("\"%1\" is not a colour such as #b42318.").arg(connection.colour));
    if (const QUrl& team = connection.teamUrl;
        !team.isEmpty() && team != QUrl("none") && !(team.scheme().startsWith("postgres") && checkDatabase(team)))
        return wrong(Text::tr("A team's database looks like postgresql://user@host:5432/name."));
    return checkDatabase(connection.sqlUrl);
}

} // namespace redrive::client
