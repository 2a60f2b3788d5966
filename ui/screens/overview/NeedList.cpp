#include "ui/screens/overview/NeedList.h"

#include "core/desk/Cases.h"
#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QScrollArea>

namespace redrive::ui {

namespace {

/// An approval is read before it is given, so it opens in its queue.
bool leadsToPreview(const desk::Need& need) {
    return need.action == desk::Action::Retry;
}

} // namespace

NeedList::NeedList(Context context)
    : m_context(context), m_rest(new Label({}, Label::Look::Small)), m_empty(paragraph({}, Label::Look::Muted)) {
    constexpr size_t MostLines = 8;
    setObjectName("card");
    QBoxLayout* lines = column({}, 0);
    for (size_t number = 0; number < MostLines; ++number) {
        Line line{nullptr,
                  new Label({}, Label::Look::Strong),
                  new Label({}, Label::Look::Muted),
                  new Label,
                  new Label({}, Label::Look::Muted),
                  button({}, ButtonLook::Plain, QString("need%1").arg(number + 1))};
        line.amounts->setAlignment(Qt::AlignRight);
        line.age->setAlignment(Qt::AlignRight);
        line.go->setMinimumWidth(88);
        line.go->setAutoDefault(true);
        line.frame = framed(column(
            {rule(), row({{column({line.title, line.causes}, 1), 1}, column({line.amounts, line.age}, 1), line.go}, 14,
                         {14, 7, 12, 7})},
            0));
        connect(line.go, &QPushButton::clicked, this, [this, number] { follow(m_needs[number]); });
        lines->addWidget(line.frame);
        m_lines.push_back(line);
    }
    lines->addStretch();
    m_list = scrolled(lines);
    m_empty->setAlignment(Qt::AlignCenter);
    m_rest->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    setLayout(column({row({new Label(tr("Needs you first"), Label::Look::Strong), {m_rest, 1}}, 8, {14, 12, 14, 9}),
                      {m_list, 1},
                      {m_empty, 1}},
                     0, {0, 0, 0, 4}));
    setPlaceholder(tr("Reading…"));
}

void NeedList::setPlaceholder(const QString& text) {
    m_empty->setOrHide(text);
    m_list->setVisible(text.isEmpty());
    m_rest->setVisible(text.isEmpty());
}

void NeedList::setNeeds(std::vector<desk::Need> needs) {
    m_needs = std::move(needs);
    for (size_t number = 0; number < m_lines.size(); ++number) {
        const Line& line = m_lines[number];
        line.frame->setVisible(number < m_needs.size());
        if (number >= m_needs.size())
            continue;
        const desk::Need& need = m_needs[number];
        line.title->setText(need.title);
        line.causes->setText(clipped(need.causes, 200));
        line.amounts->setText(moneyText(need.amounts));
        line.age->setText(tr("oldest %1").arg(durationText(m_context.session.now() - need.oldest)));
        line.go->setText(leadsToPreview(need) ? tr("Review…") : tr("Open"));
        line.go->setAccessibleDescription(dotted({need.title, need.causes}));
    }
    m_rest->setText(m_needs.size() > m_lines.size()
                        ? tr("The first %1 of %2, by money and age").arg(m_lines.size()).arg(m_needs.size())
                        : tr("By money and age"));
    setPlaceholder(m_needs.empty() ? tr("All clear. Nothing is waiting for you.") : QString());
}

void NeedList::step(int by) {
    const auto focused = std::ranges::find_if(m_lines, [](const Line& line) { return line.go->hasFocus(); });
    const qsizetype next = focused == m_lines.end() ? 0 : focused - m_lines.begin() + by;
    if (next < 0 || next >= std::min(std::ssize(m_lines), std::ssize(m_needs)))
        return;
    m_lines[next].go->setFocus();
    m_list->ensureWidgetVisible(m_lines[next].frame, 0, 0);
}

void NeedList::follow(const desk::Need& need) {
    if (!leadsToPreview(need))
        return m_context.navigator.showQueue(need.queue, need.filter);
    m_context.session.read(
        this,
        [need](desk::Desk& desk) {
            return desk::Filter::parse(need.filter).and_then([&](const desk::Filter& filter) {
                return desk::findCases(desk, need.queue, filter);
            });
        },
        [this, need](const Result<desk::CaseRefs>& refs) {
            if (!refs || refs->empty())
                return m_context.navigator.notify(refs ? tr("Those cases are no longer ready.") : refs.error().message);
            (new PlanDialog(m_context, need.queue, {.choices = desk::choose(*refs, *need.action)}, false, this))
                ->open();
        });
}

} // namespace redrive::ui
