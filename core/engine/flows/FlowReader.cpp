#include "core/engine/flows/FlowReader.h"

#include "core/domain/Text.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/steps/HttpStep.h"
#include "core/engine/flows/steps/LedgerStep.h"
#include "core/engine/flows/steps/SplitAndJoin.h"
#include "core/engine/replies/ReplyStep.h"

namespace redrive::engine::flows {

namespace {

/// For a step that calls nothing: how many transactions one round takes through it.
constexpr int UsualAtOnce = 256;

/// The splits that have not met their join yet, innermost last.
using OpenSplits = QStringList;

std::shared_ptr<const Task> readTask(const Section& settings, Step& step, const OpenSplits& splits,
                                     replies::KafkaSettings& kafka) {
    if (settings.has("kafka") || settings.has("reply"))
        return std::make_shared<replies::ReplyStep>(settings, step, kafka);
    if (settings.has("url"))
        return std::make_shared<HttpStep>(settings, step);
    if (settings.has("ledger"))
        return std::make_shared<LedgerStep>(settings, step);
    if (settings.has("split")) {
        const QString list = settings.requiredText("split");
        step.kind = "split";
        step.summary = Text::tr("One part for each of {%1}").arg(list);
        step.failSiblings = settings.flag("fail_siblings", true);
        return std::make_shared<SplitStep>(list);
    }
    if (!settings.flag("join"))
        settings.mistake("name",
                         Text::tr("A step needs one of \"url\", \"kafka\", \"ledger\", \"split\" or \"join = true\"."));
    else if (splits.isEmpty())
        settings.mistake("join", Text::tr("There is no split before this join."));
    step.kind = "join";
    step.summary = Text::tr("Waits for every part");
    return std::make_shared<JoinStep>(splits.value(splits.size() - 1));
}

Step readStep(const Section& settings, const Flow& flow, OpenSplits& splits, replies::KafkaSettings& kafka) {
    Step step{.name = settings.name("name"), .atOnce = UsualAtOnce};
    if (flow.step(step.name))
        settings.mistake("name", Text::tr("The flow has a step \"%1\" already.").arg(step.name));
    step.task = readTask(settings, step, splits, kafka);
    step.scope = splits.value(splits.size() - 1);
    if (step.kind == "join" && !splits.isEmpty()) {
        if (!flow.next(step.scope))
            settings.mistake("join", Text::tr("There is no step between the split and this join."));
        step.scope = flow.step(splits.takeLast())->scope;
    } else if (splits.isEmpty() && settings.flag("on_error")) {
        step.scope = ErrorScope;
    }
    if (step.kind == "split")
        splits << step.name;

    step.retry = settings.has("retry") ? policies::readRetrySchedule(settings.section("retry"))
                                       : flow.composite.references.value(step.name).retry;
    step.whenStatus = settings.texts("when_status");
    step.setStatus = settings.text("set_status");
    step.skipUntil = settings.text("skip_until");
    const Section fields = settings.section("add_fields");
    for (const QString& name : fields.keys()) {
        if (name == "error" || name == "parent" || name.contains('.'))
            fields.mistake(name, Text::tr("An added field cannot be named \"%1\".").arg(name));
        step.addFields.insert(name, fields.requiredText(name));
    }
    return step;
}

void readSteps(const Section& settings, Flow& flow, replies::KafkaSettings& kafka) {
    const std::vector<Section> sections = settings.sections("step");
    OpenSplits splits;
    for (const Section& section : sections)
        flow.steps.push_back(readStep(section, flow, splits, kafka));
    if (!flow.next({}))
        settings.mistake("name", Text::tr("The flow has no [[flow.step]] to start with."));
    for (size_t index = 0; index < sections.size(); ++index) {
        const Step& step = flow.steps[index];
        if (splits.contains(step.name))
            sections[index].mistake("split", Text::tr("This split has no join."));
        const Step* target = step.skipUntil.isEmpty()
                                 ? nullptr
                                 : sections[index].checked("skip_until", flow.stepIn(step.scope, step.skipUntil));
        if (target && target <= &step)
            sections[index].mistake("skip_until", Text::tr("\"skip_until\" must name a later step."));
    }
}

void readErrorHandling(const Section& settings, Flow& flow) {
    const bool hasErrorSteps = flow.next(ErrorScope) != nullptr;
    if (!hasErrorSteps && !settings.has("on_error"))
        return;
    // In the order of ErrorHandling::Then.
    const QStringList choices{"park", "retry", "continue", "abort"};
    const Section handling = settings.section("on_error");
    flow.onError = {handling.text("flow"), ErrorHandling::Then(choices.indexOf(handling.choice("then", choices)))};
    if (hasErrorSteps != flow.onError->flow.isEmpty())
        settings.mistake("on_error", Text::tr("Errors go either to another \"flow\" or to steps with "
                                              "\"on_error = true\". Give one of the two."));
}

Flow readFlow(const Section& settings, replies::KafkaSettings& kafka) {
    Flow flow{.name = settings.name("name"), .orderKey = readTemplate(settings, "order_key", Template::Use::Text)};
    const QString policiesFile = settings.path("policies");
    const QString bindingsFile = settings.path("bindings");
    if (!policiesFile.isEmpty())
        flow.policies = settings.checked("policies", policies::readFaultPolicies(policiesFile, bindingsFile));
    else if (!bindingsFile.isEmpty())
        settings.mistake("bindings", Text::tr("Bindings need \"policies\" to bind."));
    if (const QString file = settings.path("composite"); !file.isEmpty())
        flow.composite = settings.checked("composite", policies::readComposite(file));
    const Section recovery = settings.section("recovery");
    flow.recovery = {int(recovery.number("rounds", policies::UsualRecovery.count, 0, 100)),
                     recovery.seconds("interval", policies::UsualRecovery.interval)};
    readSteps(settings, flow, kafka);
    readErrorHandling(settings, flow);
    return flow;
}

} // namespace

void readFlows(const Section& root, Configuration& configuration) {
    const std::vector<Section> sections = root.sections("flow");
    for (const Section& section : sections) {
        Flow flow = readFlow(section, configuration.kafka);
        if (configuration.flow(flow.name))
            section.mistake("name", Text::tr("There is a flow \"%1\" already.").arg(flow.name));
        configuration.flows.push_back(std::move(flow));
    }
    for (size_t index = 0; index < sections.size(); ++index) {
        const QString handler = configuration.flows[index].onError.value_or(ErrorHandling{}).flow;
        if (!handler.isEmpty() && !configuration.flow(handler))
            sections[index].mistake("on_error", Text::tr("There is no flow \"%1\".").arg(handler));
        if (handler == configuration.flows[index].name)
            sections[index].mistake(
                "on_error",
                Text::tr("A flow cannot be its own error handler: it would do its work again under new keys."));
    }
}

} // namespace redrive::engine::flows
