#pragma once

#include "core/client/Api.h"

namespace redrive::desk {

/// What an answer says about whether the work happened.
struct Reply {
    enum class Kind {
        Done,
        Held, ///< For a checker: nothing has happened.
        Refused,
        Replayed, ///< Some request under this key succeeded before; the log tells which.
        Accepted, ///< As one of a batch. The feed will show how it ends.
        Busy,     ///< Taken with no word on its end, or under processing.
        Lost,     ///< It may have run.
        NotRun,   ///< The server is away or refuses the sign-in.
    };
    Kind kind = Kind::NotRun;
    Error problem;

    /// Whether the next request on the same account may follow.
    [[nodiscard]] bool isFinal() const { return kind <= Kind::Replayed; }
    [[nodiscard]] bool isOutage() const { return kind == Kind::Lost || kind == Kind::NotRun; }
};

[[nodiscard]] Reply replyOf(const client::Answer& answer);

} // namespace redrive::desk
