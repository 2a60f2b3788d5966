#pragma once

#include "core/engine/flows/steps/HttpStep.h"
#include "core/engine/replies/Carrier.h"

namespace redrive::engine::replies {

/// Sends a request, and is done when the reply with its correlation id says so.
class ReplyStep : public flows::Task {
public:
    /// Reads a step that has `reply` or `kafka`, and fills in its kind, summary and limits.
    ReplyStep(const Section& settings, flows::Step& step, KafkaSettings& kafka);

    [[nodiscard]] flows::StepResult run(flows::StepContext& context) const override;
    [[nodiscard]] std::vector<flows::HttpCall> destinations() const override;

private:
    using Context = flows::StepContext;
    using Next = flows::StepResult;

    [[nodiscard]] Next advance(Context& context, ReplyWait& wait) const;
    [[nodiscard]] Next send(Context& context, ReplyWait& wait) const;
    [[nodiscard]] Next afterSending(Context& context, ReplyWait& wait) const;
    [[nodiscard]] Next await(Context& context, ReplyWait& wait) const;
    [[nodiscard]] Next ask(Context& context, ReplyWait& wait, Stage stage) const;
    [[nodiscard]] Next afterAsking(Context& context, ReplyWait& wait, const flows::CallResult& result) const;
    [[nodiscard]] Next investigate(Context& context, ReplyWait& wait, Diagnosis suspicion) const;
    [[nodiscard]] Next giveUp(Context& context, ReplyWait& wait, Finding finding) const;

    /// Null for a step that sends nothing, and only waits.
    std::unique_ptr<Carrier> m_carrier;
    Duration m_timeout{};
    /// The job log.
    std::optional<flows::HttpStep> m_status;
    /// What a stray reply would call the record, where the payload's ids do not tell.
    std::optional<flows::Template> m_record;
};

} // namespace redrive::engine::replies
