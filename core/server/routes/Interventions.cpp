#include "core/domain/Text.h"
#include "core/engine/Engine.h"
#include "core/engine/flows/Intervention.h"
#include "core/server/Routes.h"

#include <ranges>

namespace redrive::server {

namespace {

using engine::flows::Deed;
using engine::flows::Intervention;
using engine::flows::Passage;
using engine::flows::TransactionStore;

constexpr qsizetype MostInterventions = 10'000;
/// Enough to spare most round trips, and few enough to stay in the processor's cache.
constexpr int ReadTogether = 128;
constexpr qsizetype LongestReason = 2000;

std::unexpected<ApiError> badAction(const QString& parameter, const QString& message) {
    return engine::refuse(ApiError::validation({{"error.msg.transaction.action.invalid", message, parameter}}));
}

/// What a request says for all of its transactions.
Outcome<Intervention> termsOf(const Json& body, const QString& action, const Request& request) {
    const QStringList& names = engine::flows::deedNames();
    if (!names.contains(action))
        return badAction("action", Text::tr("The action is one of: %1.").arg(names.join(", ")));
    const Intervention terms{.deed = Deed(names.indexOf(action)),
                             .user = request.user.name,
                             .reason = body["reason"].text().replace(QChar::Null, ' ').trimmed(),
                             .key = request.key.value_or(QString{}),
                             .from = body["from"].text(),
                             .newKey = body["newKey"].boolean() == true,
                             .repeatEffects = body["repeatEffects"].boolean() == true,
                             .evenIfUnknown = body["evenIfUnknown"].boolean() == true};
    if (terms.reason.isEmpty() || terms.reason.size() > LongestReason)
        return badAction("reason", Text::tr("Give a reason of up to %1 characters.").arg(countText(LongestReason)));
    if (!terms.from.isEmpty() && terms.deed != Deed::Retry)
        return badAction("from", Text::tr("Only a retry starts from a chosen step."));
    return terms;
}

Outcome<Intervention> interventionOn(qint64 id, const Json& item, Intervention terms) {
    const std::optional<qint64> version = item["version"].integer();
    if (!version)
        return badAction("version", Text::tr("Give the version of the transaction that you looked at."));
    terms.id = id;
    terms.version = *version;
    terms.reply = item["reply"].integer();
    if (item["reply"].hasValue() && (terms.deed != Deed::Match || !terms.reply))
        return badAction("reply", Text::tr("Only a match takes a reply, which is the id of an unmatched one."));
    if (const Json key = item["key"]; key.hasValue())
        terms.key = key.text();
    // As text, like the payload that the engine shows, or as the object itself.
    if (const Json payload = item["payload"]; payload.hasValue()) {
        terms.payload = payload.isObject() ? payload.raw().toByteArray() : payload.bytes();
        if (terms.deed != Deed::Retry || !Json::parseOrMissing(terms.payload).isObject())
            return badAction("payload", Text::tr("Only a retry takes a payload, which must be a JSON object."));
    }
    return engine::checkKey(terms.key.isEmpty() ? std::nullopt : std::optional(terms.key)).transform([&] {
        return std::move(terms);
    });
}

JsonObject resultOf(qint64 id, const Outcome<qint64>& version) {
    JsonObject result;
    result.add("id", id);
    if (version)
        return result.add("statusCode", 202).add("version", *version);
    const ApiError& error = version.error();
    return result.add("statusCode", error.status)
        .add("code", error.specificCodes().value(0))
        .add("message", error.summary());
}

void actOnOne(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    const auto intervention = engine::parseBody(request.body, Json::Kind::Object).and_then([&](const Json& body) {
        return termsOf(body, request.query.value("command"), request).and_then([&](const Intervention& terms) {
            return interventionOn(request.id, body, terms);
        });
    });
    if (!intervention)
        return respond(Answer::of(intervention.error()));
    engine.monitor().act(
        [&engine, wanted = *intervention](engine::WriteScope& scope, TransactionStore& store, Passage& passage) {
            const Outcome<qint64> version = intervene(scope, store, passage, engine.configuration(), wanted);
            return version ? Answer{202, resultOf(wanted.id, version).text()} : Answer::of(version.error());
        },
        respond);
}

qint64 idIn(const Json& item) {
    return item["id"].integer().value_or(0);
}

/// Each item stands alone: one that is refused does not stop the others.
void actOnMany(engine::Engine& engine, const Request& request, const engine::Respond& respond) {
    const Outcome<Json> body = engine::parseBody(request.body, Json::Kind::Object);
    const auto terms =
        body.and_then([&](const Json& given) { return termsOf(given, given["action"].text(), request); });
    if (!terms)
        return respond(Answer::of(terms.error()));
    std::vector<Json> items = (*body)["items"].children();
    if (items.empty() || std::ssize(items) > MostInterventions)
        return respond(Answer::of(
            badAction("items", Text::tr("Give from 1 to %1 items.").arg(countText(MostInterventions))).error()));
    engine.monitor().act(
        [&engine, terms = *terms, items = std::move(items)](engine::WriteScope& scope, TransactionStore& store,
                                                            Passage& passage) {
            JsonArray results;
            for (const auto slice : items | std::views::chunk(ReadTogether)) {
                store.readAhead(slice | std::views::transform(idIn) | std::ranges::to<std::vector>());
                for (const Json& item : slice) {
                    const qint64 id = idIn(item);
                    results.add(resultOf(id, interventionOn(id, item, terms).and_then([&](const Intervention& wanted) {
                        return intervene(scope, store, passage, engine.configuration(), wanted);
                    })));
                }
            }
            return Answer{200, JsonObject().add("items", results).text()};
        },
        respond);
}

} // namespace

void addInterventionRoutes(Routes& routes) {
    for (const QString& deed : engine::flows::deedNames())
        routes.add({"POST", "/recovery/transactions/{id}?command=" + deed, Handle(actOnOne), engine::Role::Operator});
    routes.add({"POST", "/recovery/transactions/actions", Handle(actOnMany), engine::Role::Operator});
}

} // namespace redrive::server
