#include "core/client/connections/SavedConnections.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

#include <QFile>
#include <QLockFile>
#include <QStandardPaths>
#include <QUrlQuery>

namespace redrive::client {

namespace {

constexpr qsizetype MaxNameLength = 60;

constexpr std::array<std::pair<const char*, QString Connection::*>, 10> TextFields{{
    {"name", &Connection::name},
    {"tenant", &Connection::tenant},
    {"user", &Connection::user},
    {"label", &Connection::label},
    {"colour", &Connection::colour},
    {"timeZone", &Connection::timeZone},
    {"keyHeader", &Connection::keyHeader},
    {"caFile", &Connection::caFile},
    {"trustedKey", &Connection::pinnedKey},
    {"routesFile", &Connection::routesFile},
}};

Connection connectionFrom(const Json& json) {
    Connection connection{.url = QUrl(json["url"].text()),
                          .signIn = json["bearer"].boolean() == true ? SignInKind::BearerToken : SignInKind::Password,
                          .allowPlainHttp = json["allowPlainHttp"].boolean() == true,
                          .sqlUrl = QUrl(json["sql"].text()),
                          .teamUrl = QUrl(json["team"].text())};
    connection.windowDays = int(json["windowDays"].integer().value_or(connection.windowDays));
    for (const auto& [name, field] : TextFields) {
        if (json[name].hasValue())
            connection.*field = json[name].text();
    }
    return connection;
}

std::unexpected<Error> noSuchConnection(const QString& name) {
    return fail(ErrorCode::NotFound, Text::tr("There is no saved connection named \"%1\".").arg(name));
}

} // namespace

void separateDatabasePasswords(Connection& connection, Secrets& secrets) {
    for (auto [url, password] :
         {std::tie(connection.sqlUrl, secrets.sqlPassword), std::tie(connection.teamUrl, secrets.teamPassword)}) {
        QUrlQuery options(url);
        const QString typed =
            url.password().isEmpty() ? options.queryItemValue("password", QUrl::FullyDecoded) : url.password();
        if (typed.isEmpty())
            continue;
        password = typed;
        options.removeAllQueryItems("password");
        url.setQuery(options);
        url.setPassword({});
    }
}

QByteArray connectionJson(const Connection& connection) {
    Connection clean = connection;
    Secrets dropped;
    separateDatabasePasswords(clean, dropped);
    JsonObject json;
    for (const auto& [name, field] : TextFields)
        json.addPresent(name, clean.*field);
    return json.add("url", clean.url.toString(QUrl::FullyEncoded))
        .add("bearer", clean.signIn == SignInKind::BearerToken)
        .add("allowPlainHttp", clean.allowPlainHttp)
        .addPresent("sql", clean.sqlUrl.toString(QUrl::FullyEncoded))
        .addPresent("team", clean.teamUrl.toString(QUrl::FullyEncoded))
        .add("windowDays", clean.windowDays)
        .text();
}

QString SavedConnections::defaultFolder() {
    return QStandardPaths::writableLocation(QStandardPaths::GenericConfigLocation) + "/redrive";
}

Result<std::vector<Connection>> SavedConnections::all() const {
    std::vector<Connection> connections;
    if (!QFile::exists(path()))
        return connections;
    const Result<QByteArray> content = readFile(path());
    if (!content)
        return fail(content.error());
    const Json list = Json::parseOrMissing(*content);
    if (!list.isArray())
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 is not a JSON list of connections. Mend or delete it.").arg(path()));
    for (const Json& item : list.children())
        connections.push_back(connectionFrom(item));
    std::ranges::sort(connections, {}, &Connection::name);
    return connections;
}

Result<Connection> SavedConnections::find(const QString& name) const {
    return all().and_then([&](const std::vector<Connection>& connections) -> Result<Connection> {
        const auto found = std::ranges::find(connections, name, &Connection::name);
        if (found == connections.end())
            return noSuchConnection(name);
        return *found;
    });
}

Result<> SavedConnections::save(const Connection& connection, const QString& replacing) const {
    const QString& name = connection.name;
    if (name.trimmed().isEmpty() || name.size() > MaxNameLength || !isHeaderValue(name))
        return fail(ErrorCode::InvalidInput,
                    Text::tr("A connection needs a name of one line, up to %1 characters.").arg(MaxNameLength));
    return check(connection).and_then([&] { return replace(replacing, &connection); });
}

Result<> SavedConnections::remove(const QString& name) const {
    return find(name).and_then([&](const Connection&) { return replace(name, nullptr); });
}

Result<> SavedConnections::replace(const QString& name, const Connection* with) const {
    if (const Result<> made = makePrivateFolder(m_folder); !made)
        return made;
    QLockFile lock(path() + ".lock");
    if (!lock.tryLock(std::chrono::seconds(10)))
        return fail(ErrorCode::Conflict, Text::tr("Another program is changing %1. Try again.").arg(path()));
    const Result<std::vector<Connection>> connections = all();
    if (!connections)
        return fail(connections.error());
    JsonArray list;
    for (const Connection& other : *connections) {
        if (other.name == name)
            continue;
        if (with && other.name == with->name)
            return fail(ErrorCode::InvalidInput, Text::tr("A connection named \"%1\" exists already.").arg(other.name));
        list.add(RawJson{connectionJson(other)});
    }
    if (with)
        list.add(RawJson{connectionJson(*with)});
    return writePrivateFile(path(), Json::parseOrMissing(list.text()).pretty() + '\n');
}

} // namespace redrive::client
