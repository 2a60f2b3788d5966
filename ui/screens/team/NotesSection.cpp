#include "ui/screens/team/NotesSection.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QCheckBox>
#include <QKeyEvent>
#include <QScrollArea>

namespace redrive::ui {

NotesSection::NotesSection(Context context, DetailPane& pane, QAction* assign)
    : m_context(context), m_owner(new Label({}, Label::Look::Muted)), m_notes(column({}, 8)),
      m_field(field(tr("Add a note  ( N )"), "note")), m_onCause(new QCheckBox(tr("For every case with this cause"))) {
    m_owner->setObjectName("owner");
    m_owner->setAlignment(Qt::AlignRight | Qt::AlignVCenter);
    m_onCause->hide();
    setLayout(column(
        {row({new Label(tr("NOTES"), Label::Look::Section), {m_owner, 1}, actionButton(assign, ButtonLook::Link)}, 4),
         m_notes, m_field, m_onCause},
        6));
    connect(m_field, &QLineEdit::textChanged, this,
            [this](const QString& text) { m_onCause->setVisible(!text.isEmpty() || m_onCause->isChecked()); });
    connect(&pane, &DetailPane::changed, this, [this, &pane] {
        if (const desk::Detail* detail = pane.detail())
            follow(*detail);
    });
}

void NotesSection::follow(const desk::Detail& detail) {
    const desk::Case& subject = detail.row.item;
    if (subject.ref != m_topic.ref) {
        if (!m_field->text().isEmpty())
            m_drafts[m_topic.ref] = m_field->text();
        const auto draft = m_drafts.extract(subject.ref);
        m_field->setText(draft ? draft.mapped() : QString());
        m_shown.reset();
    }
    m_topic = {subject.queue, subject.ref, subject.cause};
    m_owner->setText(subject.owner.isEmpty() ? tr("No owner") : tr("Owner: %1").arg(subject.owner));
    std::vector<desk::Moment> notes = detail.timeline;
    std::erase_if(notes, [](const desk::Moment& moment) { return moment.kind != desk::Moment::Kind::Note; });
    present(notes);
}

void NotesSection::present(const std::vector<desk::Moment>& notes) {
    constexpr size_t MostShown = 20;
    // Notes are only ever added.
    if (std::exchange(m_shown, notes.size()) == notes.size())
        return;
    clearLayout(m_notes);
    const size_t earlier = notes.size() - std::min(notes.size(), MostShown);
    if (earlier > 0)
        m_notes->addWidget(
            new Label(tr("%1 earlier in the journal").arg(countText(qint64(earlier))), Label::Look::Small));
    for (const desk::Moment& note : std::span(notes).subspan(earlier)) {
        Label* text = paragraph(note.details);
        text->setObjectName("noteText");
        m_notes->addWidget(
            framed(column({text, new Label(dotted({note.title, note.user, shortTime(note.at, m_context.session)}),
                                           Label::Look::Small)},
                          1)));
    }
}

void NotesSection::startNote(bool onCause) {
    m_onCause->setChecked(onCause);
    m_onCause->show();
    m_field->setFocus();
    // Once the layout has made room for the check box.
    QTimer::singleShot(0, this, [this] {
        for (QWidget* outer = parentWidget(); outer; outer = outer->parentWidget()) {
            if (auto* area = qobject_cast<QScrollArea*>(outer))
                area->ensureWidgetVisible(m_field, 0, 60);
        }
    });
}

void NotesSection::keyPressEvent(QKeyEvent* event) {
    if (event->key() == Qt::Key_Return || event->key() == Qt::Key_Enter)
        add();
    else if (event->key() == Qt::Key_Escape)
        emit left();
    else
        event->ignore();
}

void NotesSection::add() {
    const QString text = m_field->text();
    const desk::Topic topic{m_topic.queue, m_onCause->isChecked() ? desk::CaseRef::None : m_topic.ref, m_topic.cause};
    emit left();
    m_onCause->setChecked(false);
    m_onCause->hide();
    m_field->clear();
    if (text.trimmed().isEmpty())
        return;
    m_context.session.change(
        this, [topic, text](desk::Desk& desk) { return desk::addNote(desk, topic, text); },
        [this, text, ref = m_topic.ref](const Result<>& added) {
            if (added)
                return;
            m_context.navigator.notify(added.error().message);
            if (ref == m_topic.ref)
                m_field->setText(text);
            else
                m_drafts[ref] = text;
        });
}

} // namespace redrive::ui
