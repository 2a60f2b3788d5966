#include "core/desk/rejections/RejectionRules.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/index/Index.h"
#include "core/desk/rejections/RejectionCases.h"
#include "core/desk/replies/StrayCases.h"
#include "core/desk/runs/Dispatcher.h"
#include "core/domain/Text.h"

namespace redrive::desk {
namespace {

bool isOfWholeFile(const Case& subject) {
    return subject.cause->startsWith(u"file.");
}

Moment handlerMoment(const Json& handler, Instant at) {
    Moment moment{Moment::Kind::ServerChange, at, Tone::Info, Text::tr("Waiting for its handler")};
    if (handler["done"].boolean() == true) {
        moment.title = Text::tr("Handed to its handler");
        moment.details = handler["target"].text();
    } else if (handler["trouble"].hasValue()) {
        moment.tone = Tone::Warning;
        moment.title = Text::tr("Its handler failed %1, and is tried again")
                           .arg(countText(handler["tries"].integer().value_or(0), Text::tr("time"), Text::tr("times")));
        moment.details = handler["target"].text() + ": " + handler["trouble"].text();
    }
    return moment;
}

Moment resubmissionMoment(const Json& item, RejectedRecord record, Instant at) {
    QStringList changes;
    if (item["corrected"].isObject())
        record.setCells(record.form.cellsOf(item["corrected"]));
    for (const FieldChange& change : record.changesSince(record.original))
        changes << QString("%1: %2 → %3").arg(change.field, change.before.left(100), change.after.left(100));
    const bool underWay = item["state"].utf8() == "rereading";
    return {.at = at,
            .tone = underWay ? Tone::Info : Tone::Good,
            .title = item["transactionId"].hasValue()
                         ? Text::tr("Resubmitted as transaction %1").arg(item["transactionId"].text())
                     : underWay ? Text::tr("The file is being read again")
                                : Text::tr("The file was read again, and its records entered"),
            .details = changes.join('\n'),
            .user = item["resubmitted"]["by"].text(),
            .attempt = item["rounds"].integer().value_or(1) + 1,
            .status = underWay ? "under-processing" : "processed",
            .key = item["key"].text()};
}

} // namespace

const QueueWords& RejectionRules::words() const {
    static const QueueWords words{"rejections", Text::tr("Rejected messages"), Text::tr("message"),
                                  Text::tr("messages"), Text::tr("Resubmit")};
    return words;
}

const std::vector<Action>& RejectionRules::actions() const {
    static const std::vector actions{Action::Retry, Action::Dismiss, Action::Restore};
    return actions;
}

Result<> RejectionRules::sync(Desk& desk, const client::Server& server) const {
    return server.account.kind == client::ServerKind::Engine
               ? syncRejections(desk).and_then([&] { return syncStrayReplies(desk); })
               : Result<>();
}

Reason RejectionRules::judge(const Judge& judge, const Case& subject, Action) const {
    const Decisions& decisions = judge.terms.decisions;
    if (isStrayReply(subject))
        return Reason::OnlyByMatch;
    if (!judge.rightsFor(subject.permission).mayMake)
        return Reason::NoPermission;
    if (*subject.cause == records::cause::Duplicate)
        return decisions.evenIfAlike ? Reason::ResubmitAnyway : Reason::DeliveredTwice;
    if (subject.returned && !decisions.newKey && !decisions.evenIfAlike)
        return Reason::Returned;
    if (subject.needsEdit)
        return isOfWholeFile(subject) ? Reason::FileUnfit : Reason::NeedsRepair;
    if (subject.returned)
        return Reason::ResubmitAnyway;
    return isOfWholeFile(subject) ? Reason::CanReread : Reason::CanResubmit;
}

Result<> RejectionRules::completePlan(Desk& desk, Plan& plan) const {
    return desk.read([&](Index& index) -> Result<> {
        for (const PlanItem& item : plan.items) {
            if (plan.edits.empty() || item.reason == Reason::OnlyByMatch ||
                index.cases()[item.ref].standing != Standing::Open)
                continue;
            RejectedRecord record = rejectedRecord(index, item.ref);
            const Result<> edited = applyEdits(record.json(), plan.edits).and_then([&](const EditedPayload& payload) {
                return record.overlay(Json::parseOrMissing(payload.payload));
            });
            if (!edited)
                return fail(ErrorCode::InvalidInput, Text::tr("Case %1: %2").arg(item.caseId, edited.error().message));
            if (item.reason == Reason::NeedsRepair && plan.remarks.isEmpty()) {
                const records::Problem& problem = record.translation.problems.front();
                plan.remarks
                    << Text::tr("Case %1 is still not valid. %2: %3").arg(item.caseId, problem.column, problem.message);
            }
        }
        return {};
    });
}

std::optional<Case> RejectionRules::withPayload(Index& index, const Case& subject, const QByteArray& payload) const {
    RejectedRecord record = rejectedRecord(index, subject.ref);
    Case edited = subject;
    edited.needsEdit = true;
    if (record.overlay(Json::parseOrMissing(payload)))
        followRecord(edited, record);
    edited.request = subject.request;
    return edited;
}

client::Request RejectionRules::request(Index& index, const Case& subject, const StoredItem& item) const {
    const QByteArray body = item.payload.isEmpty() ? rejectedRecord(index, subject.ref).json(true) : item.payload;
    return {.body = body,
            .key =
                QString("rd-rj-%1-%2-%3").arg(subject.id).arg(subject.failures).arg(quint64(stableHash(body)), 0, 16)};
}

client::Request RejectionRules::bulkRequest(const Run&, const std::vector<Outgoing>& batch) const {
    JsonArray items;
    for (const Outgoing& each : batch) {
        JsonObject item;
        item.add("id", each.caseId).add("key", each.request.key).add("cells", RawJson{each.request.body});
        // A decision covers what the preview showed: the engine refuses a row that was returned since.
        const bool decided = each.item.reason == Reason::ResubmitAnyway;
        items.add(item.add("evenIfReturned", decided).add("evenIfDuplicate", decided));
    }
    return {"POST", "/recovery/rejections/resubmissions", JsonObject().add("items", items).text()};
}

std::optional<Conclusion> RejectionRules::lookUp(Index& index, const Case& subject, const StoredItem& item) const {
    const Json stored = storedRejection(index, subject.ref);
    if (subject.standing == Standing::Done && stored["key"].text() == item.key)
        return Conclusion{Outcome::Succeeded};
    if (subject.standing == Standing::Done)
        return Conclusion{Outcome::Failed,
                          Text::tr("%1 resubmitted another version first.").arg(stored["resubmitted"]["by"].text())};
    if (subject.standing == Standing::Open && subject.lastAttempt != item.basis)
        return Conclusion{Outcome::Failed, Text::tr("It was rejected again: %1").arg(stored["reason"].text())};
    return std::nullopt;
}

QByteArray RejectionRules::payload(Index& index, const Case& subject) const {
    return isOfWholeFile(subject) || isStrayReply(subject) ? storedRejection(index, subject.ref)["preview"].bytes()
                                                           : rejectedRecord(index, subject.ref).json();
}

QStringList RejectionRules::describe(Index& index, const Case& subject, Detail& detail) const {
    if (isStrayReply(subject)) {
        describeStray(index, subject, detail);
        return {};
    }
    const Json item = storedRejection(index, subject.ref);
    const RejectedRecord record = rejectedRecord(index, subject.ref);
    const records::Problem& problem = record.problem;
    detail.requestLine = record.isWholeFile()  ? Text::tr("the start of the file")
                         : record.isRepaired() ? Text::tr("the cells as repaired")
                                               : Text::tr("the cells as read");
    const qsizetype size = item["size"].integer().value_or(0);
    if (record.isWholeFile() ? size > item["preview"].utf8().size()
                             : record.json().contains(QByteArrayView(records::CutMark)))
        detail.payloadBytes = size;
    detail.source = {item["file"].text(),         record.line, problem.column, problem.message, item["preview"].text(),
                     item["transactionId"].text()};
    detail.timeline.push_back(
        {.at = subject.firstAt,
         .tone = Tone::Bad,
         .title = subject.causeTitle,
         .details = problem.column.isEmpty() ? problem.message : problem.column + ": " + problem.message,
         .user = subject.maker,
         .attempt = subject.failures,
         .status = "error"});
    detail.timeline.push_back(handlerMoment(item["handler"], subject.firstAt));
    if (const std::optional<Instant> at = instantFromAnswer(item["returned"]["at"]))
        detail.timeline.push_back({Moment::Kind::ServerChange,
                                   *at,
                                   Tone::Info,
                                   Text::tr("Returned to the partner"),
                                   {},
                                   item["returned"]["by"].text()});
    if (const std::optional<Instant> at = instantFromAnswer(item["resubmitted"]["at"]))
        detail.timeline.push_back(resubmissionMoment(item, record, *at));

    QStringList offending;
    for (const records::Problem& each : record.translation.problems)
        offending << each.column;
    return offending;
}

} // namespace redrive::desk
