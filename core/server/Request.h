#pragma once

#include "core/engine/Answer.h"
#include "core/engine/access/User.h"
#include "core/engine/store/Listing.h"

#include <QHash>

namespace redrive::server {

using engine::Answer;
using engine::Outcome;

/// A call to the API, from HTTP or from a batch.
struct Request {
    QByteArray method;
    /// Decoded, and relative to the base.
    QStringList segments;
    QHash<QString, QString> query;
    std::optional<QString> key;
    QByteArray correlationId;
    QByteArray body;
    engine::User user;
    /// What the route's {id} or {name} matched.
    qint64 id = 0;
    QString name;

    /// `target` is "clients?limit=1", with or without a leading slash.
    [[nodiscard]] static Request to(const QByteArray& method, const QByteArray& target);

    [[nodiscard]] bool flag(const QString& parameter) const { return query.value(parameter) == "true"; }
    /// Nothing if the parameter is absent.
    [[nodiscard]] Outcome<std::optional<qint64>> number(const QString& parameter, qint64 least = 0,
                                                        qint64 most = engine::Page::Everything) const;
    /// From `offset` and `limit`. As in Fineract, a limit of 0 or less asks for everything.
    [[nodiscard]] Outcome<engine::Page> page(qint64 usualLimit, bool counted = true) const;
    /// Applies `orderBy` and `sortOrder`. `columns` maps the names that may be given to SQL; "id" breaks ties.
    [[nodiscard]] Outcome<> order(engine::Listing& listing, const QMap<QString, QString>& columns) const;

    [[nodiscard]] ApiError unsupported(const QString& parameter, const QString& expected) const;
};

} // namespace redrive::server
