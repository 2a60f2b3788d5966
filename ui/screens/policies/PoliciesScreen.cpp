#include "ui/screens/policies/PoliciesScreen.h"

#include "core/domain/Text.h"
#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/policies/CallTimeline.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QScrollArea>

namespace redrive::ui {

namespace {

using StepGroup = std::vector<const client::FlowStep*>;

/// Steps whose faults go the same way are shown once.
std::vector<StepGroup> groupsOf(const client::Flow& flow) {
    std::vector<StepGroup> groups;
    for (const client::FlowStep& step : flow.steps) {
        const auto alike = std::ranges::find_if(groups, [&](const StepGroup& group) {
            // The timeout shows only beside retries.
            const bool retries =
                std::ranges::any_of(step.rules, [](const client::FaultRule& rule) { return rule.calls.size() > 1; });
            return group.front()->rules == step.rules && (!retries || group.front()->timeout == step.timeout);
        });
        (alike == groups.end() ? groups.emplace_back() : *alike).push_back(&step);
    }
    return groups;
}

QWidget* ruleRow(const client::FaultRule& rule, Duration timeout) {
    const QString source = rule.policy.isEmpty()
                               ? QString()
                               : PoliciesScreen::tr("%1, line %2").arg(rule.policy, QString::number(rule.line));
    QBoxLayout* when = column({paragraph(rule.when, Label::Look::Strong)}, 3);
    if (!source.isEmpty())
        when->addWidget(paragraph(source, Label::Look::Small));
    when->addStretch();
    QBoxLayout* then = column({paragraph(rule.then)}, 6);
    if (rule.calls.size() > 1) {
        if (rule.calls.back().at > Duration{})
            then->addWidget(new CallTimeline(rule.calls));
        const QString whole =
            timeout > Duration{} && rule.callCount
                ? PoliciesScreen::tr("%1 in all if each call takes its %2")
                      .arg(fineDurationText(rule.waiting + timeout * *rule.callCount), fineDurationText(timeout))
                : QString();
        then->addWidget(paragraph(dotted({rule.worstCase, whole}), Label::Look::Muted));
    }
    then->addStretch();
    QFrame* left = framed(when);
    left->setFixedWidth(300);
    return framed(row({left, {then, 1}}, 24, {0, 10, 0, 10}), "faultRule");
}

QWidget* flowCard(const client::Flow& flow) {
    QBoxLayout* lines =
        column({new Label(flow.name, Label::Look::Title),
                new Label(flow.policyFile.isEmpty() ? PoliciesScreen::tr("No policy file") : flow.policyFile,
                          Label::Look::Muted)},
               0, {16, 14, 16, 6});
    if (!flow.warnings.isEmpty()) {
        auto* banner = new Banner;
        lines->addSpacing(12);
        lines->addWidget(banner);
        banner->say(
            {.tone = desk::Tone::Warning,
             .lead = countText(flow.warnings.size(), PoliciesScreen::tr("warning"), PoliciesScreen::tr("warnings")),
             .text = flow.warnings.join('\n').remove(flow.policyFile.left(flow.policyFile.lastIndexOf('/') + 1))});
    }
    for (const StepGroup& group : groupsOf(flow)) {
        QStringList names;
        for (const client::FlowStep* step : group)
            names << step->name;
        lines->addSpacing(16);
        lines->addWidget(new Label(
            dotted({names.size() > 1 ? PoliciesScreen::tr("STEPS") : PoliciesScreen::tr("STEP"), names.join(", ")}),
            Label::Look::Section));
        lines->addSpacing(6);
        for (const client::FaultRule& each : group.front()->rules) {
            lines->addWidget(rule());
            lines->addWidget(ruleRow(each, group.front()->timeout));
        }
    }
    return card(lines);
}

} // namespace

PoliciesScreen::PoliciesScreen(Context context)
    : Screen(context), m_note(paragraph(tr("Reading the engine's flows…"), Label::Look::Muted)),
      m_cards(column({}, 12)) {
    m_note->setObjectName("note");
    setLayout(column({scrolled(column({m_note, m_cards, Stretch()}, 12, ScreenMargins))}));
}

void PoliciesScreen::refresh() {
    if (std::exchange(m_fetching, true))
        return;
    session.fetch(
        this, [](desk::Desk& desk) { return client::readFlows(desk.api()); },
        [this](Result<std::vector<client::Flow>> flows) {
            m_fetching = false;
            if (flows)
                present(std::move(*flows));
            else
                m_note->setText(tr("The policies cannot be read now. %1").arg(flows.error().message));
        });
}

void PoliciesScreen::present(std::vector<client::Flow> flows) {
    m_note->setText(
        flows.empty()
            ? tr("This engine has no flows. They are set in its configuration file, redrive.toml.")
            : tr("The first rule that fits a fault decides. On a timeline, a full dot is a try, a hollow one a step's "
                 "own retry, and an amber one a round of recovery. The engine reads these files when it starts."));
    if (flows == m_flows)
        return;
    m_flows = std::move(flows);
    clearLayout(m_cards);
    for (const client::Flow& flow : m_flows)
        m_cards->addWidget(flowCard(flow));
}

} // namespace redrive::ui
