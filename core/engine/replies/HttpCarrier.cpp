#include "core/engine/flows/steps/HttpStep.h"
#include "core/engine/replies/Carrier.h"

namespace redrive::engine::replies {

namespace {

class HttpCarrier : public Carrier {
public:
    HttpCarrier(const Section& settings, flows::Step& step) : m_step(settings, step) {}

    flows::StepResult send(flows::StepContext& context, const ReplyWait& wait) const override {
        flows::StepContext start = context;
        start.cue = flows::StepContext::Cue::Start;
        flows::StepResult result = m_step.run(start);
        if (auto* call = std::get_if<flows::Call>(&result))
            std::get<flows::HttpCall>(call->how).headers << "X-Correlation-Id: " + wait.correlationId.toLatin1();
        return result;
    }
    flows::StepResult conclude(flows::StepContext& context, ReplyWait&) const override { return m_step.run(context); }
    bool mayRepeat() const override { return true; }
    std::vector<flows::HttpCall> destinations() const override { return m_step.destinations(); }

private:
    flows::HttpStep m_step;
};

} // namespace

std::unique_ptr<Carrier> httpCarrier(const Section& settings, flows::Step& step) {
    return std::make_unique<HttpCarrier>(settings, step);
}

} // namespace redrive::engine::replies
