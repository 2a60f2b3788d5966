#pragma once

namespace redrive {

// What the engine and the desk both know of standing instructions. The numbers are Fineract's.

enum class InstructionStatus { Active = 1, Disabled, Deleted };
enum class Priority { Urgent = 1, High, Medium, Low };

inline constexpr auto InstructionJob = "STI_EXEC";

/// Why a due date was not paid. A refusal by the ledger keeps its own code.
namespace unpaid {
inline constexpr auto ShortOfFunds = "error.msg.savingsaccount.transaction.insufficient.account.balance";
inline constexpr auto Missed = "error.msg.standinginstruction.due.date.missed";
inline constexpr auto Transient = "error.msg.standinginstruction.transient.fault";
inline constexpr auto StorageFault = "error.msg.platform.storage.failure";
inline constexpr auto NotActive = "error.msg.standinginstruction.not.active";
inline constexpr auto NotYetDue = "error.msg.standinginstruction.due.date.in.the.future";
inline constexpr auto AmountChanged = "error.msg.standinginstruction.amount.changed";
} // namespace unpaid

} // namespace redrive
