#include "tests/replies/Responder.h"

#include "core/domain/JsonWriter.h"

namespace redrive::test {

Responder::Responder()
    : m_server(must(server::HttpServer::listen(
          {}, {}, [this](const server::HttpRequest& request, const engine::Respond& respond) {
              const std::lock_guard lock(m_mutex);
              if (request.target.startsWith("/jobs")) {
                  m_questions << request.method + ' ' + request.target;
                  return respond(m_jobLog);
              }
              m_requests << request;
              if (m_holding)
                  m_held.push_back(respond);
              else
                  respond({202, "{}"});
          }))) {}

QByteArray Responder::url() const {
    return "http://127.0.0.1:" + QByteArray::number(m_server->endpoint().port);
}

QByteArray Responder::flow(const QByteArray& reply) const {
    return "[[flow]]\nname = 'pay'\n[[flow.step]]\nname = 'confirm'\nurl = '" + url() + "/confirmations'\nreply = { " +
           reply + " }\n";
}

QByteArray Responder::jobLogSetting() const {
    return "status = { url = '" + url() + "/jobs/{$correlationId}' }";
}

void Responder::setJobLog(engine::Answer answer) {
    const std::lock_guard lock(m_mutex);
    m_jobLog = std::move(answer);
}

void Responder::hold() {
    const std::lock_guard lock(m_mutex);
    m_holding = true;
}

void Responder::release() {
    const std::lock_guard lock(m_mutex);
    m_holding = false;
    for (const engine::Respond& respond : std::exchange(m_held, {}))
        respond({202, "{}"});
}

qsizetype Responder::count() const {
    const std::lock_guard lock(m_mutex);
    return m_requests.size();
}

server::HttpRequest Responder::request(qsizetype index) const {
    if (!QTest::qWaitFor([&] { return count() > index; }, PatienceMs))
        must<void>(fail(ErrorCode::NotFound, "The request never came."));
    const std::lock_guard lock(m_mutex);
    return m_requests[index];
}

QByteArrayList Responder::questions() const {
    const std::lock_guard lock(m_mutex);
    return m_questions;
}

ReplyBench::ReplyBench(const QByteArray& configuration, bool postgres, const QMap<QString, QByteArray>& files)
    : engine([&] {
          TestEngineOptions options{.postgres = postgres, .clock = clock.clock(), .files = files};
          options.files.insert("redrive.toml", configuration);
          return options;
      }()) {}

QString ReplyBench::start(const QByteArray& payload) const {
    const Reply started = engine.send("POST", "/recovery/flows/pay/transactions", payload);
    return "/recovery/transactions/" + started.json()["id"].text();
}

Json ReplyBench::reach(const QString& path, const QString& state) const {
    Json seen;
    const auto isThere = [&] {
        seen = engine.call("GET", path);
        return seen["phase"].text() == state || seen["diagnosis"].text() == state || seen["step"].text() == state;
    };
    if (!QTest::qWaitFor(isThere, PatienceMs))
        must<void>(fail(ErrorCode::NotFound, QString("Never %1: %2").arg(state, QString::fromUtf8(seen.raw()))));
    return seen;
}

Json ReplyBench::expire(const QString& path, const QString& diagnosis) {
    reach(path, "waiting");
    clock.advance(std::chrono::seconds(60));
    const Json seen = reach(path, "parked");
    if (seen["diagnosis"].text() != diagnosis)
        must<void>(fail(ErrorCode::NotFound, QString("Not %1: %2").arg(diagnosis, QString::fromUtf8(seen.raw()))));
    return seen;
}

QString ReplyBench::reply(const QByteArray& correlationId, const QByteArray& body) const {
    const Reply answer = Caller{.baseUrl = engine.baseUrl(), .user = "maker", .correlationId = correlationId}.send(
        "POST", "/recovery/replies", body);
    return answer.status == 202 ? answer.json()["reception"].text() : answer.code();
}

Reply ReplyBench::act(const QString& path, const QString& action, std::optional<qint64> reply) const {
    JsonObject body;
    body.add("version", engine.call("GET", path)["version"].integer())
        .add("reason", "a test")
        .addPresent("reply", reply);
    return engine.send("POST", path + "?command=" + action, body.text(), {}, "operator");
}

std::vector<Json> ReplyBench::unmatched() const {
    return engine.call("GET", "/recovery/replies/unmatched")["pageItems"].children();
}

Json ReplyBench::health(const QString& subject) const {
    for (const Json& check : engine.call("GET", "/recovery/health?fresh=true")["checks"].children()) {
        if (check["subject"].text() == subject)
            return check;
    }
    return {};
}

} // namespace redrive::test
