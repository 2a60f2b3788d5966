#include "core/desk/transactions/TransactionCases.h"

#include "core/client/feeds/Changes.h"
#include "core/desk/Edit.h"
#include "core/desk/FeedFollowing.h"
#include "core/desk/commands/Causes.h"
#include "core/desk/commands/Payload.h"
#include "core/desk/index/Index.h"
#include "core/domain/Diagnosis.h"
#include "core/domain/Text.h"

#include <ranges>

namespace redrive::desk {

namespace {

QString titleOfFault(const QString& code, const Json& message) {
    static const QHash<QString, QString> known{
        {"target.unreachable", Text::tr("The target cannot be reached")},
        {"target.timeout", Text::tr("The target did not answer in time")},
        {"target.connection.lost", Text::tr("The connection broke before the answer")},
        {"edit.not.applied", Text::tr("An earlier call succeeded before the change")},
        {"error.msg.command.rejected", Text::tr("A checker rejected its command")},
        {"reply.error", Text::tr("The responder reported an error")},
        {"reply.conflict", Text::tr("Conflict: someone else changed the record first")},
        {"kafka.not.sent", Text::tr("Kafka did not take the request")},
        {"flow.sibling.failed", Text::tr("Another part failed")},
        {"flow.child.aborted", Text::tr("A part ended without completing")},
        {"flow.changed", Text::tr("Its flow was changed under it")},
        {"flow.step.missing", Text::tr("Its step is no longer configured")}};
    if (const std::optional<Diagnosis> diagnosis = diagnosisNamed(code))
        return titleOf(*diagnosis);
    if (code.startsWith(u"http."))
        return Text::tr("The target answered %1").arg(code.sliced(5));
    const QString title = known.value(code, titleOfCode(code));
    return title.isEmpty() ? withoutIdsAndDates(message.text()) : title;
}

bool isAboutToCall(QByteArrayView phase) {
    return phase == "marked" || phase == "ready" || phase == "calling";
}

void describeStanding(Case& subject, const Json& item) {
    const Json phaseValue = item["phase"];
    const QByteArrayView phase = phaseValue.utf8();
    const bool ended = phase == "faulted" || phase == "aborted";
    subject.standing = phase == "completed" ? Standing::Done
                       : ended              ? Standing::Rejected
                       : phase == "held"    ? Standing::AwaitingChecker
                                            : Standing::Open;
    subject.running =
        subject.standing == Standing::Open && phase != "parked" && phase != "recovering" && phase != "halted";
    subject.closedAt = ended || subject.standing == Standing::Done ? std::optional(subject.lastAt) : std::nullopt;
    const std::optional<qint64> due = item["dueAt"].integer();
    subject.dueAt = due ? std::optional(instantOf(*due)) : std::nullopt;
    subject.unanswered = !subject.running && item["outcomeUnknown"].boolean() == true;
    subject.flowChanged = item["flowChanged"].boolean() == true;
    subject.offers = 0;
    for (const Json& name : item["actions"].children()) {
        for (const Action action :
             {Action::Retry, Action::Continue, Action::Replay, Action::Rethrow, Action::Abort, Action::Match})
            subject.offers |= QLatin1String(name.utf8()) == nameOf(action) ? offerOf(action) : 0;
    }
    const Json key = item["retryKey"];
    subject.keyUse = key.utf8() == "stored-failure" ? KeyUse::HoldsFailure
                     : key.utf8() == "unguarded"    ? KeyUse::Unguarded
                     : key.utf8() == "new"          ? KeyUse::Refused
                                                    : KeyUse::Free;
}

/// Returns whether it changed.
bool describeFault(Case& subject, const Json& item) {
    const Json fault = item["fault"];
    const bool held = subject.standing == Standing::AwaitingChecker;
    const QString code = held ? "held-for-checker" : fault["code"].text();
    if (code.isEmpty() || code == subject.cause)
        return false;
    subject.cause = code;
    subject.needsEdit = code == u"edit.not.applied";
    subject.causeTitle = held ? Text::tr("Held for a checker") : titleOfFault(code, fault["message"]);
    return true;
}

void describeProgress(Case& subject, const Json& item, bool known) {
    const int calls = int(item["calls"].integer().value_or(0));
    subject.lastAttempt = item["version"].integer().value_or(0);
    subject.request = Print(subject.lastAttempt);
    subject.lastAt = instantOf(item["changedAt"].integer().value_or(0));
    if (known && calls > subject.attempts)
        subject.retries << subject.lastAt;
    subject.attempts = calls;
    subject.failures = int(item["failures"].integer().value_or(0));
    subject.key = actionKeyPrint(item["actionKey"].utf8());
    subject.command = stepTitle(item["flow"].text(), item["step"].text());
    describeStanding(subject, item);
}

void applyTransaction(Index& index, const Json& item) {
    CaseBook& cases = index.cases();
    const QString id = item["id"].text();
    const Case* known = cases.find(Queue::Transactions, id);
    // A run shows its cases as retrying already, so only how they come out is worth a write.
    if (known && known->heldBy != RunId::None && isAboutToCall(item["phase"].utf8()))
        return;
    Case subject =
        known ? *known : cases.blank(Queue::Transactions, id, instantOf(item["startedAt"].integer().value_or(0)));
    subject.firstAttempt = id.toLongLong();
    describeProgress(subject, item, known != nullptr);
    const bool newCause = describeFault(subject, item);

    const Json text = item["payload"];
    const auto content = Print(stableHash(text.utf8()));
    const bool newPayload = std::exchange(subject.target, content) != content || !known;
    const Json payload = newPayload ? Json::parseOrMissing(text.bytes()) : Json{};
    if (newPayload) {
        subject.maker = item["maker"].text();
        subject.permission = "RECOVER_TRANSACTION";
        describeTransactionPayload(subject, payload);
    }
    const QString words =
        newPayload || newCause
            ? QStringList{id, subject.command, subject.cause, subject.causeTitle, subject.maker, valuesOf(payload)}
                  .join('\n')
            : QString();
    const bool waits = subject.offers != 0;
    const CaseRef ref = cases.save(std::move(subject));
    if (!words.isEmpty())
        index.texts().add(ref, words);
    if (known && newPayload)
        index.database().run(
            "INSERT OR IGNORE INTO unedited_transactions SELECT case_ref, ?, item FROM transactions WHERE case_ref = ?",
            cases[ref].lastAttempt, ref);
    if (waits || newPayload)
        index.database().run(QStringLiteral("INSERT OR REPLACE INTO transactions VALUES (?, ?)"), ref,
                             item.raw().toByteArray());
}

/// False, with nothing changed, if a brief item leaves out what this desk has not seen.
bool applyTransactions(Index& index, const std::vector<Json>& items) {
    CaseRefs briefRefs(items.size());
    for (auto [item, ref] : std::views::zip(items, briefRefs)) {
        if (item["brief"].boolean() != true)
            continue;
        const Json code = item["faultCode"];
        const Case* known = index.cases().find(Queue::Transactions, item["id"].text());
        if (!known || (!code.utf8().isEmpty() && code.text() != known->cause))
            return false;
        ref = known->ref;
    }
    for (auto [item, ref] : std::views::zip(items, briefRefs)) {
        if (ref == CaseRef::None)
            applyTransaction(index, item);
        else
            index.cases().change(ref, [&](Case& subject) { describeProgress(subject, item, true); });
    }
    return true;
}

} // namespace

Result<> syncTransactions(Desk& desk) {
    std::atomic<bool> briefWillDo = true;
    return followFeed(desk, "feed.transactions", [&](const QByteArray& cursor) {
        const QString query = briefWillDo && !cursor.isEmpty() ? "?brief=true" : "";
        return client::readChanges(desk.api(), "/recovery/transactions/changes" + query, cursor)
            .transform([&](client::Changes page) {
                auto store = [&briefWillDo, items = std::move(page.items)](Index& index) {
                    const bool applied = applyTransactions(index, items);
                    briefWillDo = briefWillDo && applied;
                    return applied;
                };
                return ReadPage{page.cursor, page.more, page.restarted, {}, std::move(store)};
            });
    });
}

Json storedTransaction(Index& index, const Case& subject) {
    sql::Rows row = index.database().select(
        "SELECT coalesce((SELECT item FROM unedited_transactions WHERE case_ref = t.case_ref AND edited_in > ? ORDER "
        "BY edited_in LIMIT 1), item) FROM transactions t WHERE case_ref = ?",
        subject.lastAttempt, subject.ref);
    return row.next() ? Json::parseOrMissing(row.bytes()) : Json{};
}

QString stepTitle(const QString& flow, const QString& step) {
    return flow + " › " + step;
}

Print actionKeyPrint(QByteArrayView key) {
    return key.isEmpty() ? Print::None : Print(stableHash(key));
}

void describeTransactionPayload(Case& subject, const Json& payload) {
    constexpr qsizetype Longest = 100;
    const auto firstOf = [&](const auto& names) {
        const auto found = std::ranges::find_if(names, [&](const char* name) { return payload[name].hasValue(); });
        return found == std::end(names) ? Json{} : payload[*found];
    };
    const Json amount = firstOf(AmountFields);
    const Result<Amount> sum = amount.hasValue() ? Amount::fromRequest(amount, payload["locale"].text()) : fail({});
    subject.amount = sum ? std::optional(*sum) : std::nullopt;
    subject.currency = firstOf(std::array{"currency", "currencyCode"}).text().left(3);
    subject.customer = firstOf(std::array{"customer", "name"}).text().left(Longest);
    const Json account = firstOf(std::array{"account", "accountId", "savingsId", "loanId"});
    subject.subject = !account.hasValue() ? firstOf(std::array{"reference", "externalId", "id"}).text().left(Longest)
                                          : (account.name() == "loanId" ? Text::tr("Loan %1") : Text::tr("Account %1"))
                                                .arg(account.text().left(Longest));
}

} // namespace redrive::desk
