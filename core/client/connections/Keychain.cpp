#include "core/client/connections/Keychain.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QEventLoop>
#include <qt6keychain/keychain.h>

namespace redrive::client {

namespace {

constexpr auto KeychainService = "Redrive";

QString signInOf(const Connection& connection) {
    return QStringList{connection.url.toString(), connection.tenant, connection.user}.join('\n');
}

void runToEnd(QKeychain::Job& job, const QString& name) {
    QEventLoop loop;
    QObject::connect(&job, &QKeychain::Job::finished, &loop, &QEventLoop::quit);
    job.setAutoDelete(false);
    job.setKey(name);
    job.start();
    loop.exec(QEventLoop::ExcludeUserInputEvents);
}

} // namespace

std::optional<Secrets> Keychain::find(const Connection& connection) {
    const Json entry = Json::parseOrMissing(read(connection.name));
    if (entry["signIn"].text() != signInOf(connection))
        return std::nullopt;
    const bool sameDatabase = entry["database"].text() == connection.sqlUrl.authority();
    return Secrets{entry["password"].text(), entry["twoFactorToken"].text(),
                   sameDatabase ? entry["sqlPassword"].text() : QString(),
                   entry["team"].text() == connection.teamUrl.authority() ? entry["teamPassword"].text() : QString()};
}

Result<> Keychain::store(const Connection& connection, const Secrets& secrets) {
    return write(connection.name, JsonObject()
                                      .add("signIn", signInOf(connection))
                                      .add("database", connection.sqlUrl.authority())
                                      .add("password", secrets.password)
                                      .add("twoFactorToken", secrets.twoFactorToken)
                                      .add("sqlPassword", secrets.sqlPassword)
                                      .add("team", connection.teamUrl.authority())
                                      .add("teamPassword", secrets.teamPassword)
                                      .text());
}

QByteArray SystemKeychain::read(const QString& name) {
    QKeychain::ReadPasswordJob job(KeychainService);
    runToEnd(job, name);
    return job.textData().toUtf8();
}

Result<> SystemKeychain::write(const QString& name, const QByteArray& entry) {
    QKeychain::WritePasswordJob job(KeychainService);
    job.setTextData(QString::fromUtf8(entry));
    runToEnd(job, name);
    if (job.error() == QKeychain::NoError)
        return {};
    return fail(ErrorCode::Storage, Text::tr("No keychain took the password, so it will be asked for each time (%1). "
                                             "Unlock a keychain and save it again, or set REDRIVE_PASSWORD.")
                                        .arg(job.errorString()));
}

void SystemKeychain::forget(const QString& name) {
    QKeychain::DeletePasswordJob job(KeychainService);
    runToEnd(job, name);
}

} // namespace redrive::client
