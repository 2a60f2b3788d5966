#include "core/engine/sample/Simulation.h"

#include "core/engine/access/Users.h"
#include "core/engine/commands/Catalog.h"
#include "core/engine/commands/Processing.h"

namespace redrive::engine::sample {

Simulation::Simulation(sql::Database& database, Instant start)
    : m_now(start), m_scope(database, [this] { return m_now; }) {
    commit();
    m_users.insert(SystemName, findUser(database, SystemName).value());
}

void Simulation::addUser(const QString& name, Role role) {
    m_users.insert(name, engine::addUser(m_scope.database(), name, role, {}).value());
}

Message Simulation::message(const QString& maker, QStringView action, QStringView entity, qint64 targetId,
                            const QByteArray& body) {
    const QString key = maker.left(3) + '-' + QString::number(0x5a0000 + ++m_keys, 16) + '-' +
                        QString::number(0x1000 + below(0xf000), 16);
    return {maker, &commandType(action, entity), targetId, body, key};
}

Json Simulation::send(const Message& message) {
    constexpr qint64 CommandsACommit = 10'000;
    if (++m_sent % CommandsACommit == 0)
        commit();
    const Answer answer = process(
        m_scope,
        Command::make(*message.type, message.targetId, message.body, m_users[message.maker], message.key).value());
    return answer.failed() ? Json{} : Json::parseOrMissing(answer.body);
}

bool Simulation::decide(qint64 commandId, Decision decision, const QString& checker) {
    return !engine::decide(m_scope, commandId, decision, m_users[checker]).failed() && decision == Decision::Approve;
}

void Simulation::commit() {
    if (m_transaction)
        m_transaction->commit();
    m_transaction.emplace(m_scope.database());
    m_scope.begin();
}

void Simulation::later(Duration soonest, Duration latest, std::function<void()> deed) {
    m_diary.emplace(m_now + soonest + Duration(below((latest - soonest).count())), std::move(deed));
}

bool Simulation::doNextDue() {
    if (m_diary.empty() || m_diary.begin()->first > m_now)
        return false;
    m_diary.extract(m_diary.begin()).mapped()();
    return true;
}

} // namespace redrive::engine::sample
