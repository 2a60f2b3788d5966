#pragma once

#include "core/domain/Json.h"

#include <QUrl>

namespace redrive::test {

struct Reply {
    /// 0 if there was no answer.
    int status = 0;
    QByteArray body;
    bool replayed = false;

    [[nodiscard]] Json json() const { return Json::parseOrMissing(body); }
    /// The most specific error codes, joined by commas.
    [[nodiscard]] QString code() const;
};

/// A blocking client for one engine. It needs no event loop, and any thread may use it.
struct Caller {
    QUrl baseUrl;
    QString user = "admin";
    QString password = "secret";
    QByteArray tenant = "default";
    QByteArray correlationId;
    /// The loopback address to call from, if not the usual one.
    QByteArray from;
    QString caFile;

    /// For /health and /metrics.
    [[nodiscard]] Caller atRoot() const;

    [[nodiscard]] Reply send(const QByteArray& method, const QString& path, const QByteArray& body = {},
                             const QString& key = {}) const;
};

} // namespace redrive::test
