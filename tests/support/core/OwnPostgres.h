#pragma once

#include <QProcess>
#include <QTemporaryDir>
#include <QUrl>

namespace redrive::test {

/// A PostgreSQL server on loopback that one test has to itself, so that it may take it down.
class OwnPostgres {
public:
    OwnPostgres();
    ~OwnPostgres();
    Q_DISABLE_COPY_MOVE(OwnPostgres)

    [[nodiscard]] QUrl url() const { return m_url; }
    /// Waits until it takes connections, on the same port each time.
    void start();
    /// With no checkpoint, so that the next start has to recover.
    void crash();

private:
    void launch(const QString& program, const QStringList& arguments);

    QTemporaryDir m_folder;
    QUrl m_url;
    QProcess m_process;
};

} // namespace redrive::test
