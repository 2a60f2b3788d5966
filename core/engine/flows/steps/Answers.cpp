#include "core/engine/flows/steps/Answers.h"

#include "core/domain/ApiError.h"
#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/TransactionStore.h"

#include <QRegularExpression>

namespace redrive::engine::flows {

using namespace std::chrono_literals;
using Delivery = CallResult::Delivery;
using Flag = StepRecord::Flag;

namespace {

constexpr qsizetype KeptAnswerBytes = 16 << 10;

/// Whether the target says that it has not done the work, and is not doing it.
bool isRefusal(int status) {
    return status / 100 == 4 && status != 408 && status != 409 && status != 425;
}

/// Such a refusal can come from a gateway or a sign-in check that never looked at the key.
bool isAtTheDoor(int status, const ApiError& error) {
    const bool fromBusinessRule = !error.problems.empty() && error.problems[0].code != "error.msg.not.authorized";
    return status == 401 || status == 405 || status == 407 || ((status == 403 || status == 404) && !fromBusinessRule);
}

policies::Fault faultWithoutAnswer(const CallResult& result) {
    if (result.delivery == Delivery::NotSent)
        return {policies::RemoteFault, "target.unreachable",
                Text::tr("The target could not be reached: %1.").arg(result.problem)};
    if (result.delivery == Delivery::TimedOut)
        return {policies::RemoteFault, "target.timeout", Text::tr("The target did not answer in time.")};
    return {policies::RemoteFault, "target.connection.lost",
            Text::tr("The connection broke before the answer came: %1.").arg(result.problem)};
}

/// For a step whose key has had its effect. A request also differs when only the business date has moved.
StepResult unlessEditIsLost(const Transaction& transaction, const StepRecord& record, int status,
                            const QByteArray& answer) {
    if (!record.is(Flag::Varied) && !(record.is(Flag::Differs) && transaction.edited))
        return Done{answer};
    return editNotApplied(Text::tr("An earlier call under this key had succeeded, so the changed request may not be "
                                   "the one that took effect. Check the target, then continue."),
                          status);
}

/// PostgreSQL cannot store a NUL in text.
QString storable(const QString& text, qsizetype longest) {
    return text.left(longest).replace(QChar::Null, ' ');
}

} // namespace

Answers::Answers(const Section& step, QByteArrayList secrets)
    : m_checkerPoll(step.seconds("checker_poll", 5s, 1ms)), m_secrets(std::move(secrets)) {
    static const QRegularExpression pattern(R"(\A[345](\d\d|xx)\z)");
    const auto mark = [&](const QString& key, const QStringList& statuses, bool retryable) {
        for (const QString& status : statuses) {
            if (!pattern.match(status).hasMatch()) {
                step.mistake(key, Text::tr("\"%1\" is not a failing status such as 404 or \"5xx\".").arg(status));
                continue;
            }
            const int last = QString(status).replace('x', '9').toInt();
            for (int each = QString(status).replace('x', '0').toInt(); each <= last; ++each)
                m_retryable[each] = retryable;
        }
    };
    mark({}, {"408", "409", "425", "429", "5xx"}, true);
    mark("retryable", step.texts("retryable"), true);
    mark("not_retryable", step.texts("not_retryable"), false);
}

QString Answers::begin(Transaction& transaction, const QByteArray& request) {
    QString key = transaction.key();
    StepRecord& record = transaction.record(transaction.step);
    const qint64 print = stableHash(request);
    if (record.is(Flag::Applied))
        record.set(Flag::Differs, record.requestPrint != print);
    else if (std::exchange(record.requestPrint, print) != print && record.is(StepRecord::MayHaveHappened))
        record.set(Flag::Varied);
    record.set(Flag::Refused, false);
    record.set(Flag::StoredFailure, false);
    return key;
}

StepResult Answers::conclude(StepContext& context, const QString& shown, const CallResult& result) const {
    StepRecord& record = context.transaction.record(context.step.name);
    const bool wasHeld = record.is(Flag::Held);
    CallResult kept = result;
    kept.body = withoutSecrets(result.body);
    StepResult outcome = judge(context, record, kept);
    // Asking after a held command is not worth a line each time.
    if (wasHeld && std::holds_alternative<Wait>(outcome))
        return outcome;
    const Failed* failed = std::get_if<Failed>(&outcome);
    const QString note = failed                  ? failed->fault.message
                         : record.is(Flag::Held) ? Text::tr("Held for a checker.")
                         : result.replayed       ? Text::tr("The target replayed its earlier answer under this key.")
                                                 : QString{};
    ++context.transaction.calls;
    context.store.record(context.transaction, {.title = shown,
                                               .note = note,
                                               .key = record.key,
                                               .status = result.status,
                                               .body = kept.body.left(KeptAnswerBytes)});
    return outcome;
}

StepResult Answers::judge(const StepContext& context, StepRecord& record, const CallResult& result) const {
    if (result.sentTwice && result.status / 100 != 2)
        record.set(Flag::InDoubt);
    if (result.delivery != Delivery::Answered) {
        if (record.is(Flag::Held))
            return waitForChecker(context);
        if (result.delivery != Delivery::NotSent)
            record.set(Flag::InDoubt);
        return Failed{faultWithoutAnswer(result), Failed::Next::Retry};
    }
    if (result.status / 100 != 2)
        return judgeFailure(context, record, result);
    record.set(Flag::Held, result.body.contains("rollbackTransaction") &&
                               Json::parseOrMissing(result.body)["rollbackTransaction"].boolean() == true);
    if (record.is(Flag::Held))
        return waitForChecker(context);
    if (!record.is(Flag::Applied) && !result.replayed)
        record.set(Flag::Varied, false);
    record.set(Flag::Applied);
    return unlessEditIsLost(context.transaction, record, result.status, result.body);
}

StepResult Answers::judgeFailure(const StepContext& context, StepRecord& record, const CallResult& result) const {
    const int status = result.status;
    const ApiError error = ApiError::fromAnswer(status, result.body);
    const QString code = error.specificCodes().value(0, "http." + QString::number(status));
    if (record.is(Flag::Applied) && code == "error.msg.idempotency.key.reused")
        return unlessEditIsLost(context.transaction, record, status, {});
    // Fineract's 425 carries the cache header, though it replays nothing.
    const bool stored = result.replayed && status != 425;
    const bool retryable = m_retryable[std::clamp(status, 0, Statuses - 1)];
    if (record.is(Flag::Held) && retryable && !stored)
        return waitForChecker(context);

    if (record.is(Flag::Held) || (!isRefusal(status) && !stored))
        record.set(Flag::InDoubt);
    record.set(Flag::Held, false);
    record.set(Flag::StoredFailure, stored);
    // After a call that may have had its effect, a refusal proves something only if the target checked the key and
    // was asked for the same thing.
    const bool provesNothing =
        record.is(Flag::Applied | Flag::Varied) || (record.is(Flag::InDoubt) && isAtTheDoor(status, error));
    record.set(Flag::Refused, isRefusal(status) && !retryable && !stored && !provesNothing);

    const QString words = Json::parseOrMissing(result.body)["message"].text();
    const QString message = error.message.isEmpty() && !words.isEmpty() ? words : error.summary();
    return Failed{{retryable ? policies::RemoteFault : policies::BindingFault, storable(code, 200),
                   storable(message, 1000), status, result.body},
                  stored      ? Failed::Next::Person
                  : retryable ? Failed::Next::Retry
                              : Failed::Next::Policy,
                  result.retryAfter};
}

Wait Answers::waitForChecker(const StepContext& context) const {
    return {context.scope.now() + m_checkerPoll, true};
}

QByteArray Answers::withoutSecrets(QByteArray body) const {
    // A value this short is a tenant or a port rather than a secret, and blanking it would spoil the answer.
    constexpr qsizetype ShortestSecret = 6;
    for (const QByteArray& secret : m_secrets) {
        if (secret.size() >= ShortestSecret)
            body.replace(secret, "***");
    }
    return body;
}

} // namespace redrive::engine::flows
