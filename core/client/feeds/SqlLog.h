#pragma once

#include "core/client/feeds/TableLog.h"

#include <QUrl>

namespace redrive::sql {
class Database;
}

namespace redrive::client {

/// The log read from the tenant's database, in a session that cannot write. It connects when first used, and again
/// after any failure.
class SqlLog : public TableLog {
public:
    SqlLog(QUrl url, const QString& password);
    ~SqlLog() override;
    Q_DISABLE_COPY_MOVE(SqlLog)

    [[nodiscard]] Limits limits() const override { return {.page = 4000, .tail = 2000, .lookUpsAPage = 10'000}; }
    /// Whether the grant covers currencies and customers' names. Known once something has been read.
    [[nodiscard]] bool readsAccounts() const { return m_readsAccounts; }

private:
    [[nodiscard]] Result<> run(Statement statement, const Parameters& parameters,
                               const std::function<void(Cells&)>& read) override;
    [[nodiscard]] Result<> connect();
    void select(Statement statement, const Parameters& parameters, const std::function<void(Cells&)>& read);

    QUrl m_url;
    std::unique_ptr<sql::Database> m_database;
    bool m_readsAccounts = true;
};

} // namespace redrive::client
