#pragma once

#include "core/engine/commands/Approvals.h"

#include <map>
#include <random>

namespace redrive::engine::sample {

/// A request as its sender keeps it, to send again.
struct Message {
    QString maker;
    const CommandType* type = nullptr;
    qint64 targetId = 0;
    QByteArray body;
    QString key;
};

/// The engine's command processing on a clock that the caller moves, with seeded chance and a diary of things to do.
class Simulation {
public:
    Simulation(sql::Database& database, Instant start);

    [[nodiscard]] Instant now() const { return m_now; }
    /// The clock never goes back.
    void advanceTo(Instant time) { m_now = std::max(m_now, time); }
    [[nodiscard]] QDate businessDate() { return m_scope.businessDate(); }
    [[nodiscard]] qint64 sent() const { return m_sent; }

    void addUser(const QString& name, Role role);
    /// Under a new key.
    [[nodiscard]] Message message(const QString& maker, QStringView action, QStringView entity, qint64 targetId,
                                  const QByteArray& body);
    /// The answer's body, or Missing if the command failed.
    Json send(const Message& message);
    /// Whether the command took effect.
    bool decide(qint64 commandId, Decision decision, const QString& checker);
    void commit();

    /// Notes a deed, which sends at most one command, for a random time between the two delays.
    void later(Duration soonest, Duration latest, std::function<void()> deed);
    /// False if nothing is due.
    bool doNextDue();

    /// From 0 to `count` - 1.
    [[nodiscard]] qint64 below(qint64 count) { return qint64(m_random() % quint64(count)); }
    [[nodiscard]] bool chance(double share) { return double(below(1'000'000)) < share * 1e6; }
    template <class List> [[nodiscard]] auto& anyOf(List& list) { return list[below(qint64(list.size()))]; }

private:
    Instant m_now;
    WriteScope m_scope;
    std::optional<sql::Transaction> m_transaction;
    QHash<QString, User> m_users;
    std::multimap<Instant, std::function<void()>> m_diary;
    std::mt19937_64 m_random{2985};
    qint64 m_sent = 0;
    qint64 m_keys = 0;
};

} // namespace redrive::engine::sample
