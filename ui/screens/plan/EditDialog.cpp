#include "ui/screens/plan/EditDialog.h"

#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QScrollArea>
#include <QShortcut>

namespace redrive::ui {

EditDialog::EditDialog(Context context, desk::Queue queue, desk::CaseRef ref, QWidget* parent)
    : Dialog(tr("Edit and retry"), tr("Preview the retry…"), parent, 620), m_context(context), m_queue(queue),
      m_ref(ref), m_query(new Query(context.session, this)), m_about(paragraph(tr("Reading…"), Label::Look::Muted)),
      m_fields(column({}, 6)), m_scroll(scrolled(column({m_fields, Stretch()}, 0, {0, 0, 4, 0}))),
      m_newName(field(tr("Name of a field to add"), "newField")), m_changes(new CodeView(tr("Changes"), 6)) {
    QPushButton* add = button(tr("Add field"), ButtonLook::Plain, "addField");
    addToTitle(serverMarks(context.session));
    body()->addLayout(
        column({m_about, m_scroll, row({{m_newName, 1}, add}),
                new Label(tr("CHANGES · every other byte is sent as it was"), Label::Look::Section), m_changes},
               10));
    connect(add, &QPushButton::clicked, this, &EditDialog::addField);
    // As a shortcut, Return does not go on to the dialog's own button.
    new QShortcut(Qt::Key_Return, m_newName, this, [this] { addField(); }, Qt::WidgetShortcut);
    connect(this, &Dialog::confirmed, this, &EditDialog::preview);
    m_newName->setFocus();
    compare();
    context.session.read(
        this, [ref](desk::Desk& desk) { return std::pair(desk::caseDetail(desk, ref), desk::casePayload(desk, ref)); },
        [this](const auto& answer) {
            const auto& [detail, payload] = answer;
            if (!detail || !payload)
                return setError(detail ? payload.error().message : detail.error().message);
            m_payload = *payload;
            present(*detail);
        });
}

void EditDialog::present(const desk::Detail& detail) {
    const desk::Case& item = detail.row.item;
    m_about->setText(clipped(dotted({tr("Case %1").arg(item.id), item.command, item.subject, item.causeTitle}), 300));
    QLineEdit* first = nullptr;
    for (const desk::Field& shown : detail.fields) {
        QLineEdit* value = addRow(shown, false);
        if (!first && shown.offending)
            first = value;
    }
    constexpr int RowHeight = 38;
    m_scroll->setFixedHeight(std::clamp(int(m_rows.size()) * RowHeight, RowHeight, RowHeight * 17 / 2));
    first = first || m_rows.empty() ? first : m_rows.front().value;
    if (first)
        startTypingIn(first);
}

void EditDialog::startTypingIn(QLineEdit* value) {
    // A new row is shown, and can take the keyboard, only on the event loop's next turn.
    QTimer::singleShot(0, value, [this, value] {
        value->setFocus();
        value->selectAll();
        m_scroll->ensureWidgetVisible(value);
    });
}

QLineEdit* EditDialog::addRow(const desk::Field& shown, bool isNew) {
    auto* name = new Label(shown.name, shown.offending ? Label::Look::Error : Label::Look::Plain);
    name->setFixedWidth(170);
    QLineEdit* value = field({}, "field:" + shown.name);
    value->setAccessibleName(shown.name);
    value->setText(shown.value);
    if (shown.offending) {
        value->setProperty("wrong", true);
        value->setToolTip(tr("The last error names this field."));
    }
    QPushButton* remove = button(tr("Remove"), ButtonLook::Link, "remove:" + shown.name);
    remove->setAccessibleName(tr("Remove %1").arg(shown.name));
    remove->setCheckable(true);
    remove->setFixedWidth(64);
    connect(value, &QLineEdit::textChanged, this, &EditDialog::compare);
    connect(remove, &QPushButton::toggled, this, [this, value, remove](bool removed) {
        value->setDisabled(removed);
        remove->setText(removed ? tr("Keep") : tr("Remove"));
        compare();
    });
    m_fields->addLayout(row({name, {value, 1}, remove}));
    m_rows.push_back({shown.name, isNew ? std::nullopt : std::optional(value->text()), value, remove});
    return value;
}

void EditDialog::addField() {
    const QString name = m_newName->text().trimmed();
    if (name.isEmpty())
        return;
    const auto known = std::ranges::find(m_rows, name, &FieldRow::name);
    QLineEdit* value = known == m_rows.end() ? addRow({.name = name}, true) : known->value;
    m_newName->clear();
    startTypingIn(value);
    compare();
}

desk::Edits EditDialog::edits() const {
    desk::Edits edits;
    for (const FieldRow& row : m_rows) {
        if (row.remove->isChecked() && row.original)
            edits.push_back({row.name, std::nullopt});
        else if (!row.remove->isChecked() && row.value->text() != row.original)
            edits.push_back({row.name, row.value->text()});
    }
    return edits;
}

void EditDialog::compare() {
    const QString deed = tr("Preview the retry…");
    if (edits().empty()) {
        m_query->drop();
        m_changes->setCode(tr("Nothing is changed yet.") + '\n');
        setError({});
        return setDeed(deed, tr("Nothing is changed yet."));
    }
    // Return may follow the last key at once; the preview checks the edits again.
    setDeed(deed);
    m_query->ask(
        [payload = m_payload, edits = edits()](desk::Desk& /*desk*/) {
            return desk::applyEdits(payload, edits).transform([](const desk::EditedPayload& edited) {
                return edited.changes;
            });
        },
        [this, deed](const Result<std::vector<desk::FieldChange>>& changes) {
            setError(changes ? QString() : changes.error().message);
            setDeed(deed, changes ? QString() : changes.error().message);
            if (changes)
                showChanges(*m_changes, *changes);
        });
}

void EditDialog::preview() {
    // This dialog stays behind the preview, so that cancelling there loses no edit.
    auto* plan =
        new PlanDialog(m_context, m_queue, {.choices = {{m_ref, desk::Action::Retry}}, .edits = edits()}, true, this);
    connect(plan, &QDialog::accepted, this, &QDialog::accept);
    plan->open();
}

} // namespace redrive::ui
