#pragma once

#include "core/engine/config/Configuration.h"
#include "core/engine/flows/TransactionStore.h"

namespace redrive::engine::flows {

/// Decides what follows one transaction's failure: the step's own retries, then the policy, then the error handler
/// or a person. Each method saves the transaction, unless it returns a call, which the caller saves and sends.
class FaultHandling {
public:
    FaultHandling(WriteScope& scope, TransactionStore& store, const Configuration& configuration, const Flow& flow,
                  Transaction& transaction)
        : m_scope(scope), m_store(store), m_configuration(configuration), m_flow(flow), m_transaction(transaction) {}

    [[nodiscard]] std::optional<Call> handle(const Step& step, const Failed& failed);
    /// Goes on from a javaAction, with its program's answer; with none, it asks again.
    [[nodiscard]] std::optional<Call> afterProgram(const CallResult* answer);
    /// Goes on once the error handler has ended.
    void afterHandler(const Step& step);
    /// Hands the fault to the flow's error handler. With none, the transaction ends as faulted.
    void rethrow();
    /// The program of a retrySuccessAction, if a policy's retry has just succeeded. It saves nothing.
    [[nodiscard]] std::optional<Call> successNotice();

private:
    void rethrowOnce();
    [[nodiscard]] std::optional<Call> follow(const policies::Policy& policy, QString actionId);
    [[nodiscard]] std::optional<Call> programCall(const policies::Policy& policy, const policies::Action& action);
    void raiseAlerts(const policies::Match& match);
    void recover();
    void replay();
    [[nodiscard]] bool canBeCaught() const;
    void sleep(Phase phase, Duration wait);
    void end(Phase phase, const QString& why);
    void note(const QString& title, const QString& details = {});

    WriteScope& m_scope;
    TransactionStore& m_store;
    const Configuration& m_configuration;
    const Flow& m_flow;
    Transaction& m_transaction;
    Duration m_retryAfter{};
};

/// Tags the transaction with a step, and has the finished steps from there on run again, under their keys.
void rewind(Transaction& transaction, const Flow& flow, const Step& to);
/// Marks the step as finished, and sets the status that it sets.
void finishStep(Transaction& transaction, const Step& step);
/// The same for a step that failed, and counts as done on somebody's word.
void continuePast(Transaction& transaction, const Step& step);
/// The status that it would have on starting from this step.
[[nodiscard]] QString statusAt(const Transaction& transaction, const Step& step);

} // namespace redrive::engine::flows
