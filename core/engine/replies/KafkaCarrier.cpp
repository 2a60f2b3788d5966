#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/steps/HttpStep.h"
#include "core/engine/replies/Carrier.h"
#include "core/engine/replies/Strays.h"
#include "core/engine/replies/kafka/Broker.h"

namespace redrive::engine::replies {

using flows::CallResult;
using flows::Template;

namespace {

QByteArray packFinding(const std::optional<Finding>& finding) {
    return finding ? JsonObject().add("diagnosis", nameOf(finding->diagnosis)).add("evidence", finding->evidence).text()
                   : QByteArray{};
}

/// A request that was not taken is diagnosed at once.
void produce(const KafkaRequest& request, Broker& broker, const flows::Finish& finish) {
    broker.send(request, [&broker, finish, topic = request.topic](CallResult::Delivery delivery, Position position,
                                                                  const QString& problem) {
        if (delivery != CallResult::Delivery::NotSent)
            return finish(
                {.delivery = delivery,
                 .body = JsonObject().add("partition", position.partition).add("offset", position.offset).text(),
                 .problem = problem});
        broker.inspect([&broker, finish, topic, delivery, problem](const Survey& survey) {
            finish({.delivery = delivery,
                    .body = packFinding(findBreak(survey, broker.settings(), {topic})),
                    .problem = problem});
        });
    });
}

class KafkaCarrier : public Carrier {
public:
    KafkaCarrier(const Section& table, const Section& settings, KafkaSettings& kafka)
        : m_channel(readChannel(table, kafka)), m_key(flows::readTemplate(table, "key", Template::Use::Text)),
          m_body(flows::readTemplate(settings, "body", Template::Use::JsonBody)) {}

    [[nodiscard]] QString summary() const { return Text::tr("Kafka %1").arg(m_channel.requests); }

    flows::StepResult send(flows::StepContext& context, const ReplyWait& wait) const override {
        const QByteArray& payload = context.transaction.payload;
        const flows::Values values(context.transaction, context.scope);
        const Result<Template::Filled> key = m_key ? m_key->fill(values) : Template::Filled{};
        const Result<Template::Filled> body = m_body ? m_body->fill(values) : Template::Filled{payload, payload};
        if (!key || !body)
            return flows::cannotRun("payload.field.unusable", (key ? body : key).error().message);
        const KafkaRequest request{m_channel.requests, key->text, body->text, wait.correlationId,
                                   flows::Answers::begin(context.transaction, key->shown + body->shown)};
        context.transaction.record(wait.step).set(flows::StepRecord::Unguarded);
        return flows::Call{summary(), flows::KafkaCall(std::bind_front(produce, request))};
    }

    flows::StepResult conclude(flows::StepContext& context, ReplyWait& wait) const override {
        const CallResult& result = *context.answer;
        flows::Event event{.title = context.shownCall, .key = wait.key};
        if (result.delivery == CallResult::Delivery::Answered) {
            const Json at = Json::parseOrMissing(result.body);
            wait.position = Position{at["partition"].integer().value(), at["offset"].integer().value()};
            event.note =
                Text::tr("Accepted at offset %1 of partition %2.").arg(at["offset"].text(), at["partition"].text());
        } else {
            event.note = (result.delivery == CallResult::Delivery::NotSent
                              ? Text::tr("The request was not sent (%1).")
                              : Text::tr("The broker may have the request (%1), so it is not sent again."))
                             .arg(result.problem);
        }
        ++context.transaction.calls;
        context.store.record(context.transaction, event);
        if (result.delivery != CallResult::Delivery::NotSent)
            return flows::Done{};
        const std::optional<Finding> finding = findingIn(result);
        return flows::Failed{finding ? diagnose(context.store, context.transaction, *finding)
                                     : policies::Fault{policies::RemoteFault, "kafka.not.sent", event.note},
                             flows::Failed::Next::Retry};
    }

    /// A topic keeps no idempotency keys.
    bool mayRepeat() const override { return false; }

    std::optional<flows::Call> investigate(const ReplyWait& wait) const override {
        return flows::Call{
            summary(),
            flows::KafkaCall([channel = m_channel, at = wait.position](Broker& broker, const flows::Finish& finish) {
                broker.inspect([&broker, channel, at, finish](const Survey& survey) {
                    finish({.body = packFinding(explainSilence(survey, broker.settings(), channel, at))});
                });
            })};
    }

private:
    Channel m_channel;
    std::optional<Template> m_key;
    std::optional<Template> m_body;
};

} // namespace

std::unique_ptr<Carrier> kafkaCarrier(const Section& settings, flows::Step& step, KafkaSettings& kafka) {
    auto carrier = std::make_unique<KafkaCarrier>(settings.section("kafka"), settings, kafka);
    step.kind = "kafka";
    step.summary = carrier->summary();
    step.timeout = kafka.timeout;
    return carrier;
}

std::optional<Finding> findingIn(const CallResult& result) {
    const Json packed = Json::parseOrMissing(result.body);
    const std::optional<Diagnosis> diagnosis = diagnosisNamed(packed["diagnosis"].text());
    return diagnosis ? std::optional(Finding{*diagnosis, packed["evidence"].text()}) : std::nullopt;
}

} // namespace redrive::engine::replies
