#include "core/engine/commands/CommandLog.h"

#include "core/engine/commands/Catalog.h"

namespace redrive::engine {

namespace {

constexpr int FreedNamesTried = 5;

template <class... Values>
std::optional<LoggedCommand> loggedCommand(sql::Database& database, const char* condition, const Values&... values) {
    sql::Rows row = database.select(
        QStringLiteral(
            "SELECT c.action_name, c.entity_name, c.id, c.status, c.original_key, c.target_id, c.body, m.id, "
            "m.name, m.role, k.name, c.status_code, c.result FROM commands c JOIN users m ON m.id = "
            "c.maker_id LEFT JOIN users k ON k.id = c.checker_id WHERE c.deleted = 0 AND ") +
            condition,
        values...);
    if (!row.next())
        return std::nullopt;
    const QString action = row.text();
    const CommandType& type = commandType(action, row.text());
    return LoggedCommand{.id = row.integer(),
                         .type = &type,
                         .status = row.as<CommandStatus>(),
                         .originalKey = row.text(),
                         .targetId = row.integer(),
                         .bytes = row.bytes(),
                         .maker = {row.integer(), row.text(), row.as<Role>()},
                         .checker = row.text(),
                         .answer = {row.number(), row.bytes()}};
}

} // namespace

void CommandLog::lookUpAhead(const QStringList& keys) {
    for (const QString& key : keys)
        m_scope.freeKeys().insert(key, true);
    // No key holds a line break.
    for (sql::Rows rows =
             m_database.select("SELECT k FROM unnest(string_to_array(?, chr(10))) k, LATERAL (SELECT 1 FROM "
                               "commands WHERE idempotency_key = k AND deleted = 0 LIMIT 1) holder",
                               keys.join('\n'));
         rows.next();)
        m_scope.freeKeys().insert(rows.text(), false);
}

void CommandLog::add(const Command& command, const Ending& ending) {
    const Subject& subject = ending.subject;
    m_scope.freeKeys().remove(command.key);
    m_database.defer("INSERT INTO commands (change_number, action_name, entity_name, status, idempotency_key, "
                     "original_key, target_id, maker_id, made_at, body, status_code, result, resource_id, client_id, "
                     "group_id, savings_id, currency) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                     m_scope.lastChange() + 1, command.type->action, command.type->entity, ending.status, command.key,
                     command.key, command.targetId, command.maker.id, m_scope.now(), command.bytes,
                     ending.answer.status, ending.answer.body, subject.resourceId, subject.clientId, subject.groupId,
                     subject.savingsId, subject.currency);
    m_scope.countChange();
}

std::optional<qint64> CommandLog::claim(const Command& command) {
    m_scope.freeKeys().remove(command.key);
    const std::optional<qint64> id = m_database.insert(
        QStringLiteral("INSERT INTO commands (change_number, action_name, entity_name, status, idempotency_key, "
                       "original_key, target_id, maker_id, made_at, body) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?) "
                       "ON CONFLICT DO NOTHING"),
        m_scope.lastChange() + 1, command.type->action, command.type->entity, CommandStatus::UnderProcessing,
        command.key, command.key, command.targetId, command.maker.id, m_scope.now(), command.bytes);
    if (id)
        m_scope.countChange();
    return id;
}

std::optional<LoggedCommand> CommandLog::holderOf(const CommandType& type, const QString& key) {
    return loggedCommand(m_database, "c.idempotency_key = ? AND c.action_name = ? AND c.entity_name = ?", key,
                         type.action, type.entity);
}

std::optional<LoggedCommand> CommandLog::find(qint64 id) {
    return loggedCommand(m_database, "c.id = ?", id);
}

std::vector<qint64> CommandLog::underProcessing() {
    std::vector<qint64> ids;
    // The first condition is what lets SQLite use the partial index.
    for (sql::Rows rows = m_database.select("SELECT id FROM commands WHERE status <> 1 AND status = ? ORDER BY id",
                                            CommandStatus::UnderProcessing);
         rows.next();)
        ids.push_back(rows.integer());
    return ids;
}

void CommandLog::finish(qint64 id, const Ending& ending) {
    const Subject& subject = ending.subject;
    m_database.defer(QStringLiteral("UPDATE commands SET status = ?, status_code = ?, result = ?, resource_id = ?, "
                                    "client_id = ?, group_id = ?, savings_id = ?, currency = ? WHERE id = ?"),
                     ending.status, ending.answer.status, ending.answer.body, subject.resourceId, subject.clientId,
                     subject.groupId, subject.savingsId, subject.currency, id);
}

bool CommandLog::freeKey(qint64 id, const CommandType& type, const QString& key) {
    const qint64 freed = m_database
                             .integer("SELECT count(*) FROM commands WHERE idempotency_key <> original_key AND "
                                      "original_key = ? AND action_name = ? AND entity_name = ?",
                                      key, type.action, type.entity)
                             .value_or(0);
    for (qint64 number = freed + 1; number <= freed + FreedNamesTried; ++number) {
        const QString name = key + "_RE" + QString::number(number);
        m_scope.freeKeys().remove(name);
        if (!holderOf(type, name))
            return m_database.run("UPDATE commands SET idempotency_key = ? WHERE id = ?", name, id) > 0;
    }
    return false;
}

void CommandLog::decide(qint64 id, CommandStatus status, const User& checker) {
    m_database.run("UPDATE commands SET status = ?, checker_id = ?, checked_at = ? WHERE id = ?", status, checker.id,
                   m_scope.now(), id);
    announce(id);
}

void CommandLog::reject(qint64 id, const Answer& answer, bool deleted) {
    m_database.run("UPDATE commands SET status_code = ?, result = ?, deleted = ? WHERE id = ?", answer.status,
                   answer.body, deleted, id);
}

void CommandLog::announce(qint64 id) {
    m_database.run("UPDATE commands SET change_number = ? WHERE id = ?", m_scope.lastChange() + 1, id);
    m_scope.countChange();
}

} // namespace redrive::engine
