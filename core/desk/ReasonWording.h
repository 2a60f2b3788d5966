#pragma once

#include "core/desk/Verdict.h"

#include <map>

namespace redrive::desk {

/// A reason's verdict and words.
struct Wording {
    Verdict verdict;
    QString label;
    QString summary;
    /// May hold {date}, {businessDate}, {age}, {run}, {permission} and {user}.
    QString explanation;
    bool Decisions::* decision = nullptr;
    std::optional<Tone> tone = {};
};

// Each queue's own stand in its folder.
[[nodiscard]] std::map<Reason, Wording> instructionWordings();
[[nodiscard]] std::map<Reason, Wording> transactionWordings();
[[nodiscard]] std::map<Reason, Wording> rejectionWordings();
[[nodiscard]] std::map<Reason, Wording> replyWordings();

} // namespace redrive::desk
