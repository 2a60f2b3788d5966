#include "tests/flows/FlowRig.h"

#include "core/engine/Engine.h"

#include <QDeadlineTimer>

#include <thread>

namespace redrive::test {

using namespace std::chrono_literals;

namespace {

QByteArray configurationOf(QByteArray settings, const Target& target) {
    return "[[flow]]\nname = 'f'\n" + settings.replace("TARGET", target.url());
}

QMap<QString, QByteArray> filesOf(const QByteArray& settings, const QByteArray& policy, const Target& target,
                                  QMap<QString, QByteArray> files) {
    files["redrive.toml"] =
        configurationOf(policy.isEmpty() ? settings : "policies = 'policies.xml'\n" + settings, target);
    files["policies.xml"] = policyFile(policy);
    return files;
}

Json pollUntil(const FlowRig& rig, qint64 id, const QString& phase, const std::function<void(const Json&)>& between) {
    for (const QDeadlineTimer deadline(60s);; std::this_thread::sleep_for(3ms)) {
        Json transaction = rig.read(id);
        if (transaction["phase"].text() == phase)
            return transaction;
        if (deadline.hasExpired())
            must<void>(
                fail(ErrorCode::Refused, "It never became " + phase + ": " + QString::fromUtf8(transaction.raw())));
        between(transaction);
    }
}

} // namespace

FlowRig::FlowRig(const QByteArray& settings, const QByteArray& policy, QMap<QString, QByteArray> files)
    : target(clock.clock()), engine({.postgres = onPostgres(),
                                     .clock = clock.clock(),
                                     .files = filesOf(settings, policy, target, std::move(files))}) {}

qint64 FlowRig::start(const QByteArray& payload, const QString& query) const {
    return engine.send("POST", "/recovery/flows/f/transactions" + query, payload, {}, "maker")
        .json()["id"]
        .integer()
        .value();
}

Json FlowRig::read(qint64 id) const {
    return engine.send("GET", "/recovery/transactions/" + QString::number(id)).json();
}

Json FlowRig::await(qint64 id, const QString& phase) const {
    return pollUntil(*this, id, phase, [](const Json&) {});
}

Json FlowRig::runUntil(qint64 id, const QString& phase) {
    return pollUntil(*this, id, phase, [this](const Json& transaction) {
        if (const std::optional<qint64> due = transaction["dueAt"].integer()) {
            clock.advance(instantOf(*due) - clock.clock()());
            engine.engine().monitor().wake();
        }
    });
}

Reply FlowRig::act(qint64 id, const QString& deed, const QByteArray& more, const QString& key) const {
    return engine.send("POST", QString("/recovery/transactions/%1?command=%2").arg(id).arg(deed),
                       R"({"reason":"a test","version":)" + read(id)["version"].bytes() + (more.isEmpty() ? "" : ",") +
                           more + '}',
                       key, "operator");
}

QString FlowRig::reply(const QByteArray& status) const {
    const Caller responder{.baseUrl = engine.baseUrl(),
                           .user = "maker",
                           .correlationId = target.received().first().headers["x-correlation-id"].toLatin1()};
    return responder.send("POST", "/recovery/replies", R"({"status":")" + status + "\"}").json()["reception"].text();
}

void FlowRig::reconfigure(const QByteArray& settings) {
    engine.stop();
    engine.writeFile("redrive.toml", configurationOf(settings, target));
    engine.start();
}

QString FlowRig::callTimes() const {
    const QList<Target::Received> calls = target.received();
    QStringList times;
    for (const Target::Received& call : calls)
        times << QString::number((call.at - calls.first().at) / 1s);
    return times.join(' ');
}

QByteArray step(const QByteArray& name, const QByteArray& more) {
    return "\n[[flow.step]]\nname = '" + name + "'\nurl = 'TARGET/" + name + "'\n" + more + '\n';
}

QByteArray policyOf(const QByteArray& actions) {
    return "<Conditions><faultName><condition><action ref='a'/></condition></faultName></Conditions><Actions>" +
           actions + "<Action id='human'><humanIntervention/></Action><Action id='end'><abort/></Action></Actions>";
}

QByteArray policyFile(const QByteArray& policy) {
    return "<faultPolicies xmlns:x='http://schemas.oracle.com/bpel/extension'><faultPolicy id='p'>" + policy +
           "</faultPolicy></faultPolicies>";
}

} // namespace redrive::test
