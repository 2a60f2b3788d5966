#include "ui/screens/instructions/InstructionDialog.h"

#include "core/desk/instructions/UnpaidDate.h"
#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

namespace redrive::ui {

using desk::HistoryRow;

namespace {

Columns<HistoryRow> instructionHistoryColumns() {
    return {
        {{.id = "due", .title = Text::tr("Due"), .width = 108},
         [](const HistoryRow& row) { return Cell{.text = dateText(row.due)}; }},
        {{.id = "ran", .title = Text::tr("Tried on"), .width = 108},
         [](const HistoryRow& row) { return Cell{.text = dateText(row.ranOn)}; }},
        {{.id = "attempted", .title = Text::tr("Attempted"), .width = 112, .right = true},
         [](const HistoryRow& row) { return Cell{.text = row.attempted ? row.attempted->grouped() : QString()}; }},
        {{.id = "moved", .title = Text::tr("Moved"), .width = 112, .right = true},
         [](const HistoryRow& row) {
             return Cell{.text = row.moved.grouped(), .look = row.paid ? Cell::Look::Strong : Cell::Look::Muted};
         }},
        {{.id = "outcome", .title = Text::tr("Outcome"), .width = 200, .stretch = 1},
         [](const HistoryRow& row) {
             Cell cell = row.paid ? pillCell(Text::tr("Paid"), desk::Tone::Good) : pillCell(row.cause, desk::Tone::Bad);
             cell.tip = row.message;
             return cell;
         }},
    };
}

} // namespace

InstructionDialog::InstructionDialog(Context context, qint64 id, QWidget* parent)
    : Dialog(tr("Standing instruction %1").arg(id), tr("Disable it"), parent, 760), m_context(context),
      m_history(new ListModel<HistoryRow>(instructionHistoryColumns(), this)),
      m_name(new Label({}, Label::Look::Strong)), m_status(new Pill), m_terms(paragraph({}, Label::Look::Muted)),
      m_table(new Table(m_history, "instructionHistory", tr("History of the instruction"))),
      m_effect(paragraph({}, Label::Look::Muted)), m_reason(reasonField()) {
    addToTitle(serverMarks(context.session));
    m_table->setMinimumHeight(m_table->heightFor(7));
    m_table->setPlaceholder(tr("Reading…"));
    m_table->setColumnUseful("due", context.session.account().kind == client::ServerKind::Engine);
    body()->addLayout(
        column({column({row({m_name, m_status, Stretch()}), m_terms}, 3), {m_table, 1}, m_effect, m_reason}, 10));
    m_table->setFocus();
    updateDeed();
    connect(m_reason, &QLineEdit::textChanged, this, &InstructionDialog::updateDeed);
    connect(this, &Dialog::confirmed, this, &InstructionDialog::switchOver);
    context.session.fetch(
        this, [id](desk::Desk& desk) { return desk::readInstruction(desk, id); },
        [this](const Result<desk::Instruction>& instruction) {
            if (instruction)
                return present(*instruction);
            m_table->setPlaceholder({});
            setError(instruction.error().message);
        });
}

void InstructionDialog::present(const desk::Instruction& instruction) {
    m_instruction = instruction;
    m_name->setText(dotted({instruction.name, instruction.customer}));
    m_status->set(desk::titleOf(instruction.status), wouldEnable() ? desk::Tone::Neutral : desk::Tone::Good);
    m_terms->setText(
        dotted({instruction.amount ? moneyText(*instruction.amount, instruction.currency) : QString(),
                tr("account %1 to %2").arg(instruction.from).arg(instruction.to), instruction.scheduleText(),
                instruction.priority ? tr("%1 priority").arg(desk::titleOf(*instruction.priority)) : QString(),
                instruction.nextDue.isValid() ? tr("next due %1").arg(dateText(instruction.nextDue)) : QString()}));
    m_effect->setText(desk::effectOfSwitching(wouldEnable()));
    updateDeed();
    readHistory();
}

void InstructionDialog::readHistory() {
    m_context.session.fetch(
        this, [instruction = *m_instruction](desk::Desk& desk) { return desk::readHistory(desk, instruction); },
        [this](Result<std::vector<HistoryRow>> rows) {
            if (!rows)
                return m_table->setPlaceholder(tr("The history cannot be read"), rows.error().message);
            m_table->setPlaceholder(tr("No history yet"));
            m_history->setRows(std::move(*rows));
        });
}

void InstructionDialog::updateDeed() {
    QString whyNot = m_context.session.whyNotSend();
    if (!m_instruction || m_instruction->status == InstructionStatus::Deleted)
        whyNot = m_instruction ? tr("It is deleted.") : tr("It has not been read yet.");
    else if (whyNot.isEmpty() && m_reason->text().trimmed().isEmpty())
        whyNot = tr("Give a reason. It is kept in the journal.");
    setDeed(wouldEnable() ? tr("Enable it") : tr("Disable it"), whyNot);
}

void InstructionDialog::switchOver() {
    setBusy(true);
    m_context.session.change(
        this,
        [instruction = *m_instruction, enable = wouldEnable(), reason = m_reason->text()](desk::Desk& desk) {
            return desk::switchInstruction(desk, instruction, enable, reason);
        },
        [this](const Result<desk::Applied>& applied) {
            setBusy(false);
            if (!applied)
                return setError(applied.error().message);
            m_context.navigator.notify(
                *applied == desk::Applied::AwaitingApproval
                    ? tr("The change awaits approval.")
                    : (wouldEnable() ? tr("%1 is enabled.") : tr("%1 is disabled.")).arg(m_instruction->name));
            accept();
        });
}

} // namespace redrive::ui
