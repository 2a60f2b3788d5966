#pragma once

#include "core/desk/Detail.h"
#include "core/desk/Edit.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QLineEdit;
class QScrollArea;

namespace redrive::ui {

class CodeView;
class Label;
class Query;

/// Changes fields of one case's request, with the diff in view, and leads to the preview of its retry.
class EditDialog : public Dialog {
    Q_OBJECT
public:
    EditDialog(Context context, desk::Queue queue, desk::CaseRef ref, QWidget* parent);

private:
    struct FieldRow {
        QString name;
        /// What the field showed at first; nothing for a field that is being added.
        std::optional<QString> original;
        QLineEdit* value = nullptr;
        QPushButton* remove = nullptr;
    };

    void present(const desk::Detail& detail);
    QLineEdit* addRow(const desk::Field& shown, bool isNew);
    void startTypingIn(QLineEdit* value);
    void addField();
    [[nodiscard]] desk::Edits edits() const;
    void compare();
    void preview();

    Context m_context;
    desk::Queue m_queue;
    desk::CaseRef m_ref;
    Query* m_query;
    QByteArray m_payload;
    std::vector<FieldRow> m_rows;
    Label* m_about;
    QBoxLayout* m_fields;
    QScrollArea* m_scroll;
    QLineEdit* m_newName;
    CodeView* m_changes;
};

} // namespace redrive::ui
