#pragma once

#include "core/desk/instructions/Instruction.h"
#include "ui/models/ListModel.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QLineEdit;

namespace redrive::ui {

class Label;
class Pill;
class Table;

/// One standing instruction with its history. Its deed disables or enables it.
class InstructionDialog : public Dialog {
    Q_OBJECT
public:
    InstructionDialog(Context context, qint64 id, QWidget* parent);

private:
    void present(const desk::Instruction& instruction);
    void readHistory();
    void updateDeed();
    void switchOver();
    [[nodiscard]] bool wouldEnable() const {
        return m_instruction && m_instruction->status != InstructionStatus::Active;
    }

    Context m_context;
    std::optional<desk::Instruction> m_instruction;
    ListModel<desk::HistoryRow>* m_history;
    Label* m_name;
    Pill* m_status;
    Label* m_terms;
    Table* m_table;
    Label* m_effect;
    QLineEdit* m_reason;
};

} // namespace redrive::ui
