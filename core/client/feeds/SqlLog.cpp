#include "core/client/feeds/SqlLog.h"

#include "core/domain/Text.h"
#include "core/sql/Database.h"

namespace redrive::client {

namespace {

class SqlCells : public TableLog::Cells {
public:
    explicit SqlCells(sql::Rows& rows) : m_rows(rows) {}
    qint64 integer() override { return m_rows.integer(); }
    QString text() override { return m_rows.text(); }
    QByteArray bytes() override { return m_rows.bytes(); }

private:
    sql::Rows& m_rows;
};

QStringList sessionSettings(sql::Dialect dialect) {
    if (dialect == sql::Dialect::MariaDb)
        return {"SET SESSION TRANSACTION READ ONLY", "SET SESSION max_statement_time = 30", "SET time_zone = '+00:00'"};
    // A plan made for unknown ids would scan the table.
    return {"SET default_transaction_read_only = on",
            "SET statement_timeout = '30s'",
            "SET DateStyle = ISO",
            "SET TimeZone = UTC",
            "SET plan_cache_mode = force_custom_plan",
            "SET jit = off"};
}

} // namespace

SqlLog::SqlLog(QUrl url, const QString& password) : m_url(std::move(url)) {
    if (!password.isEmpty())
        m_url.setPassword(password, QUrl::DecodedMode);
}

SqlLog::~SqlLog() = default;

Result<> SqlLog::connect() {
    Result<std::unique_ptr<sql::Database>> database = sql::Database::openServer(m_url);
    if (!database)
        return fail(database.error());
    m_database = std::move(*database);
    return sql::guarded([&] {
        for (const QString& setting : sessionSettings(m_database->dialect()))
            m_database->execute(setting);
        m_readsAccounts = true;
        m_readsAccounts = sql::guarded([&] { select(Statement::Holder, {}, [](Cells&) {}); }).has_value();
    });
}

void SqlLog::select(Statement statement, const Parameters& parameters, const std::function<void(Cells&)>& read) {
    QString text = textOf(statement, m_readsAccounts);
    std::vector<sql::Value> values;
    for (qsizetype at = 0; (at = text.indexOf('$', at)) >= 0; text.replace(at, 2, '?'))
        values.emplace_back(parameters.at(size_t(text[at + 1].digitValue())));
    sql::Rows rows = m_database->selectBound(text, values);
    for (SqlCells cells(rows); rows.next();)
        read(cells);
}

Result<> SqlLog::run(Statement statement, const Parameters& parameters, const std::function<void(Cells&)>& read) {
    const bool wasOpen = m_database != nullptr;
    const Result<> done = (wasOpen ? Result<>() : connect()).and_then([&] {
        return sql::guarded([&] { select(statement, parameters, read); });
    });
    if (done)
        return done;
    m_database.reset();
    // Every sync starts with a glance, which is where a connection that died while idle shows.
    if (wasOpen && statement == Statement::Glance)
        return run(statement, parameters, read);
    if (done.error().code != ErrorCode::Storage)
        return done;
    return fail(ErrorCode::Unavailable, Text::tr("Cannot read Fineract's command log. %1").arg(done.error().message));
}

} // namespace redrive::client
