#include "core/client/Routes.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

#include <QRegularExpression>
#include <QUrl>
#include <QVarLengthArray>

namespace redrive::client {

namespace {

using Ids = QVarLengthArray<std::pair<QStringView, QStringView>, 4>;

QStringList splitPattern(const QString& pattern) {
    static const QRegularExpression brace("[{}]");
    return pattern.split(brace);
}

bool isNumber(QStringView text) {
    return std::all_of(text.begin(), text.end(), [](QChar digit) { return digit >= '0' && digit <= '9'; });
}

/// Fineract writes "null" for an id that it lacks, and a server would resolve dots even when they are encoded.
bool isId(QStringView name, QStringView value) {
    if (value.isEmpty() || value == u"null" || value == u"." || value == u"..")
        return false;
    return isNumber(value) || name == u"transaction_id" || !name.endsWith(u"_id");
}

std::optional<Ids> matchUrl(const QStringList& pattern, QStringView url) {
    Ids ids;
    for (qsizetype piece = 0; piece < pattern.size(); ++piece) {
        if (piece % 2 == 0) {
            if (!url.startsWith(pattern[piece]))
                return std::nullopt;
            url = url.sliced(pattern[piece].size());
            continue;
        }
        const auto* end =
            std::find_if(url.begin(), url.end(), [](QChar c) { return c == '/' || c == '?' || c == '&'; });
        const QStringView value(url.begin(), end);
        if (!isId(pattern[piece], value))
            return std::nullopt;
        ids.push_back({pattern[piece], value});
        url = url.sliced(value.size());
    }
    return url.isEmpty() ? std::optional(ids) : std::nullopt;
}

std::optional<QString> fillTarget(const QStringList& pattern, const Ids& ids, qint64 resourceId) {
    constexpr qsizetype UsualLength = 64;
    QString path = pattern.first();
    if (pattern.size() > 1)
        path.reserve(UsualLength);
    for (qsizetype piece = 1; piece + 1 < pattern.size(); piece += 2) {
        const auto* id =
            std::find_if(ids.begin(), ids.end(), [&](const auto& it) { return it.first == pattern[piece]; });
        if (id == ids.end() && resourceId <= 0)
            return std::nullopt;
        if (id == ids.end())
            path += QString::number(resourceId);
        else if (isNumber(id->second))
            path += id->second;
        else
            path += QString::fromLatin1(QUrl::toPercentEncoding(id->second.toString()));
        path += pattern[piece + 1];
    }
    return path;
}

} // namespace

Result<Routes> Routes::load(const QString& extraFile) {
    Routes routes;
    for (const QString& file : {QStringLiteral(":/command-routes.csv"), extraFile}) {
        if (file.isEmpty())
            continue;
        const Result<std::vector<Route>> read = readFile(file).and_then(parseRoutes);
        if (!read)
            return fail(ErrorCode::InvalidInput,
                        Text::tr("The routes in %1 cannot be used. %2").arg(file, read.error().message));
        routes.add(*read);
    }
    return routes;
}

void Routes::add(const std::vector<Route>& routes) {
    for (const Route& route : routes) {
        const QStringList fields{QString::number(m_print), route.action, route.entity, route.method, route.target,
                                 route.storedUrl};
        m_print = stableHash(fields.join('\n').toUtf8());
        m_routes.insert({route.action, route.entity},
                        {route.method, splitPattern(route.target), splitPattern(route.storedUrl)});
    }
}

std::optional<Routes::Target> Routes::find(const QString& action, const QString& entity, const QString& storedUrl,
                                           qint64 resourceId) const {
    // The route added last comes first.
    for (auto [route, end] = m_routes.equal_range({action, entity}); route != end; ++route) {
        const std::optional<Ids> ids = matchUrl(route->storedUrl, storedUrl);
        if (std::optional<QString> path = ids ? fillTarget(route->target, *ids, resourceId) : std::nullopt)
            return Target{route->method, std::move(*path)};
    }
    return std::nullopt;
}

} // namespace redrive::client
