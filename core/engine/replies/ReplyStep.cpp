#include "core/engine/replies/ReplyStep.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/replies/RecordNames.h"
#include "core/engine/replies/Strays.h"

namespace redrive::engine::replies {

using namespace std::chrono_literals;
using flows::Failed;
using flows::StepRecord;

namespace {

/// How often a status of IN_PROGRESS earns another timeout.
constexpr int MostExtensions = 3;

void clearDiagnosis(flows::Transaction& transaction) {
    transaction.diagnosis.clear();
    transaction.evidence.clear();
}

flows::StepResult takeSuccess(const flows::StepContext& context, const ReplyWait& wait, const Reply& reply) {
    if (wait.payloadPrint == stableHash(context.transaction.payload))
        return flows::Done{reply.body};
    return flows::editNotApplied(
        Text::tr("The reply may be to the request as it was before the edit. Check the responder, then continue."));
}

flows::StepResult takeReply(flows::StepContext& context, ReplyWait& wait, const Reply& reply) {
    using enum Meaning::Kind;
    const Meaning meaning = meaningOf(reply);
    flows::Transaction& transaction = context.transaction;
    StepRecord& record = transaction.record(wait.step);
    wait.stage = Stage::Taken;
    clearDiagnosis(transaction);
    // An error proves that nothing happened, and so frees a retry to take a new key, only if it answers the one
    // request.
    const bool refused = meaning.kind == Error && !wait.repeated;
    record.set(StepRecord::Held, false);
    record.set(StepRecord::StoredFailure, false);
    record.set(StepRecord::Applied, meaning.kind == Completed);
    record.set(StepRecord::Refused, refused);
    record.set(StepRecord::InDoubt, meaning.kind != Completed && !refused);
    if (meaning.kind == Completed)
        return takeSuccess(context, wait, reply);

    policies::Fault fault{policies::BindingFault, "reply.error", Text::tr("The responder reported an error."), 0,
                          reply.body};
    if (meaning.kind == Unreadable) {
        fault.message =
            Text::tr("A reply came %1 under the right correlation id, but %2.").arg(reply.origin(), meaning.flaw);
        fault.code = diagnose(context.store, transaction, {Diagnosis::UnreadableReply, fault.message}).code;
    }
    if (!meaning.message.isEmpty())
        fault.message = meaning.message;
    if (meaning.conflict) {
        fault.code = "reply.conflict";
        fault.status = 409;
    }
    return Failed{fault, meaning.kind == Error ? Failed::Next::Policy : Failed::Next::Person};
}

QString statusText(const flows::CallResult& result, const Meaning& meaning) {
    if (result.delivery != flows::CallResult::Delivery::Answered)
        return Text::tr("The status address gave no answer (%1).").arg(result.problem);
    if (result.status == 404)
        return Text::tr("The status address does not know the request.");
    if (result.status / 100 != 2)
        return Text::tr("The status address answered %1.").arg(result.status);
    if (meaning.kind == Meaning::Kind::Unreadable)
        return Text::tr("The status address answered, but %1.").arg(meaning.flaw);
    return meaning.kind == Meaning::Kind::NotStarted
               ? Text::tr("The status address says that the work has not begun.")
               : Text::tr("The status address says that the work is in progress.");
}

} // namespace

ReplyStep::ReplyStep(const Section& settings, flows::Step& step, KafkaSettings& kafka)
    : m_carrier(settings.has("kafka") ? kafkaCarrier(settings, step, kafka)
                : settings.has("url") ? httpCarrier(settings, step)
                                      : nullptr) {
    const Section reply = settings.section("reply");
    m_timeout = reply.seconds("timeout", 60s, 1ms);
    m_record = flows::readTemplate(reply, "record", flows::Template::Use::Text);
    if (reply.has("status")) {
        const Section status = reply.section("status");
        flows::Step asking;
        if (!status.has("url"))
            reply.mistake("status", Text::tr("The status address needs a \"url\"."));
        m_status.emplace(status, asking, QStringList{"GET", "POST"});
        step.timeout = std::max(step.timeout, asking.timeout);
    }
    step.awaitsReply = true;
    if (!m_carrier)
        step.kind = "reply";
    step.summary =
        m_carrier ? Text::tr("%1, then waits for the reply").arg(step.summary) : Text::tr("Waits for a reply");
}

std::vector<flows::HttpCall> ReplyStep::destinations() const {
    std::vector<flows::HttpCall> all = m_carrier ? m_carrier->destinations() : std::vector<flows::HttpCall>{};
    if (m_status)
        std::ranges::move(m_status->destinations(), std::back_inserter(all));
    return all;
}

flows::StepResult ReplyStep::run(Context& context) const {
    std::optional<ReplyWait> wait = currentWait(context.scope.database(), context.transaction);
    if (!wait)
        wait = openWait(context.scope, context.transaction);
    Next next = advance(context, *wait);
    saveWait(context.scope.database(), *wait);
    return next;
}

flows::StepResult ReplyStep::advance(Context& context, ReplyWait& wait) const {
    if (context.answer && wait.stage == Stage::Sending) {
        if (Next next = afterSending(context, wait); !wait.reply)
            return next;
    }
    if (wait.reply) {
        const StoredReply reply = findReply(context.scope.database(), *wait.reply).value();
        const Meaning::Kind kind = meaningOf(reply).kind;
        if (wait.stage != Stage::Taken || kind == Meaning::Kind::Completed)
            return takeReply(context, wait, reply);
        // A retry. After an error it needs an id of its own, or a repeat of that error would pass for its reply.
        if (kind == Meaning::Kind::Error) {
            wait = openWait(context.scope, context.transaction);
        } else {
            wait.reply.reset();
            wait.stage = Stage::Overdue;
        }
    }
    switch (wait.stage) {
    case Stage::Unsent:
    case Stage::Taken:
        break;
    case Stage::Sending:
        if (m_carrier && m_carrier->mayRepeat())
            break;
        return await(context, wait);
    case Stage::Awaiting:
        if (context.scope.now() < wait.deadline)
            return flows::Wait{wait.deadline};
        [[fallthrough]];
    case Stage::Asking:
        return m_status ? ask(context, wait, Stage::Asking) : investigate(context, wait, Diagnosis::NoReply);
    case Stage::Probing:
        return context.answer ? giveUp(context, wait, findingIn(*context.answer).value())
                              : investigate(context, wait, Diagnosis::NoReply);
    case Stage::Overdue:
    case Stage::Rechecking:
        if (m_status)
            return ask(context, wait, Stage::Rechecking);
    }
    return send(context, wait);
}

flows::StepResult ReplyStep::send(Context& context, ReplyWait& wait) const {
    flows::Transaction& transaction = context.transaction;
    clearDiagnosis(transaction);
    transaction.fields.insert(QStringLiteral("$correlationId"), jsonText(wait.correlationId));
    wait.repeated = transaction.record(wait.step).is(StepRecord::InDoubt);
    if (!wait.repeated)
        wait.payloadPrint = stableHash(transaction.payload);
    wait.extensions = 0;
    wait.position.reset();
    wait.suspect.reset();
    wait.note.clear();
    if (!m_carrier)
        return await(context, wait);
    Next next = m_carrier->send(context, wait);
    wait.stage = std::holds_alternative<flows::Call>(next) ? Stage::Sending : Stage::Unsent;
    return next;
}

flows::StepResult ReplyStep::afterSending(Context& context, ReplyWait& wait) const {
    wait.repeated = wait.repeated || context.answer->sentTwice;
    Next next = m_carrier->conclude(context, wait);
    if (std::holds_alternative<flows::Done>(next))
        return await(context, wait);
    wait.stage = Stage::Unsent;
    return next;
}

flows::StepResult ReplyStep::await(Context& context, ReplyWait& wait) const {
    // Accepted is not done.
    StepRecord& record = context.transaction.record(wait.step);
    record.set(StepRecord::Applied, false);
    record.set(StepRecord::InDoubt);
    clearDiagnosis(context.transaction);
    wait.stage = Stage::Awaiting;
    wait.deadline = context.scope.now() + m_timeout;
    return flows::Wait{wait.deadline};
}

flows::StepResult ReplyStep::ask(Context& context, ReplyWait& wait, Stage stage) const {
    const bool asked = context.answer && wait.stage == stage;
    wait.stage = stage;
    if (asked)
        return afterAsking(context, wait, *context.answer);
    Result<flows::Call> call = m_status->lookUp(context);
    if (call)
        return std::move(*call);
    wait.note = Text::tr("The status address could not be asked. %1").arg(call.error().message);
    return stage == Stage::Rechecking ? send(context, wait) : investigate(context, wait, Diagnosis::NoReply);
}

flows::StepResult ReplyStep::afterAsking(Context& context, ReplyWait& wait, const flows::CallResult& result) const {
    using enum Meaning::Kind;
    const Reply reply{wait.correlationId, m_status->withoutSecrets(result.body), context.shownCall,
                      Reply::Route::StatusAddress};
    const Meaning meaning = result.status / 100 == 2 ? meaningOf(reply) : Meaning{};
    if (meaning.kind > Unreadable) {
        keepReply(context.scope, context.store, context.transaction, wait, reply);
        return takeReply(context, wait, reply);
    }
    wait.note = statusText(result, meaning);
    context.store.record(context.transaction, {.title = context.shownCall, .note = wait.note, .status = result.status});
    if (wait.stage == Stage::Rechecking)
        return meaning.isFinal() ? send(context, wait) : await(context, wait);
    if (meaning.kind == InProgress && ++wait.extensions <= MostExtensions)
        return await(context, wait);
    return investigate(context, wait, meaning.kind == NotStarted ? Diagnosis::ResponderDown : Diagnosis::NoReply);
}

flows::StepResult ReplyStep::investigate(Context& context, ReplyWait& wait, Diagnosis suspicion) const {
    std::optional<flows::Call> call = m_carrier ? m_carrier->investigate(wait) : std::nullopt;
    if (!call)
        return giveUp(context, wait,
                      {suspicion, m_carrier ? Text::tr("The responder accepted the request.") : QString{}});
    wait.stage = Stage::Probing;
    return std::move(*call);
}

flows::StepResult ReplyStep::giveUp(Context& context, ReplyWait& wait, Finding finding) const {
    flows::Transaction& transaction = context.transaction;
    const Result<flows::Template::Filled> record =
        m_record ? m_record->fill(flows::Values(transaction, context.scope)) : fail({});
    const QStringList names = record ? QStringList{QString::fromUtf8(record->shown).remove(QChar::Null).left(200)}
                                     : namesOfRecord(Json::parseOrMissing(transaction.payload), transaction.id);
    finding.evidence =
        Text::tr("No reply came under %1 within %2 s. %3 %4")
            .arg(wait.correlationId, QString::number(double(m_timeout.count()) / 1000), finding.evidence, wait.note)
            .simplified();
    wait.stage = Stage::Overdue;
    return Failed{
        diagnose(context.store, transaction, suspectStray(context.scope.database(), wait, names).value_or(finding)),
        Failed::Next::Person};
}

} // namespace redrive::engine::replies
