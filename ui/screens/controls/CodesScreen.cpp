#include "ui/screens/controls/CodesScreen.h"

#include "core/domain/Recoverability.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/controls/PendingChanges.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::CodeUse;

namespace {

QStringList codesWithout(QStringList codes, const QStringList& others) {
    codes.removeIf([&](const QString& code) { return others.contains(code); });
    return codes;
}

} // namespace

CodesScreen::CodesScreen(Context context)
    : Screen(context), m_base(session.settings().recoverableCodes), m_draft(m_base), m_query(new Query(session, this)),
      m_uses(new ListModel<CodeUse>(columns(), this)),
      m_table(new Table(m_uses, "codes", tr("Error codes"), Table::TwoLines)),
      m_pending(new PendingChanges(context, desk::SettingChangeCause)), m_notice(new Banner),
      m_error(paragraph({}, Label::Look::Error)), m_newCode(field(tr("Another code, such as error.msg.…"), "newCode")),
      m_length(new Label({}, Label::Look::Muted)), m_changes(new Label({}, Label::Look::Strong)),
      m_reason(reasonField()), m_discard(offer("discard", tr("Discard changes"), {},
                                               [this] {
                                                   m_draft = m_base;
                                                   refresh();
                                               })),
      m_save(offer("save", tr("Save the list"), {QKeySequence::Save}, [this] { save(); })) {
    QAction* tick = offer("tick", tr("Tick or untick"), {Qt::Key_Space}, [this] { toggle(m_table->cursorRow()); });
    tick->setShortcutContext(Qt::WidgetShortcut);
    m_table->addAction(tick);
    m_table->setPlaceholder(tr("No codes yet"), tr("Codes seen in failures are suggested here."));
    m_error->setObjectName("error");
    m_error->hide();
    QPushButton* add = button(tr("Add"), ButtonLook::Plain, "addCode");
    auto* about =
        paragraph(tr("A failure with a ticked code frees its idempotency key, so the sender's own retry can run. "
                     "Any other failure is stored, and replayed to every retry under its key. A change holds "
                     "from now on: failures that are already stored stay stored."),
                  Label::Look::Muted);
    auto* form = column({row({m_changes, Stretch(), m_length, serverMarks(session)}), m_error,
                         row({{m_reason, 1}, actionButton(m_discard), actionButton(m_save, ButtonLook::Primary)})},
                        10);
    setLayout(
        column({about, m_pending, m_notice, {m_table, 1}, row({{m_newCode, 1}, add}), card(form)}, 10, ScreenMargins));
    setFocusProxy(m_table);

    connect(m_table, &Table::pressed, this, [this](const QModelIndex& index) {
        if (index.column() == 0)
            toggle(index.row());
    });
    connect(add, &QPushButton::clicked, this, &CodesScreen::addTyped);
    connect(m_newCode, &QLineEdit::returnPressed, this, &CodesScreen::addTyped);
    connect(m_reason, &QLineEdit::textChanged, this, &CodesScreen::present);
    connect(m_reason, &QLineEdit::returnPressed, this, &CodesScreen::save);
}

Columns<CodeUse> CodesScreen::columns() const {
    const auto standing = [this](const CodeUse& use) {
        const bool wanted = m_draft.contains(use.code);
        if (wanted != m_base.contains(use.code))
            return pillCell(wanted ? tr("To add") : tr("To remove"), desk::Tone::Warning);
        return wanted ? pillCell(tr("Recoverable"), desk::Tone::Good) : pillCell(tr("Not listed"), desk::Tone::Neutral);
    };
    return {
        {{.id = "tick", .width = 30},
         [this](const CodeUse& use) {
             const bool ticked = m_draft.contains(use.code);
             return Cell{.text = ticked ? tr("Ticked") : tr("Not ticked"), .look = Cell::Look::Tick, .ticked = ticked};
         }},
        {{.id = "code", .title = tr("Code"), .width = 300, .stretch = 1},
         [](const CodeUse& use) {
             if (use.title.isEmpty() || use.title == use.code)
                 return Cell{.text = use.code, .look = Cell::Look::Code};
             return Cell{.text = use.title, .look = Cell::Look::Strong, .note = use.code, .noteIsCode = true};
         }},
        {{.id = "seen", .title = tr("Cases seen"), .width = 110, .right = true},
         [](const CodeUse& use) { return Cell{.text = countText(use.seen)}; }},
        {{.id = "covered", .title = tr("Would have covered"), .width = 160, .right = true},
         [](const CodeUse& use) { return Cell{.text = countText(use.covered), .look = Cell::Look::Strong}; }},
        {{.id = "standing", .title = tr("On the list"), .width = 130}, standing},
    };
}

QStringList CodesScreen::added() const {
    return codesWithout(m_draft, m_base);
}

QStringList CodesScreen::removed() const {
    return codesWithout(m_base, m_draft);
}

QString CodesScreen::unsavedWork() const {
    return added().size() + removed().size() == 0 ? QString()
                                                  : tr("Your changes to the recoverable codes are not saved.");
}

void CodesScreen::open(const QString& codes) {
    m_draft += codesWithout(splitCodes(codes), m_draft);
    readUses();
    if (!codes.isEmpty())
        m_reason->setFocus();
}

void CodesScreen::toggle(int row) {
    const CodeUse* use = m_uses->rowAt(row);
    if (!use || m_saving)
        return;
    if (m_draft.removeAll(use->code) == 0)
        m_draft << use->code;
    readUses();
}

void CodesScreen::addTyped() {
    const auto checked = desk::checkCodes(splitCodes(m_newCode->text()));
    if (!checked)
        return m_error->setOrHide(checked.error().message);
    open(m_newCode->text());
    m_newCode->clear();
}

void CodesScreen::rebase() {
    const QStringList& current = session.settings().recoverableCodes;
    m_draft = codesWithout(current, removed()) + codesWithout(added(), current);
    m_base = current;
}

void CodesScreen::refresh() {
    if (unsavedWork().isEmpty())
        rebase();
    m_pending->refresh();
    readUses();
}

void CodesScreen::readUses() {
    present();
    m_query->ask([list = m_draft](desk::Desk& desk) { return desk::codeUses(desk, list); },
                 [this](Result<std::vector<CodeUse>> uses) {
                     if (!uses)
                         return m_error->setOrHide(uses.error().message);
                     m_uses->merge(std::move(*uses), &CodeUse::code, [](const CodeUse& use) { return use; });
                 });
}

QString CodesScreen::whyNotChange() const {
    if (!session.settings().hasRecoverableCodes)
        return tr("This server has no list of recoverable codes, so every failure keeps its key.");
    if (!session.account().may(desk::SettingChangeCause))
        return tr("%1 may not change the server's settings.").arg(session.account().user);
    return session.whyNotSend();
}

void CodesScreen::present() {
    const bool overtaken = !m_saving && m_base != session.settings().recoverableCodes;
    if (overtaken) {
        m_notice->say({.tone = desk::Tone::Warning,
                       .lead = tr("Someone else has changed the list"),
                       .text = tr("Saving now would undo their change."),
                       .deed = tr("Apply my changes to their list"),
                       .onDeed = [this] {
                           rebase();
                           readUses();
                       }});
    } else if (!whyNotChange().isEmpty()) {
        m_notice->say({.text = whyNotChange()});
    } else if (!session.settings().recoverableCodesOn) {
        m_notice->say(
            {.tone = desk::Tone::Warning, .text = tr("The setting is disabled on the server, so no code counts now.")});
    } else {
        m_notice->hide();
    }

    const bool changed = !unsavedWork().isEmpty();
    m_changes->setText(changed ? tr("%1 to add · %2 to remove").arg(added().size()).arg(removed().size())
                               : tr("No changes"));
    m_length->setText(tr("%1 of %2 characters").arg(m_draft.join(',').size()).arg(MaxCodeListLength));
    const auto checked = desk::checkCodes(m_draft);
    m_error->setOrHide(checked ? QString() : checked.error().message);
    QStringList reasons{whyNotChange(),
                        m_saving ? tr("The list is being saved.") : QString(),
                        changed ? QString() : tr("Nothing is changed."),
                        overtaken ? tr("Someone else has changed the list.") : QString(),
                        m_error->text(),
                        m_reason->text().trimmed().isEmpty() ? tr("Give a reason. It is kept in the journal.")
                                                             : QString()};
    reasons.removeAll(QString());
    setWhyNot(m_save, reasons.value(0));
    setWhyNot(m_discard, changed && !m_saving ? QString() : tr("Nothing is changed."));
    m_uses->redraw();
}

void CodesScreen::save() {
    if (!m_save->isEnabled())
        return;
    m_saving = true;
    present();
    session.change(
        this,
        [from = m_base, to = m_draft, reason = m_reason->text().trimmed()](desk::Desk& desk) {
            return desk::changeCodes(desk, from, to, reason);
        },
        [this](const Result<desk::Applied>& applied) {
            m_saving = false;
            session.syncNow();
            if (!applied) {
                present();
                return navigator.notify(applied.error().message);
            }
            // With no draft left, the screen follows the server's list.
            m_draft = m_base;
            m_reason->clear();
            navigator.notify(*applied == desk::Applied::Done ? tr("The list is saved.")
                                                             : tr("The change awaits approval."));
            refresh();
        });
}

} // namespace redrive::ui
