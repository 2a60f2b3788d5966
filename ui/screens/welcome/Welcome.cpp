#include "ui/screens/welcome/Welcome.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/ProgressBar.h"
#include "ui/widgets/Theme.h"

#include <QScrollArea>

#include <QPainter>

namespace redrive::ui {

namespace {

class Picture : public QWidget {
public:
    Picture(QIcon icon, int size) : m_icon(std::move(icon)) { setFixedSize(size, size); }

protected:
    void paintEvent(QPaintEvent* /*event*/) override {
        QPainter painter(this);
        m_icon.paint(&painter, rect());
    }

private:
    QIcon m_icon;
};

QWidget* choiceCard(const QString& picture, const QString& title, const QString& text, QPushButton* deed) {
    deed->setFixedWidth(150);
    deed->setAutoDefault(true);
    auto* words = column({new Label(title, Label::Look::Strong), paragraph(text, Label::Look::Muted)}, 3);
    return card(row({new Picture(icon(picture), 26), {words, 1}, deed}, 16));
}

} // namespace

Welcome::Welcome() : m_problem(new Banner), m_doing(new Label({}, Label::Look::Muted)), m_progress(new ProgressBar) {
    QPushButton* sample = button(tr("Open the sample"), ButtonLook::Primary, "sample");
    QPushButton* server = button(tr("Connect…"), ButtonLook::Plain, "server");
    QPushButton* embedded = button(tr("Start the engine"), ButtonLook::Plain, "embedded");
    connect(sample, &QPushButton::clicked, this, &Welcome::sampleChosen);
    connect(server, &QPushButton::clicked, this, &Welcome::serverChosen);
    connect(embedded, &QPushButton::clicked, this, &Welcome::embeddedChosen);
    m_saved = column({}, 8);
    m_savedArea = card(column({scrolled(m_saved)}));
    m_choices = framed(column(
        {m_savedArea,
         choiceCard(
             "sample", tr("Try the sample bank"),
             tr("A month of made-up traffic, and a business date that nobody has moved yet. Nothing here is real."),
             sample),
         choiceCard("server", tr("Connect to a server"),
                    tr("Apache Fineract, or a Redrive engine that your team runs."), server),
         choiceCard("engine", tr("Use the embedded engine"), tr("An engine on this machine, which starts empty."),
                    embedded)},
        10));
    m_choices->setFocusProxy(sample);
    m_waiting = framed(column({m_doing, m_progress}));
    auto* name = column({new Label("Redrive", Label::Look::Figure),
                         new Label(tr("See why it failed. Retry it safely. Never pay twice."), Label::Look::Muted)},
                        2);
    QFrame* middle =
        framed(column({row({new Picture(applicationIcon(), 56), {name, 1}}, 16), m_problem, m_choices, m_waiting}, 22));
    middle->setFixedWidth(640);
    setLayout(column({Stretch(), row({Stretch(), middle, Stretch()}), Stretch()}, 0, {0, 0, 0, 60}));
    listSaved({});
    showProgress({});
}

void Welcome::listSaved(const std::vector<client::Connection>& saved) {
    constexpr int RowHeight = 46;
    constexpr int MostRows = 4;
    clearLayout(m_saved);
    for (const client::Connection& connection : saved) {
        auto* mark = new Pill(connection.label);
        mark->setFill(QColor(connection.colour));
        QPushButton* edit = button(tr("Edit…"), ButtonLook::Link, "edit:" + connection.name);
        QPushButton* open = button(tr("Open"), ButtonLook::Plain, "open:" + connection.name);
        open->setFixedWidth(150);
        open->setAutoDefault(true);
        connect(edit, &QPushButton::clicked, this, [this, connection] { emit editChosen(connection); });
        connect(open, &QPushButton::clicked, this, [this, connection] { emit savedChosen(connection); });
        auto* words = column(
            {row({new Label(connection.name, Label::Look::Strong), mark, Stretch()}),
             new Label(dotted({connection.url.authority(), connection.tenant, connection.user}), Label::Look::Muted)},
            1);
        m_saved->addLayout(row({new Picture(icon("server"), 26), {words, 1}, edit, open}, 16));
    }
    m_savedArea->setFixedHeight(std::min(int(saved.size()), MostRows) * RowHeight + 24);
    m_savedArea->setHidden(saved.empty());
}

void Welcome::offerChoices(const QString& problem) {
    if (problem.isEmpty())
        m_problem->hide();
    else
        m_problem->say({.tone = desk::Tone::Bad, .text = problem});
    m_waiting->hide();
    m_choices->show();
    m_choices->setFocus();
}

void Welcome::showProgress(const QString& text, qint64 done, qint64 total) {
    m_problem->hide();
    m_choices->hide();
    m_waiting->show();
    m_doing->setText(text);
    m_progress->setVisible(total > 0);
    m_progress->setShares({{desk::Tone::Info, done}}, total);
}

} // namespace redrive::ui
