#include "core/desk/transactions/TransactionRules.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/index/Index.h"
#include "core/desk/runs/Dispatcher.h"
#include "core/desk/transactions/Reruns.h"
#include "core/desk/transactions/Trail.h"
#include "core/desk/transactions/TransactionCases.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QRandomGenerator>

namespace redrive::desk {

namespace {

/// Whether a run should stop waiting for the engine's own retries, which may go on for days.
bool isLongInRetrying(const Case& subject, const StoredItem& item, Instant now) {
    constexpr qint64 MostVersions = 60;
    return subject.dueAt && subject.offers != 0 &&
           (*subject.dueAt - now > std::chrono::seconds(20) || subject.lastAttempt - item.basis > MostVersions);
}

Reason judgeRetry(const Judge& judge, const Case& subject) {
    const Decisions& decided = judge.terms.decisions;
    if (subject.needsEdit && !decided.repeatEffects)
        return Reason::EditNotApplied;
    if (*subject.cause == u"flow.child.aborted")
        return Reason::PartAborted;
    if (subject.keyUse == KeyUse::HoldsFailure)
        return decided.newKey ? Reason::StepUnderDecidedKey : Reason::StoredFailure;
    if ((subject.offers & offerOf(Action::Match)) != 0 && !decided.evenIfUnknown)
        return Reason::MayBeAnswered;
    if (subject.keyUse == KeyUse::Unguarded)
        return decided.evenIfUnknown ? Reason::SentTwice : Reason::MayRunTwice;
    if (*subject.cause == u"flow.step.missing")
        return Reason::StepGone;
    if (*subject.cause == u"flow.sibling.failed")
        return Reason::WaitsForPart;
    if (subject.unanswered)
        return Reason::SameIdAgain;
    if (subject.keyUse == KeyUse::Refused)
        return Reason::StepUnderNewKey;
    return subject.running ? Reason::RetryEarly : Reason::StepUnderSameKey;
}

Result<> keepThoseAwaited(Desk& desk, Plan& plan) {
    return desk.read([&](Index& index) {
        for (PlanItem& item : plan.items) {
            const Json stored =
                item.reason == Reason::CanDismiss ? storedTransaction(index, index.cases()[item.ref]) : Json{};
            if (stored["orderKey"].hasValue() || stored["parent"].hasValue())
                item.reason = Reason::OthersWait;
        }
    });
}

} // namespace

const QueueWords& TransactionRules::words() const {
    static const QueueWords words{"transactions", Text::tr("Transactions"), Text::tr("transaction"),
                                  Text::tr("transactions")};
    return words;
}

const std::vector<Action>& TransactionRules::actions() const {
    static const std::vector actions{Action::Retry, Action::Continue, Action::Replay,  Action::Rethrow,
                                     Action::Abort, Action::Match,    Action::Dismiss, Action::Restore};
    return actions;
}

Result<> TransactionRules::sync(Desk& desk, const client::Server& server) const {
    return server.account.kind == client::ServerKind::Engine ? syncTransactions(desk) : Result<>{};
}

Reason TransactionRules::judge(const Judge& judge, const Case& subject, Action action) const {
    if (!judge.rightsFor(subject.permission).mayMake)
        return Reason::NoPermission;
    if (subject.flowChanged && action != Action::Abort && !judge.terms.decisions.evenIfUnknown)
        return Reason::FlowChanged;
    if (action == Action::Match)
        return subject.offers & offerOf(action) ? Reason::CanMatch : Reason::NothingToMatch;
    if ((subject.offers & offerOf(action)) == 0)
        return subject.running ? Reason::UnderWay : Reason::NotInThisState;
    if (action == Action::Abort && subject.standing == Standing::AwaitingChecker)
        return Reason::CanAbortHeld;
    if (action == Action::Continue || action == Action::Rethrow || action == Action::Abort)
        return action == Action::Continue ? Reason::CanContinue
               : action == Action::Abort  ? Reason::CanAbort
                                          : Reason::CanRethrow;
    return judgeRetry(judge, subject);
}

Result<> TransactionRules::completePlan(Desk& desk, Plan& plan) const {
    const bool dismisses = !plan.items.empty() && plan.items.front().action == Action::Dismiss;
    return dismisses ? keepThoseAwaited(desk, plan) : describeReruns(desk, plan);
}

std::optional<Case> TransactionRules::withPayload(Index&, const Case& subject, const QByteArray& payload) const {
    Case edited = subject;
    edited.needsEdit = false;
    describeTransactionPayload(edited, Json::parseOrMissing(payload));
    return edited;
}

client::Request TransactionRules::request(Index&, const Case&, const StoredItem&) const {
    // The version keeps two desks from both winning. The key only tells this desk whether it was the one that did.
    return {.key = "rd-" + QString::number(QRandomGenerator::global()->generate64(), 16)};
}

client::Request TransactionRules::bulkRequest(const Run& run, const std::vector<Outgoing>& batch) const {
    JsonArray items;
    for (const Outgoing& each : batch) {
        JsonObject item;
        item.add("id", each.caseId).add("version", each.item.basis).add("key", each.request.key);
        items.add(each.request.body.isEmpty() ? item : item.add("payload", each.request.body));
    }
    JsonObject body;
    body.add("action", nameOf(batch.front().item.action)).add("reason", run.options.reason.left(2000));
    body.addPresent("from", run.from).add("newKey", run.decisions.newKey);
    body.add("repeatEffects", run.decisions.repeatEffects)
        .add("evenIfUnknown", run.decisions.evenIfUnknown)
        .add("items", items);
    return {"POST", "/recovery/transactions/actions", body.text()};
}

std::optional<Conclusion> TransactionRules::lookUp(Index& index, const Case& subject, const StoredItem& item) const {
    if (subject.lastAttempt == item.basis)
        return std::nullopt;
    if (subject.key != actionKeyPrint(item.key.toLatin1()))
        return Conclusion{Outcome::Failed, Text::tr("Someone else acted on it, or it moved on by itself.")};
    if (subject.standing == Standing::Done || item.action == Action::Abort || item.action == Action::Rethrow)
        return Conclusion{Outcome::Succeeded};
    if (subject.standing == Standing::AwaitingChecker)
        return Conclusion{Outcome::AwaitingApproval};
    if (!subject.running)
        return Conclusion{Outcome::Failed,
                          Text::tr("It failed again at %1: %2.").arg(subject.command, subject.causeTitle)};
    if (isLongInRetrying(subject, item, index.now()))
        return Conclusion{Outcome::Failed,
                          Text::tr("It failed again: %1. The engine goes on retrying it.").arg(subject.causeTitle)};
    return std::nullopt;
}

QByteArray TransactionRules::payload(Index& index, const Case& subject) const {
    return storedTransaction(index, subject)["payload"].bytes();
}

Result<> TransactionRules::fetchDetail(Desk& desk, CaseRef ref) const {
    return fetchTrail(desk, ref);
}

QStringList TransactionRules::describe(Index& index, const Case& subject, Detail& detail) const {
    describeTrail(index, subject, detail);
    return {};
}

} // namespace redrive::desk
