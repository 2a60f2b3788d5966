#include "ui/screens/controls/DateScreen.h"

#include "core/desk/Cases.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/controls/PendingChanges.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

#include <QCheckBox>
#include <QDateEdit>
#include <QScrollArea>

namespace redrive::ui {

using desk::ServerChange;

namespace {

Columns<ServerChange> dateHistoryColumns(const Session& session) {
    return {
        {{.id = "title", .title = Text::tr("Changes in the last 30 days"), .width = 260, .stretch = 1},
         [](const ServerChange& change) { return Cell{.text = change.title}; }},
        {{.id = "user", .title = Text::tr("By"), .width = 160},
         [](const ServerChange& change) { return Cell{.text = change.user}; }},
        {{.id = "at", .title = Text::tr("When"), .width = 220},
         [&session](const ServerChange& change) { return Cell{.text = fullTime(change.at, session)}; }},
    };
}

Result<std::vector<ServerChange>> recentDateChanges(desk::Desk& desk, Instant now) {
    auto changes = desk::serverChanges(desk, now - std::chrono::days(30), now + std::chrono::minutes(1));
    if (changes) {
        std::erase_if(*changes,
                      [](const ServerChange& change) { return change.kind != ServerChange::Kind::BusinessDate; });
        std::ranges::reverse(*changes);
    }
    return changes;
}

/// Those of `refs` that are open commands.
Result<desk::CaseRefs> openCommandsAmong(desk::Desk& desk, desk::CaseRefs refs) {
    std::ranges::sort(refs);
    auto commands = desk::findCases(desk, desk::Queue::Commands, {});
    if (commands)
        std::erase_if(*commands, [&](desk::CaseRef ref) { return !std::ranges::binary_search(refs, ref); });
    return commands;
}

} // namespace

DateScreen::DateScreen(Context context)
    : Screen(context), m_previewQuery(new Query(session, this)), m_historyQuery(new Query(session, this)),
      m_history(new ListModel<ServerChange>(dateHistoryColumns(session), this)),
      m_pending(new PendingChanges(context, desk::DateChangeCause)), m_result(new Banner), m_date(new QDateEdit),
      m_effect(paragraph()), m_warning(new Banner),
      m_understood(new QCheckBox(tr("I have read this, and want to move the date"))), m_reason(reasonField()),
      m_move(offer("move", {}, {}, [this] { moveDate(); })),
      m_change(fail(ErrorCode::Unavailable, tr("Working out what this would do…"))) {
    m_date->setAccessibleName(tr("New business date"));
    m_date->setLocale(QLocale::c());
    m_date->setDisplayFormat("d MMM yyyy");
    m_date->setCalendarPopup(true);
    m_date->setFixedWidth(150);
    m_effect->setObjectName("effect");
    auto* history = new Table(m_history, "dateChanges", tr("Changes of the business date"));
    history->setPlaceholder(tr("No changes seen"));
    history->setMinimumHeight(history->heightFor(3));

    auto* figures = row({{figureCard(tr("Business date"), m_business), 1},
                         {figureCard(tr("The tenant's calendar"), m_calendar), 1},
                         {figureCard(tr("Close-of-business date"), m_cob), 1}},
                        10);
    auto* form =
        column({row({new Label(tr("Move the business date"), Label::Look::Strong), Stretch(), serverMarks(session)}),
                row({m_date, {m_effect, 1}}, 12), m_warning, m_understood,
                row({{m_reason, 1}, actionButton(m_move, ButtonLook::Primary)})},
               10);
    setLayout(column({scrolled(column({figures, m_pending, m_result, card(form), {history, 1}}, 10, ScreenMargins))}));
    setFocusProxy(m_reason);

    connect(m_date, &QDateEdit::dateChanged, this, [this] {
        m_picked = true;
        m_change = fail(ErrorCode::Unavailable, tr("Working out what this would do…"));
        m_previewQuery->drop();
        present();
        preview();
    });
    connect(m_understood, &QCheckBox::toggled, this, &DateScreen::present);
    connect(m_reason, &QLineEdit::textChanged, this, &DateScreen::present);
    connect(m_reason, &QLineEdit::returnPressed, m_move, &QAction::trigger);
}

QWidget* DateScreen::figureCard(const QString& title, Figure& figure) {
    figure = {new Label({}, Label::Look::Figure), new Label({}, Label::Look::Muted)};
    return card(column({new Label(title, Label::Look::Muted), figure.value, figure.note}, 3));
}

void DateScreen::refresh() {
    showFigures();
    if (!m_picked) {
        const QSignalBlocker quiet(m_date);
        m_date->setDate(session.status().calendarDay);
    }
    present();
    preview();
    m_pending->refresh();
    m_historyQuery->askAgain([now = session.now()](desk::Desk& desk) { return recentDateChanges(desk, now); },
                             [this](Result<std::vector<ServerChange>> changes) {
                                 if (!changes)
                                     return emit session.failed(changes.error());
                                 m_history->setRows(std::move(*changes));
                             });
}

void DateScreen::showFigures() {
    const client::Settings& settings = session.settings();
    const auto dateOrDash = [](QDate date) { return date.isValid() ? dateText(date) : QStringLiteral("—"); };
    m_business.value->setText(dateOrDash(settings.businessDate));
    m_business.note->setText(tr("The day that work is booked on · %1").arg(dateStanding(session.status())));
    m_calendar.value->setText(dateOrDash(session.status().calendarDay));
    m_calendar.note->setText(tr("Today in %1").arg(QString::fromUtf8(session.account().timeZone.id())));
    m_cob.value->setText(dateOrDash(settings.cobDate));
    m_cob.note->setText(tr("The day that the night's jobs work on"));
}

void DateScreen::preview() {
    m_previewQuery->askAgain([to = m_date->date()](desk::Desk& desk) { return desk::previewDateChange(desk, to); },
                             [this](Result<desk::DateChange> change) {
                                 // A confirmation holds only for the warning that was read.
                                 const bool same =
                                     change && m_change && change->from == m_change->from && change->to == m_change->to;
                                 m_change = std::move(change);
                                 if (!same)
                                     m_understood->setChecked(false);
                                 present();
                             });
}

void DateScreen::present() {
    const bool stays = m_date->date() == session.settings().businessDate && session.settings().businessDateOn;
    const bool warns = !stays && m_change && !m_change->warning.isEmpty();
    QString whyNot = session.whyNotSend();
    QStringList effect;
    if (stays || !m_change) {
        whyNot = stays ? tr("That is the business date now. Pick another to see what it would do.")
                       : m_change.error().message;
        effect << whyNot;
    } else {
        if (!m_change->unblocked.empty() || m_change->blocked.empty())
            effect << tr("Unblocks %1.").arg(casesText(qint64(m_change->unblocked.size())));
        if (!m_change->blocked.empty())
            effect << tr("Blocks %1 again.").arg(casesText(qint64(m_change->blocked.size())));
        effect << m_change->remark;
    }
    m_effect->setText(effect.join(' ').trimmed());
    if (warns)
        m_warning->say({.tone = desk::Tone::Warning, .text = m_change->warning});
    else
        m_warning->hide();
    m_understood->setVisible(warns);

    if (whyNot.isEmpty() && warns && !m_understood->isChecked())
        whyNot = tr("Confirm the warning first.");
    if (whyNot.isEmpty() && m_reason->text().trimmed().isEmpty())
        whyNot = tr("Give a reason. It is kept in the journal.");
    m_move->setText(tr("Move to %1").arg(dateText(m_date->date())));
    setWhyNot(m_move, m_moving ? tr("The date is being moved.") : whyNot);
}

void DateScreen::moveDate() {
    if (!m_move->isEnabled())
        return;
    m_moving = true;
    present();
    session.change(
        this,
        [change = *m_change, reason = m_reason->text().trimmed(), confirmed = m_understood->isChecked()](
            desk::Desk& desk) { return desk::changeBusinessDate(desk, change, reason, confirmed); },
        [this, change = *m_change](const Result<desk::Applied>& applied) {
            m_moving = false;
            m_result->hide();
            if (applied)
                m_reason->clear();
            if (!applied)
                m_result->say({.tone = desk::Tone::Bad,
                               .lead = tr("The change did not go through"),
                               .text = applied.error().message});
            else if (*applied == desk::Applied::Done)
                offerRetry(change);
            session.syncNow();
            present();
        });
}

void DateScreen::offerRetry(const desk::DateChange& change) {
    session.read(
        this, [refs = change.unblocked](desk::Desk& desk) { return openCommandsAmong(desk, refs); },
        [this, to = change.to](const Result<desk::CaseRefs>& commands) {
            Banner::Message message{.tone = desk::Tone::Good,
                                    .lead = tr("The business date is now %1").arg(dateText(to))};
            if (commands && !commands->empty()) {
                message.text = tr("The commands that waited for it are not sent by themselves.");
                message.deed = tr("Retry %1…").arg(countText(qint64(commands->size()), tr("command"), tr("commands")));
                message.onDeed = [this, refs = *commands] {
                    auto* plan = new PlanDialog({session, navigator}, desk::Queue::Commands,
                                                {.choices = desk::choose(refs, desk::Action::Retry)}, false, this);
                    connect(plan, &QDialog::accepted, this, [this] {
                        m_result->hide();
                        navigator.showScreen(desk::nameOf(desk::Queue::Commands));
                    });
                    plan->open();
                };
            }
            m_result->say(std::move(message));
            m_result->focusDeed();
        });
}

} // namespace redrive::ui
