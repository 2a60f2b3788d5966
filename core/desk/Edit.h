#pragma once

#include "core/domain/Result.h"

#include <array>
#include <optional>
#include <vector>

namespace redrive::desk {

/// Where Fineract's commands carry their amount, the likeliest first.
inline constexpr std::array AmountFields{"transactionAmount", "transferAmount", "amount", "principal",
                                         "approvedLoanAmount"};

/// Sets, adds or removes one field of a payload. A field keeps its type: text stays text, and a number a number.
struct Edit {
    QString field;                ///< Nested ones are dotted: "address.0.city".
    std::optional<QString> value; ///< Nothing removes the field.
};
using Edits = std::vector<Edit>;

/// `before` and `after` are JSON as written; empty where the field is absent.
struct FieldChange {
    QString field;
    QString before;
    QString after;
};

struct EditedPayload {
    QByteArray payload;
    std::vector<FieldChange> changes;
};

/// Changes only the bytes of the edited fields. Refuses a date or an amount that the server could not read.
[[nodiscard]] Result<EditedPayload> applyEdits(const QByteArray& payload, const Edits& edits);

} // namespace redrive::desk
