#pragma once

#include "core/engine/config/Configuration.h"
#include "core/engine/flows/TransactionStore.h"

namespace redrive::engine::flows {

/// For an engine that starts. The calls of engines that are gone fall due. A transaction is parked if no engine has
/// its step any more, or if the steps that it has been through have changed.
void adoptTransactions(WriteScope& scope, const Configuration& configuration);

/// For one whose engine stopped, or lost its store, between sending a call and recording its end. It leaves any
/// other alone.
void noteInterruption(TransactionStore& store, Transaction& transaction);
void parkWithoutStep(TransactionStore& store, Transaction& transaction);

} // namespace redrive::engine::flows
