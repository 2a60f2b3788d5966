#include "ui/shell/Palette.h"

#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

#include <QHeaderView>
#include <QKeyEvent>
#include <QMenuBar>

namespace redrive::ui {

namespace {

/// Without the marks of mnemonics.
QString captionOf(const QAction* action) {
    static const QRegularExpression mnemonic("&(.)");
    return action->text().replace(mnemonic, "\\1");
}

QString keysOf(const QAction* action) {
    return action ? action->shortcut().toString(QKeySequence::NativeText) : QString();
}

QList<QAction*> deedsOf(const QAction* menu) {
    QList<QAction*> deeds;
    for (QAction* action : menu->menu()->actions()) {
        if (action->isVisible() && !action->isSeparator())
            deeds += action->menu() ? deedsOf(action) : QList<QAction*>{action};
    }
    return deeds;
}

} // namespace

Palette::Palette(const QMenuBar& menus, QWidget* parent)
    : QDialog(parent), m_field(field(tr("Type a command"), "command")) {
    for (const QAction* menu : menus.actions()) {
        for (QAction* action : deedsOf(menu)) {
            // "Remove a view: Large" must not read like "Large".
            const auto* submenu = qobject_cast<QMenu*>(action->associatedObjects().constLast());
            const QString prefix =
                submenu && submenu != menu->menu() ? captionOf(submenu->menuAction()) + ": " : QString();
            m_all.push_back({action, captionOf(menu), prefix + captionOf(action)});
        }
    }
    std::ranges::stable_partition(m_all, [](const Entry& entry) { return entry.menu == tr("Actions"); });
    m_found = new ListModel<Entry>(
        {{{.id = "text", .width = 300, .stretch = 1},
          [](const Entry& entry) {
              const bool works = entry.action && entry.action->isEnabled();
              return Cell{.text = entry.text,
                          .look = works ? Cell::Look::Plain : Cell::Look::Muted,
                          .tip = entry.action ? entry.action->statusTip() : QString()};
          }},
         {{.id = "menu", .width = 80},
          [](const Entry& entry) { return Cell{.text = entry.menu, .look = Cell::Look::Muted}; }},
         {{.id = "keys", .width = 110, .right = true},
          [](const Entry& entry) { return Cell{.text = keysOf(entry.action), .look = Cell::Look::Code}; }}},
        this);
    m_table = new Table(m_found, "palette", tr("Commands"));
    m_table->horizontalHeader()->hide();
    m_table->setFocusPolicy(Qt::NoFocus);
    m_table->setPlaceholder(tr("No such command"));
    m_table->setFixedSize(560, m_table->heightFor(11));
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(tr("Commands"));
    setLayout(column({m_field, m_table}, 8, {12, 12, 12, 12}));
    connect(m_field, &QLineEdit::textChanged, this, &Palette::narrow);
    connect(m_field, &QLineEdit::returnPressed, this, &Palette::runChosen);
    connect(m_table, &Table::clicked, this, &Palette::runChosen);
    narrow();
}

void Palette::narrow() {
    const QStringList words = m_field->text().split(' ', Qt::SkipEmptyParts);
    std::vector<Entry> found = m_all;
    std::erase_if(found, [&](const Entry& entry) {
        const QString text = entry.menu + ' ' + entry.text;
        return std::ranges::any_of(words,
                                   [&](const QString& word) { return !text.contains(word, Qt::CaseInsensitive); });
    });
    m_found->setRows(std::move(found));
    m_table->setCursorRow(m_found->size() > 0 ? 0 : -1);
}

void Palette::runChosen() {
    const Entry* entry = m_found->rowAt(m_table->cursorRow());
    if (!entry || !entry->action || !entry->action->isEnabled())
        return;
    accept();
    QTimer::singleShot(0, entry->action.data(), &QAction::trigger);
}

void Palette::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Down || event->key() == Qt::Key_Up)
        m_table->moveCursorBy(event->key() == Qt::Key_Down ? 1 : -1);
    else
        QDialog::keyPressEvent(event);
}

void showKeys(const QMenuBar& menus, QWidget* parent) {
    auto* dialog = new Dialog(Palette::tr("Keys"), {}, parent, 760);
    QBoxLayout* here = column({new Label(Palette::tr("ON THIS SCREEN"), Label::Look::Section)}, 5);
    QBoxLayout* anywhere = column({new Label(Palette::tr("ANYWHERE"), Label::Look::Section)}, 5);
    for (const QAction* menu : menus.actions()) {
        for (const QAction* action : deedsOf(menu)) {
            if (!keysOf(action).isEmpty())
                (menu->menu()->objectName() == "actions" ? here : anywhere)
                    ->addLayout(row({{new Label(captionOf(action)), 1}, new Pill(keysOf(action))}));
        }
    }
    here->addStretch();
    anywhere->addStretch();
    dialog->body()->addLayout(row({{here, 1}, {anywhere, 1}}, 40));
    dialog->open();
}

} // namespace redrive::ui
