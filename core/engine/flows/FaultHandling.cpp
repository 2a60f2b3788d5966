#include "core/engine/flows/FaultHandling.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::engine::flows {

using policies::Action;
using policies::Policy;

namespace {

const QString ErrorField = QStringLiteral("error");

JsonObject describeFailure(const Transaction& failed) {
    JsonObject error;
    error.add("transaction", failed.id).add("flow", failed.flow).add("step", failed.step);
    error.add("fault", failed.fault.name).add("code", failed.fault.code).add("message", failed.fault.message);
    return error.add("status", failed.fault.status);
}

} // namespace

std::optional<Call> FaultHandling::handle(const Step& step, const Failed& failed) {
    Tries& tries = m_transaction.tries;
    m_transaction.fault = failed.fault;
    m_transaction.fault.detail.clear();
    ++m_transaction.failures;
    m_retryAfter = failed.retryAfter;
    if (failed.fault.name == policies::RuntimeFault)
        note(Text::tr("The step could not run"), failed.fault.message);
    if (failed.next == Failed::Next::Person) {
        m_store.save(m_transaction, Phase::Parked);
        return {};
    }
    if (failed.next == Failed::Next::Retry && tries.stepRetries < step.retry.count) {
        sleep(Phase::Sleeping, step.retry.waitBefore(++tries.stepRetries));
        return {};
    }
    // Each retry of the policy holds a fresh set of the step's own.
    tries.stepRetries = 0;
    const auto match =
        m_flow.policies.match({policies::Binding::Level::Reference, step.name, m_flow.name}, failed.fault);
    if (!match) {
        if (canBeCaught())
            rethrowOnce();
        else
            m_store.save(m_transaction, Phase::Parked);
        return {};
    }
    const QString& named = match->condition->action.id;
    if (tries.policy != match->policy->id || tries.firstAction != named) {
        tries.policy = match->policy->id;
        tries.firstAction = tries.action = named;
        raiseAlerts(*match);
    }
    return follow(*match->policy, tries.action);
}

std::optional<Call> FaultHandling::follow(const Policy& policy, QString actionId) {
    using enum Action::Kind;
    Tries& tries = m_transaction.tries;
    for (size_t links = 0; links <= policy.actions.size(); ++links) {
        const Action* action = policy.action(actionId);
        if (!action) {
            end(Phase::Parked, Text::tr("The policy %1 has no action \"%2\"").arg(policy.id, actionId));
            return {};
        }
        tries.action = action->id;
        int& used = tries.policyRetries[policy.id + '/' + action->id];
        if (action->kind == Retry && used >= action->retry.count && !action->onFailure.id.isEmpty()) {
            actionId = action->onFailure.id;
            continue;
        }
        if (action->kind == Java) {
            if (++used > policies::MostLoops)
                break;
            if (std::optional<Call> call = programCall(policy, *action)) {
                tries.asking = true;
                return call;
            }
            actionId = action->defaultAction.id;
            continue;
        }
        if (action->kind == Retry && used < action->retry.count)
            sleep(Phase::Sleeping, action->retry.waitBefore(++used));
        else if (action->kind == Retry)
            recover();
        else if (action->kind == Abort)
            end(Phase::Faulted, Text::tr("The policy %1 ended it").arg(policy.id));
        else if (action->kind == Rethrow)
            rethrowOnce();
        else if (action->kind == Replay)
            replay();
        else if (action->kind == Human)
            end(Phase::Parked, Text::tr("The policy %1 asks for a person").arg(policy.id));
        else
            end(Phase::Parked, Text::tr("The action \"%1\" is for rejected messages only").arg(action->id));
        return {};
    }
    end(Phase::Parked, Text::tr("The actions of the policy %1 go round in a circle").arg(policy.id));
    return {};
}

std::optional<Call> FaultHandling::programCall(const Policy& policy, const Action& action) {
    const auto program = m_configuration.programs.constFind(action.className);
    if (program == m_configuration.programs.cend()) {
        note(Text::tr("No program stands for %1").arg(action.className));
        return {};
    }
    JsonObject properties;
    const QMap<QString, QString> set = policy.propertySets.value(action.propertySet.id);
    for (const auto& [name, value] : set.asKeyValueRange())
        properties.add(name.toUtf8(), value);
    JsonObject input = describeFailure(m_transaction);
    input.add("policy", policy.id).add("action", action.id).add("properties", properties);
    input.add("payload", RawJson{m_transaction.payload});
    return Call{action.className, [program = *program, input = input.text()](const Finish& finish) {
                    const Result<QString> output = program.run(input);
                    finish(output
                               ? CallResult{.body = output->toUtf8()}
                               : CallResult{.delivery = CallResult::Delivery::Lost, .problem = output.error().message});
                }};
}

std::optional<Call> FaultHandling::afterProgram(const CallResult* answer) {
    Tries& tries = m_transaction.tries;
    tries.asking = false;
    const Policy* policy = m_flow.policies.policy(tries.policy);
    const Action* action = policy ? policy->action(tries.action) : nullptr;
    if (!action) {
        end(Phase::Parked, Text::tr("The policy %1 has no action \"%2\"").arg(tries.policy, tries.action));
        return {};
    }
    if (!answer)
        return follow(*policy, action->id);
    const QString output = QString::fromUtf8(answer->body);
    const bool answered = answer->delivery == CallResult::Delivery::Answered;
    note(answered ? Text::tr("%1 answered \"%2\"").arg(action->className, output.left(100))
                  : Text::tr("%1 failed").arg(action->className),
         answer->problem);
    return follow(*policy, (answered ? action->after(output) : action->defaultAction).id);
}

std::optional<Call> FaultHandling::successNotice() {
    const Policy* policy = m_flow.policies.policy(m_transaction.tries.policy);
    const Action* retry = policy ? policy->action(m_transaction.tries.action) : nullptr;
    const Action* notice = retry ? policy->action(retry->onSuccess.id) : nullptr;
    return notice && notice->kind == Action::Kind::Java ? programCall(*policy, *notice) : std::nullopt;
}

void FaultHandling::raiseAlerts(const policies::Match& match) {
    for (const policies::Reference& alert : match.condition->alerts) {
        note(Text::tr("Alert %1").arg(alert.id));
        qWarning("Alert %s: transaction %lld of %s failed at %s with %s.", qUtf8Printable(alert.id), m_transaction.id,
                 qUtf8Printable(m_flow.name), qUtf8Printable(m_transaction.step),
                 qUtf8Printable(m_transaction.fault.code));
    }
}

void FaultHandling::recover() {
    const int round = m_transaction.tries.rounds + 1;
    if (round > m_flow.recovery.count)
        return end(Phase::Parked, Text::tr("Retries and automatic recovery are used up"));
    m_transaction.tries = {.rounds = round};
    note(Text::tr("Retries are used up; round %1 of %2 of automatic recovery follows")
             .arg(round)
             .arg(m_flow.recovery.count));
    sleep(Phase::Recovering, m_flow.recovery.waitBefore(round));
}

void FaultHandling::replay() {
    if (++m_transaction.loops > policies::MostLoops)
        return end(Phase::Parked, Text::tr("It was replayed %1 times and still fails").arg(policies::MostLoops));
    if (const StepRecord* lost = m_flow.lostStepOf(m_transaction))
        return end(Phase::Parked,
                   Text::tr("It is not replayed, since its step %1 is no longer configured").arg(lost->step));
    note(Text::tr("The policy replays it from the first step"));
    m_transaction.tries = {};
    rewind(m_transaction, m_flow, *m_flow.next(m_transaction.scope));
    sleep(Phase::Marked, {});
}

bool FaultHandling::canBeCaught() const {
    // A handler's own fault is never handled, so flows cannot pass one round for ever.
    return m_flow.onError && !m_transaction.fields.contains(ErrorField);
}

void FaultHandling::rethrowOnce() {
    // Each run of a handler has new keys, and what it does may be a refund. Only one that mends is meant to repeat.
    if (canBeCaught() && m_flow.onError->then != ErrorHandling::Then::Retry &&
        m_transaction.record(m_transaction.step).is(StepRecord::Handled))
        return end(Phase::Parked, Text::tr("The error handler has run for this step already"));
    rethrow();
}

void FaultHandling::rethrow() {
    if (!canBeCaught())
        return end(Phase::Faulted, Text::tr("The fault was rethrown, and nothing catches it"));
    m_transaction.record(m_transaction.step).set(StepRecord::Handled);
    m_transaction.tries.doomed = m_flow.onError->then == ErrorHandling::Then::Abort;
    const QString& other = m_flow.onError->flow;
    const Flow& handler = other.isEmpty() ? m_flow : *m_configuration.flow(other);
    QMap<QString, QByteArray> fields = m_transaction.fields;
    fields.insert(ErrorField, describeFailure(m_transaction).text());
    m_store.startChildren(m_transaction, handler, other.isEmpty() ? ErrorScope : QString{}, {m_transaction.payload},
                          ErrorScope, fields);
    end(Phase::Handling, Text::tr("The fault goes to the error handler in %1").arg(handler.name));
}

void FaultHandling::afterHandler(const Step& step) {
    using enum ErrorHandling::Then;
    const auto id =
        m_scope.database().integer("SELECT max(id) FROM flow_transactions WHERE parent_id = ?", m_transaction.id);
    Transaction handler = m_store.find(id.value_or(0)).value_or(Transaction{});
    if (handler.phase != Phase::Completed)
        return end(Phase::Parked, Text::tr("The error handler did not complete"));
    if (m_transaction.tries.overtaken)
        return end(Phase::Parked, Text::tr("A reply came while the error handler was at work; a retry takes it"));
    handler.fields.remove(ErrorField);
    m_transaction.fields.insert(handler.fields);
    m_transaction.status = handler.status;
    const ErrorHandling::Then then = m_flow.onError.value_or(ErrorHandling{}).then;
    if (then == Abort)
        return end(Phase::Faulted, Text::tr("The error handler ended it"));
    if (then == Park || (then == Retry && ++m_transaction.loops > policies::MostLoops))
        return end(Phase::Parked, Text::tr("The error handler has run, and leaves it to a person"));
    if (then == Continue)
        continuePast(m_transaction, step);
    else if (StepRecord& record = m_transaction.record(step.name); record.is(StepRecord::Refused))
        record.dropKey();
    m_transaction.tries = {};
    note(then == Retry ? Text::tr("The error handler marks it RETRY") : Text::tr("The error handler lets it go on"));
    sleep(Phase::Marked, {});
}

void FaultHandling::sleep(Phase phase, Duration wait) {
    m_store.save(m_transaction, phase, m_scope.now() + std::max(wait, m_retryAfter));
}

void FaultHandling::end(Phase phase, const QString& why) {
    note(why);
    m_store.save(m_transaction, phase);
}

void FaultHandling::note(const QString& title, const QString& details) {
    m_store.record(m_transaction, {Event::Kind::Policy, title, details});
}

QString statusAt(const Transaction& transaction, const Step& step) {
    const StepRecord* reached = transaction.findRecord(step.name);
    return reached && reached->is(StepRecord::Finished) ? reached->statusBefore : transaction.status;
}

void continuePast(Transaction& transaction, const Step& step) {
    transaction.record(step.name).set(StepRecord::Continued);
    finishStep(transaction, step);
}

void rewind(Transaction& transaction, const Flow& flow, const Step& to) {
    transaction.step = to.name;
    transaction.status = statusAt(transaction, to);
    for (StepRecord& record : transaction.records) {
        if (const Step* step = flow.step(record.step); step && step >= &to)
            record.set(StepRecord::Finished, false);
    }
}

void finishStep(Transaction& transaction, const Step& step) {
    transaction.record(step.name).set(StepRecord::Finished);
    transaction.tries = {};
    transaction.diagnosis.clear();
    transaction.evidence.clear();
    if (!step.setStatus.isEmpty())
        transaction.status = step.setStatus;
}

} // namespace redrive::engine::flows
