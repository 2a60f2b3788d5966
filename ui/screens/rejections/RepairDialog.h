#pragma once

#include "core/desk/rejections/Repairs.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QComboBox;
class QLineEdit;

namespace redrive::ui {

class Label;
class Query;
class Table;

/// Rejected rows in a grid. The fix being typed shows in it at once, and so does whether each row is then valid.
/// Confirming saves what the grid shows, and leads to the preview of the resubmission.
class RepairDialog : public Dialog {
    Q_OBJECT
public:
    RepairDialog(Context context, desk::RejectedRecords records, QWidget* parent);

private:
    void connectControls();
    /// Offers the fix that suits the first bad cell.
    void suggest();
    void editCell(const QModelIndex& index);
    /// The one in the controls, once something has been typed or chosen for it.
    [[nodiscard]] std::optional<desk::Fix> pendingFix() const;
    /// From the records that the dialog began with to those with every fix.
    [[nodiscard]] std::function<Result<desk::RejectedRecords>()> fixing() const;
    void keepFix();
    void undo();
    void showKind();
    void recompute();
    void describe();
    void save();

    Context m_context;
    std::shared_ptr<const desk::RejectedRecords> m_records;
    std::vector<desk::Fix> m_fixes;
    std::optional<desk::Fix> m_pending;
    /// Whether repairs that were saved earlier are dropped.
    bool m_fromOriginal = false;
    bool m_typed = false;
    /// The row under the cursor when the value was first typed.
    desk::CaseRef m_row = desk::CaseRef::None;
    Query* m_query;
    ListModel<desk::RejectedRecord>* m_rows;
    Table* m_table;
    QComboBox* m_kind;
    QComboBox* m_column;
    QLineEdit* m_text;
    QLineEdit* m_replacement;
    QComboBox* m_form;
    QComboBox* m_scope;
    QPushButton* m_keep;
    QPushButton* m_undo;
    Label* m_summary;
    Label* m_problem;
};

} // namespace redrive::ui
