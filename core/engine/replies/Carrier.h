#pragma once

#include "core/engine/replies/Waits.h"

namespace redrive::engine {
class Section;
}

namespace redrive::engine::replies {

/// How a step's request gets to its responder. Like a task, it keeps no state and never blocks.
class Carrier {
public:
    Carrier() = default;
    virtual ~Carrier() = default;
    Q_DISABLE_COPY_MOVE(Carrier)

    /// A Call, or else why there can be none.
    [[nodiscard]] virtual flows::StepResult send(flows::StepContext& context, const ReplyWait& wait) const = 0;
    /// Records the end of that call. Done means that a reply may now be awaited.
    [[nodiscard]] virtual flows::StepResult conclude(flows::StepContext& context, ReplyWait& wait) const = 0;
    /// Whether a call that was interrupted can safely be made again.
    [[nodiscard]] virtual bool mayRepeat() const = 0;

    /// A call that looks for the cause of a silence, if there is anything to look at. See `findingIn`.
    [[nodiscard]] virtual std::optional<flows::Call> investigate(const ReplyWait&) const { return {}; }
    [[nodiscard]] virtual std::vector<flows::HttpCall> destinations() const { return {}; }
};

/// Each reads a step's settings, and fills in its kind, summary and limits.
[[nodiscard]] std::unique_ptr<Carrier> httpCarrier(const Section& settings, flows::Step& step);
[[nodiscard]] std::unique_ptr<Carrier> kafkaCarrier(const Section& settings, flows::Step& step, KafkaSettings& kafka);

[[nodiscard]] std::optional<Finding> findingIn(const flows::CallResult& result);

} // namespace redrive::engine::replies
