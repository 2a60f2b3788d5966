#pragma once

#include "core/engine/instructions/Instruction.h"
#include "core/engine/instructions/JobRun.h"

namespace redrive::engine {

/// Does the run's work on some instructions, in their order, in the open transaction: pays or records today's due
/// date, opens cases for the dates that passed, and moves the next due date. Doing it again changes nothing.
///
/// With a `fault`, which the instructions met in a transaction that was rolled back, it records that and pays nothing.
void settleChunk(sql::Database& database, const JobRun& run, std::span<const Instruction> chunk, Instant now,
                 const sql::Failure* fault = nullptr);

} // namespace redrive::engine
