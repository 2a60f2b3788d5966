#include "core/desk/transactions/Trail.h"

#include "core/client/Api.h"
#include "core/desk/Desk.h"
#include "core/desk/index/Index.h"
#include "core/desk/transactions/TransactionCases.h"
#include "core/domain/Text.h"

namespace redrive::desk {

namespace {

Moment momentOf(const Json& event, qint64 number) {
    const QString kind = event["kind"].text();
    const QString note = event["note"].text();
    const QString title = event["title"].text();
    Moment moment{.at = instantOf(event["at"].integer().value_or(0)), .details = note, .user = event["user"].text()};
    if (kind != "call") {
        moment.kind = Moment::Kind::ServerChange;
        moment.tone = kind == "action" ? Tone::Neutral : Tone::Info;
        moment.title = title.left(1).toUpper() + title.mid(1);
        if (kind == "reply" && note.isEmpty())
            moment.details = event["body"].text().left(300);
        return moment;
    }
    const QString answer = event["body"].text();
    moment.statusCode = int(event["statusCode"].integer().value_or(0));
    const bool succeeded = moment.statusCode / 100 == 2;
    const bool held = succeeded && Json::parseOrMissing(answer.toUtf8())["rollbackTransaction"].boolean() == true;
    moment.tone = held ? Tone::Info : succeeded ? Tone::Good : Tone::Bad;
    moment.status = held ? "awaiting-approval" : succeeded ? "processed" : "error";
    moment.title = event["step"].text() + ": " + title;
    // Spaces let a line of JSON wrap.
    moment.details = note.isEmpty() ? answer.left(300).replace(",\"", ", \"") : note;
    moment.answer = answer;
    moment.attempt = number;
    moment.key = event["key"].text();
    return moment;
}

Relative relativeOf(const Json& item, const QString& role) {
    const QString status = item["status"].text();
    return {role, item["id"].text(), item["step"].text(), item["phase"].text(),
            status == "ERROR"       ? Tone::Bad
            : status == "COMPLETED" ? Tone::Good
                                    : Tone::Info};
}

void addRelatives(Detail& detail, const Json& trail, const Json& parent) {
    if (parent.isObject())
        detail.relatives.push_back(relativeOf(parent, Text::tr("Parent")));
    for (const Json& sibling : parent["children"].children()) {
        if (sibling["id"].utf8() != trail["id"].utf8())
            detail.relatives.push_back(relativeOf(sibling, Text::tr("Sibling")));
    }
    for (const Json& child : trail["children"].children())
        detail.relatives.push_back(relativeOf(child, Text::tr("Child")));
}

QStringList factsOf(const Case& subject, const Json& trail, Instant now) {
    QStringList facts;
    if (subject.standing == Standing::AwaitingChecker)
        facts << Text::tr("The engine keeps asking the target. If the checker has rejected the command, abort this.");
    else if (subject.dueAt && *subject.dueAt - now < std::chrono::seconds(1))
        facts << (subject.offers != 0 ? Text::tr("The next automatic retry is due now.")
                                      : Text::tr("Its wait ends now."));
    else if (subject.dueAt)
        facts << (subject.offers != 0 ? Text::tr("The next automatic retry is due in %1.")
                                      : Text::tr("It waits for up to %1 more."))
                     .arg(durationText(*subject.dueAt - now));
    if (const qint64 behind = trail["waitingBehind"].integer().value_or(0); behind > 0)
        facts << Text::tr("Waiting behind it, with the order key %1: %2.")
                     .arg(trail["orderKey"].text(),
                          countText(behind, Text::tr("transaction"), Text::tr("transactions")));
    if (trail["source"].hasValue())
        facts << Text::tr("It came from %1.").arg(trail["source"].text());
    return facts;
}

} // namespace

Result<> fetchTrail(Desk& desk, CaseRef ref) {
    const auto fetch = [&](const QString& id) { return desk.api().get("/recovery/transactions/" + id); };
    const Result<Json> trail = desk.read([&](Index& index) { return index.cases()[ref].id; }).and_then(fetch);
    const Result<Json> parent = trail.and_then([&](const Json& own) {
        const std::optional<qint64> id = own["parent"].integer();
        return id ? fetch(QString::number(*id)) : Json{};
    });
    if (!parent)
        return fail(parent.error());
    return desk.write([&](Index& index) {
        index.database().run("INSERT OR REPLACE INTO transaction_trails VALUES (?, ?, ?)", ref,
                             trail->raw().toByteArray(), parent->raw().toByteArray());
    });
}

void describeTrail(Index& index, const Case& subject, Detail& detail) {
    Json trail;
    Json parent;
    if (sql::Rows row =
            index.database().select("SELECT trail, parent FROM transaction_trails WHERE case_ref = ?", subject.ref);
        row.next()) {
        trail = Json::parseOrMissing(row.bytes());
        parent = Json::parseOrMissing(row.bytes());
    }
    const Json item = storedTransaction(index, subject);
    if (const auto diagnosis = diagnosisNamed(item["diagnosis"].text()); diagnosis && subject.offers != 0)
        detail.finding = {*diagnosis, item["evidence"].text()};
    detail.facts = factsOf(subject, trail, index.now());
    if (!trail.isObject()) {
        detail.timeline.push_back({.at = subject.lastAt,
                                   .tone = Tone::Bad,
                                   .title = subject.causeTitle,
                                   .details = item["fault"]["message"].text(),
                                   .status = "error"});
        return;
    }
    for (qint64 calls = 0; const Json& event : trail["history"].children())
        detail.timeline.push_back(momentOf(event, event["kind"].utf8() == "call" ? ++calls : 0));
    for (const Json& step : trail["steps"].children())
        detail.steps.push_back(
            {step["name"].text(), step["summary"].text(), step["state"].text(), !step["scope"].utf8().isEmpty()});
    addRelatives(detail, trail, parent);
}

} // namespace redrive::desk
