#include "core/domain/Text.h"
#include "core/engine/Engine.h"
#include "core/engine/commands/Processing.h"
#include "core/engine/flows/FlowReport.h"
#include "core/engine/flows/Intervention.h"
#include "core/engine/flows/Views.h"
#include "core/engine/store/Retired.h"
#include "core/server/Routes.h"

namespace redrive::server {

namespace {

using engine::Engine;
using engine::Respond;
using engine::flows::Phase;

constexpr double LongestWaitSeconds = 300;

Outcome<Duration> waitOf(const Request& request) {
    bool numeric = false;
    const double seconds = request.query.value("wait", "0").toDouble(&numeric);
    if (!numeric || !(seconds >= 0 && seconds <= LongestWaitSeconds))
        return engine::refuse(request.unsupported("wait", Text::tr("seconds from 0 to %1").arg(LongestWaitSeconds)));
    return Duration(qint64(seconds * 1000));
}

/// The status of the answer says how far the transaction has got.
Answer progressOf(sql::Database& database, const engine::Configuration& configuration, qint64 id) {
    const auto transaction = engine::flows::findTransaction(database, id);
    if (!transaction)
        return Answer::of(engine::flows::unknownTransaction(id));
    const Phase phase = transaction->phase;
    return {.status = phase == Phase::Completed ? 200
                      : isSettled(phase)        ? 422
                                                : 202,
            .body = describeFully(database, configuration, *transaction).text(),
            .location = BasePath + QByteArray("/recovery/transactions/") + QByteArray::number(id)};
}

void readProgress(Engine& engine, qint64 id, Respond respond) {
    engine.readers().read(
        [&engine, id](sql::Database& database) { return progressOf(database, engine.configuration(), id); },
        std::move(respond));
}

/// Answers when the transaction settles, or when the wait is over.
void awaitProgress(Engine& engine, qint64 id, Duration wait, Respond respond) {
    if (wait == Duration{})
        return readProgress(engine, id, std::move(respond));
    engine.monitor().watchers()->add(
        id, std::chrono::steady_clock::now() + wait,
        [&engine, id, respond = std::move(respond)] { readProgress(engine, id, respond); });
    // It may have settled before it was watched.
    readProgress(engine, id, [watchers = engine.monitor().watchers(), id](const Answer& answer) {
        if (answer.status != 202)
            watchers->tell({id});
    });
}

Outcome<engine::flows::Input> inputOf(const engine::flows::Flow& flow, const Request& request) {
    const QString skipUntil = request.query.value("skipUntil");
    if (!skipUntil.isEmpty() && !flow.stepIn({}, skipUntil))
        return engine::refuse(request.unsupported("skipUntil", flow.stepNames({}).join(", ")));
    return engine::checkKey(request.key)
        .and_then([&] { return engine::parseBody(request.body, Json::Kind::Object); })
        .transform([&](const Json&) {
            return engine::flows::Input{
                request.body, {}, request.user.name, request.key.value_or(QString{}), skipUntil};
        });
}

/// The body of the answer is the transaction's id.
Answer startOnce(Engine& engine, engine::WriteScope& scope, const engine::flows::Flow& flow,
                 const engine::flows::Input& input) {
    sql::Database& database = scope.database();
    const auto earlier =
        input.requestKey.isEmpty() ? std::nullopt : transactionUnderKey(database, flow, input.requestKey);
    if (!earlier)
        return {200, QByteArray::number(engine.monitor().start(scope, flow, {&input, 1}))};
    if (!engine::isSameBody(engine::flows::firstPayloadOf(database, *earlier), input.payload))
        return Answer::of(engine::keyReused(input.requestKey));
    return {200, QByteArray::number(*earlier)};
}

void startTransaction(Engine& engine, const Request& request, const Respond& respond) {
    const engine::flows::Flow* flow = engine.configuration().flow(request.name);
    if (!flow)
        return respond(Answer::of(ApiError::notFound(
            {"error.msg.flow.unknown", Text::tr("There is no flow \"%1\".").arg(request.name), "flow"})));
    const Outcome<Duration> wait = waitOf(request);
    const auto input = wait.and_then([&](Duration) { return inputOf(*flow, request); });
    if (!input)
        return respond(Answer::of(input.error()));
    engine.writer().write(
        [&engine, flow, input = *input](engine::WriteScope& scope) { return startOnce(engine, scope, *flow, input); },
        [&engine, wait = *wait, respond](const Answer& started) {
            if (started.failed())
                return respond(started);
            awaitProgress(engine, started.body.toLongLong(), wait, respond);
        });
}

void readTransaction(Engine& engine, const Request& request, const Respond& respond) {
    const Outcome<Duration> wait = waitOf(request);
    if (!wait)
        return respond(Answer::of(wait.error()));
    awaitProgress(engine, request.id, *wait, [respond](const Answer& answer) {
        respond(answer.location.isEmpty() ? answer : Answer{200, answer.body});
    });
}

void listFlows(Engine& engine, const Request&, const Respond& respond) {
    JsonArray flows;
    for (const engine::flows::Flow& flow : engine.configuration().flows)
        flows.add(describe(flow, engine.configuration()));
    respond({200, flows.text()});
}

} // namespace

void addTransactionRoutes(Routes& routes) {
    routes.add({"GET", "/recovery/flows", Handle(listFlows)});
    routes.add({"POST", "/recovery/flows/{name}/transactions", Handle(startTransaction), engine::Role::Maker});
    routes.add({"GET", "/recovery/transactions/{id}", Handle(readTransaction)});
    routes.feed("/recovery/transactions/changes", [](sql::Database& database, const Request& request) {
        return request.flag("brief") ? engine::flows::briefTransactionFeed(database) : engine::flows::transactionFeed();
    });
}

} // namespace redrive::server
