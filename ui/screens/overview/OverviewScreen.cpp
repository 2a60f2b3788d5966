#include "ui/screens/overview/OverviewScreen.h"

#include "core/desk/team/Views.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/overview/ChartCard.h"
#include "ui/screens/overview/HealthPanel.h"
#include "ui/screens/overview/NeedList.h"
#include "ui/screens/overview/Tile.h"
#include "ui/screens/team/HandoverDialog.h"
#include "ui/widgets/ChartView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layouts.h"

#include <QActionGroup>
#include <QComboBox>
#include <QGridLayout>
#include <QMenu>
#include <QScrollArea>
#include <QSettings>

namespace redrive::ui {

using desk::ChartKind;

OverviewScreen::OverviewScreen(Context context)
    : Screen(context), m_query(new Query(session, this)), m_open(new Tile(tr("Open cases"), "openCases")),
      m_money(new Tile(tr("Money held up"), "heldUp")), m_approvals(new Tile(tr("Awaiting approval"), "awaiting")),
      m_retries(new Tile(tr("Retry success, 7 days"), "retrySuccess")),
      m_queue(choice(tr("Queue to chart"), "chartQueue")), m_range(choice(tr("Range of the charts"), "range")),
      m_needs(new NeedList(context)) {
    offer("next", tr("Next thing that needs you"), {Qt::Key_J}, [this] { m_needs->step(1); });
    offer("previous", tr("Previous thing that needs you"), {Qt::Key_K}, [this] { m_needs->step(-1); });
    offer("chart", tr("Walk the bars with the arrow keys"), {Qt::Key_C},
          [this] { m_places.front().card->view().setFocus(Qt::ShortcutFocusReason); });
    QAction* handOver = offer("handover", tr("Hand over…"), {Qt::Key_H},
                              [this] { (new HandoverDialog({session, navigator}, this))->open(); });
    auto* health = new HealthPanel(session);
    offer("health", tr("Check health now"), {}, [health] { health->checkNow(); });
    for (const desk::Queue queue : desk::AllQueues)
        m_queue->addItem(desk::titleOf(queue), int(queue));
    offerRanges();

    auto* grid = new QGridLayout;
    grid->setSpacing(10);
    grid->addWidget(addCard("failures", tr("Failures chart"),
                            {{ChartKind::Failures, tr("By recovered or open")}, {ChartKind::Causes, tr("By cause")}}),
                    0, 0);
    grid->addWidget(
        addCard("retries", tr("Retries chart"),
                {{ChartKind::RetrySuccess, tr("Retry success rate")}, {ChartKind::RetryRate, tr("Retry rate")}}),
        0, 1);
    grid->addWidget(m_needs, 1, 0);
    grid->addWidget(
        addCard("resolved", tr("Resolved cases chart"),
                {{ChartKind::TimeToResolve, tr("Time to resolve")}, {ChartKind::Attempts, tr("Attempts needed")}}),
        1, 1);
    grid->setColumnStretch(0, 8);
    grid->setColumnStretch(1, 5);
    for (const int line : {0, 1})
        grid->setRowStretch(line, 1);
    for (int item = 0; item < grid->count(); ++item)
        grid->itemAt(item)->widget()->setSizePolicy(QSizePolicy::Ignored, QSizePolicy::Ignored);
    grid->setRowMinimumHeight(0, 200);
    grid->setRowMinimumHeight(1, 200);
    setLayout(row({scrolled(column({row({{m_open, 4}, {m_money, 6}, {m_approvals, 5}, {m_retries, 4}}, 10),
                                    health,
                                    row({m_queue, m_range, Stretch(), actionButton(handOver)}),
                                    {grid, 1}},
                                   10, ScreenMargins))}));
    connectTiles();
    for (const QComboBox* picker : {m_queue, m_range}) {
        connect(picker, &QComboBox::currentIndexChanged, this, [this] {
            QSettings().setValue("overview/range", m_range->currentIndex());
            for (const Place& place : m_places)
                draw(place);
        });
    }
}

void OverviewScreen::offerRanges() {
    for (const int hours : {1, 6, 24, 48, 7 * 24, 30 * 24, 90 * 24})
        m_range->addItem(hours == 1 ? tr("Last hour")
                                    : tr("Last %1").arg(desk::Range::last(std::chrono::hours(hours)).spanText()),
                         hours);
    const auto pick = [this](int index) { m_range->setCurrentIndex(std::clamp(index, 0, m_range->count() - 1)); };
    pick(QSettings().value("overview/range", m_range->findData(7 * 24)).toInt());
    offer("shorter", tr("Chart a shorter range"), {Qt::Key_BracketLeft},
          [this, pick] { pick(m_range->currentIndex() - 1); });
    offer("longer", tr("Chart a longer range"), {Qt::Key_BracketRight},
          [this, pick] { pick(m_range->currentIndex() + 1); });
}

ChartCard* OverviewScreen::addCard(const QString& name, const QString& title, const Alternatives& alternatives) {
    auto* card = new ChartCard({session, navigator}, name);
    QMenu& menu = card->menu();
    auto* kinds = new QActionGroup(card);
    for (const auto& alternative : alternatives) {
        QAction* action = kinds->addAction(alternative.second);
        action->setObjectName(desk::nameOf(alternative.first));
        action->setCheckable(true);
        connect(action, &QAction::triggered, this, [this, kind = alternative.first, number = m_places.size()] {
            m_places[number].kind = kind;
            draw(m_places[number]);
        });
    }
    kinds->actions().constFirst()->setChecked(true);
    menu.insertActions(menu.insertSeparator(menu.actions().constFirst()), kinds->actions());
    menu.setTitle(title);
    addAction(menu.menuAction());
    m_places.push_back({card, alternatives.first().first});
    draw(m_places.back());
    return card;
}

void OverviewScreen::draw(const Place& place) {
    const auto queue = desk::Queue(m_queue->currentData().toInt());
    const desk::Range range = desk::Range::last(std::chrono::hours(m_range->currentData().toInt()));
    place.card->setSource(
        [kind = place.kind, queue, range](desk::Desk& desk) { return desk::makeChart(desk, kind, queue, range); });
}

desk::Queue OverviewScreen::queueWithMost(int desk::QueueFigures::* figure) const {
    return std::ranges::max(desk::AllQueues, {},
                            [&](desk::Queue queue) { return m_figures.queues.value(queue).*figure; });
}

void OverviewScreen::connectTiles() {
    connect(m_open, &Tile::clicked, this, [this] {
        if (m_figures.all.fresh > 0)
            navigator.showQueue(queueWithMost(&desk::QueueFigures::fresh),
                                desk::newSince(*session.lastVisit(), session.account().timeZone));
        else
            navigator.showQueue(queueWithMost(&desk::QueueFigures::open), {});
    });
    connect(m_money, &Tile::clicked, this,
            [this] { navigator.showQueue(queueWithMost(&desk::QueueFigures::withMoney), "amount>0"); });
    connect(m_approvals, &Tile::clicked, this, [this] { navigator.showQueue(desk::Queue::Approvals, {}); });
    connect(m_retries, &Tile::clicked, this, [this] {
        const desk::Buckets week(desk::Range::last(std::chrono::weeks(1)), session.now(), session.account().timeZone);
        navigator.showQueue(desk::Queue::Commands, "state:any retried:" + week.filterValue(0, week.size() - 1));
    });
}

void OverviewScreen::refresh() {
    for (const Place& place : m_places)
        place.card->refresh();
    m_query->askAgain([visit = session.lastVisit()](desk::Desk& desk) { return desk::overview(desk, visit); },
                      [this](Result<desk::Overview> figures) {
                          if (!figures)
                              m_needs->setPlaceholder(figures.error().message);
                          else if (figures->all.open == 0 && !session.status().syncedAt)
                              m_needs->setPlaceholder(session.syncError() ? session.syncError()->message
                                                                          : tr("Reading…"));
                          else
                              present(std::move(*figures));
                      });
}

void OverviewScreen::present(desk::Overview figures) {
    m_needs->setNeeds(std::move(figures.needs));
    m_figures = std::move(figures);
    const auto oldest = [this](const desk::QueueFigures& cases) {
        return cases.oldest ? tr("oldest %1").arg(durationText(m_figures.now - *cases.oldest))
                            : tr("nothing is waiting");
    };
    const desk::QueueFigures& all = m_figures.all;
    m_open->set(countText(all.open),
                all.fresh > 0 ? tr("%1 new since your last visit").arg(countText(all.fresh)) : oldest(all));

    // Currencies cannot be compared, so the largest figure leads.
    Totals others = m_figures.heldUp;
    if (const auto largest = std::max_element(others.begin(), others.end()); largest == others.end()) {
        m_money->set(tr("None"), tr("no open case carries an amount"));
    } else {
        const QString lead = moneyText(*largest, largest.key());
        others.erase(largest);
        m_money->set(lead, others.isEmpty() ? tr("in %1").arg(casesText(all.withMoney))
                                            : tr("and %1").arg(moneyText(others)));
    }

    const desk::QueueFigures approvals = m_figures.queues.value(desk::Queue::Approvals);
    m_approvals->set(countText(approvals.open),
                     dotted({approvals.open > 0 ? tr("%1 ready for you").arg(countText(approvals.ready)) : QString(),
                             oldest(approvals)}));
    const desk::Share retries = m_figures.retrySuccess;
    m_retries->set(
        retries.text(),
        retries.whole == 0
            ? tr("nothing was retried")
            : tr("%1 of %2").arg(countText(retries.part), countText(retries.whole, tr("retry"), tr("retries"))));
}

} // namespace redrive::ui
