#pragma once

#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

// The `engines` table has a row for each engine that may hold work. What an engine without a row held is free.

inline constexpr auto SettledChannel = "redrive_settled";

/// For each new connection of a writer: adds the scope's engine, and drops those that are known to be gone. `print`
/// stands for its configuration.
void joinTeam(WriteScope& scope, qint64 print);

/// Whether every engine has the configuration of this one. Only then may what it lacks be taken for removed.
[[nodiscard]] bool teamAgrees(WriteScope& scope);

/// On PostgreSQL: the engines that have a row and no session.
[[nodiscard]] std::vector<qint64> absentEngines(sql::Database& database);

/// Frees the engine's work for the others.
void dismissEngine(WriteScope& scope, qint64 engine);

/// The calls whose engine is gone fall due at once, without waiting for their leases.
void releaseOrphanedCalls(sql::Database& database);

/// Once this commits, the other engines look whether their callers' transactions have settled.
void announceSettled(WriteScope& scope);

} // namespace redrive::engine
