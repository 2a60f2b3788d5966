#pragma once

#include "core/desk/Plan.h"
#include "ui/screens/Screen.h"
#include "ui/widgets/Dialog.h"

class QCheckBox;
class QComboBox;
class QLineEdit;
class QScrollArea;

namespace redrive::ui {

class CodeView;
class Label;

/// The preview that stands before every action on cases. Its cases are fixed when it opens, and what it sends is the
/// plan that it shows.
class PlanDialog : public Dialog {
    Q_OBJECT
public:
    /// `oneByOne`: each case was pointed at, so look-alikes may be decided on.
    PlanDialog(Context context, desk::Queue queue, desk::PlanRequest request, bool oneByOne, QWidget* parent);

    /// The run, once the dialog is accepted.
    [[nodiscard]] desk::RunId run() const { return m_run; }

private:
    using Decision = bool desk::Decisions::*;

    void plan();
    void present();
    void presentLines();
    void addLine(const desk::PlanLine& line, QBoxLayout* words);
    [[nodiscard]] QWidget* decisionBox(Decision decision);
    void viewCases(const desk::PlanLine& line);
    void confirm();

    Context m_context;
    desk::Queue m_queue;
    desk::PlanRequest m_request;
    bool m_oneByOne;
    /// False for dismissing and restoring, which stay on this desk.
    bool m_sends;
    int m_generation = 0;
    std::shared_ptr<const desk::Plan> m_plan;
    desk::RunId m_run = desk::RunId::None;
    QBoxLayout* m_lines;
    QScrollArea* m_lineArea;
    Label* m_remarks;
    CodeView* m_changes;
    QLineEdit* m_reason;
    QCheckBox* m_trial;
    QComboBox* m_rate;
    QWidget* m_pace;
};

/// Shows edits as a diff: one line for what a field was, one for what it will be.
void showChanges(CodeView& view, const std::vector<desk::FieldChange>& changes);

} // namespace redrive::ui
