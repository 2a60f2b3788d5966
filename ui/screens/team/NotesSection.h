#pragma once

#include "core/desk/Detail.h"
#include "core/desk/team/Notes.h"
#include "ui/screens/Screen.h"

class QBoxLayout;
class QCheckBox;
class QLineEdit;

namespace redrive::ui {

class DetailPane;
class Label;

/// In the detail pane: the case's owner, the notes on it and on its cause, and the field for another.
class NotesSection : public QWidget {
    Q_OBJECT
public:
    NotesSection(Context context, DetailPane& pane, QAction* assign);
    void startNote(bool onCause);

signals:
    /// The note was added or put aside: the keyboard should go back to the list.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    void follow(const desk::Detail& detail);
    void present(const std::vector<desk::Moment>& notes);
    void add();

    Context m_context;
    desk::Topic m_topic;
    /// What was typed stays with its case when the cursor moves on.
    std::map<desk::CaseRef, QString> m_drafts;
    std::optional<size_t> m_shown;
    Label* m_owner;
    QBoxLayout* m_notes;
    QLineEdit* m_field;
    QCheckBox* m_onCause;
};

} // namespace redrive::ui
