#pragma once

#include "tests/support/engine/BothStores.h"

#include <mutex>

namespace redrive::test {

inline const QByteArray Completed = R"({"status":"COMPLETED"})";
inline const QByteArray Payment = R"({"reference":"PAY-1001","amount":10.50})";
/// Generous, for a loaded machine. Only a failing test waits this long.
inline constexpr int PatienceMs = 60'000;

/// A service on loopback that accepts requests and never replies by itself. Below /jobs it is a job log.
class Responder {
public:
    Responder();

    [[nodiscard]] QByteArray url() const;
    /// The first flow of a configuration: "pay", whose step "confirm" calls this responder.
    [[nodiscard]] QByteArray flow(const QByteArray& reply = "timeout = 60") const;
    [[nodiscard]] QByteArray jobLogSetting() const;

    void setJobLog(engine::Answer answer);
    /// The requests that come from now on get no answer until `release`.
    void hold();
    void release();

    [[nodiscard]] qsizetype count() const;
    /// Waits for it.
    [[nodiscard]] server::HttpRequest request(qsizetype index = 0) const;
    [[nodiscard]] QByteArrayList questions() const;

private:
    mutable std::mutex m_mutex;
    engine::Answer m_jobLog{404};
    bool m_holding = false;
    std::vector<engine::Respond> m_held;
    QList<server::HttpRequest> m_requests;
    QByteArrayList m_questions;
    std::unique_ptr<server::HttpServer> m_server;
};

/// An engine on the current row's database, with a clock that the test moves.
class ReplyBench {
public:
    explicit ReplyBench(const QByteArray& configuration, bool postgres = onPostgres(),
                        const QMap<QString, QByteArray>& files = {});

    /// Returns the path of the new transaction of the flow "pay".
    QString start(const QByteArray& payload = Payment) const;
    /// Waits until the transaction is in that phase, or has that diagnosis or step, and fails the test if it never is.
    Json reach(const QString& path, const QString& state) const;
    /// Lets the reply's time run out, and waits for the diagnosis.
    Json expire(const QString& path, const QString& diagnosis);
    /// Returns the reply's reception.
    QString reply(const QByteArray& correlationId, const QByteArray& body = Completed) const;
    Reply act(const QString& path, const QString& action, std::optional<qint64> reply = {}) const;
    [[nodiscard]] std::vector<Json> unmatched() const;
    /// The health check of that subject, made now.
    [[nodiscard]] Json health(const QString& subject) const;

    TestClock clock;
    TestEngine engine;
};

} // namespace redrive::test
