#pragma once

#include "core/domain/Json.h"

#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>

namespace redrive::test {

/// The real program, with a home of its own and no terminal.
class Redrivectl {
public:
    struct Ended {
        int status = 0;
        QString output;
        QString errors;
    };

    /// With a server, every call signs in to it.
    explicit Redrivectl(const QUrl& server, const QString& user = "operator");

    [[nodiscard]] std::unique_ptr<QProcess> start(const QStringList& arguments) const;
    Ended run(const QStringList& arguments) const;
    /// Adds --json, and fails the test unless it gets one JSON value and that exit status.
    Json json(const QStringList& arguments, int status = 0) const;

    QProcessEnvironment environment = QProcessEnvironment::systemEnvironment();

private:
    QTemporaryDir m_home;
    QStringList m_server;
};

} // namespace redrive::test
