#include "ui/screens/rejections/RepairDialog.h"

#include "core/domain/Text.h"
#include "ui/models/Query.h"
#include "ui/screens/plan/PlanDialog.h"
#include "ui/screens/rejections/RepairGrid.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Table.h"

#include <QComboBox>

namespace redrive::ui {

using desk::Fix;
using desk::RejectedRecord;
using desk::RejectedRecords;

RepairDialog::RepairDialog(Context context, RejectedRecords records, QWidget* parent)
    : Dialog(tr("Repair %1").arg(countText(std::ssize(records), tr("row"), tr("rows"))), tr("Save"), parent, 980),
      m_context(context), m_records(std::make_shared<const RejectedRecords>(std::move(records))),
      m_query(new Query(context.session, this)), m_rows(new ListModel<RejectedRecord>(repairColumns(*m_records), this)),
      m_table(new Table(m_rows, "repair", tr("Rows"), Table::TwoLines)), m_kind(choice(tr("Fix"), "fixKind")),
      m_column(choice(tr("Column"), "fixColumn")), m_text(field(tr("Value"), "fixText")),
      m_replacement(field(tr("Replace with"), "fixReplacement")), m_form(choice(tr("Form"), "fixForm")),
      m_scope(choice(tr("Rows to fix"), "fixScope")), m_keep(button(tr("Apply"), ButtonLook::Plain, "applyFix")),
      m_undo(button({}, ButtonLook::Link, "undoFix")), m_summary(new Label({}, Label::Look::Strong)),
      m_problem(paragraph({}, Label::Look::Muted)) {
    constexpr int MostRowsShown = 7;
    // In the order of Fix::Kind and Fix::Scope.
    m_kind->addItems({tr("Set a value"), tr("Replace text"), tr("Read dates as"), tr("Read numbers as")});
    m_scope->addItems({tr("Where it is bad"), tr("In every row"), tr("In this row")});
    m_column->addItems(cellNamesOf(*m_records));
    m_keep->setToolTip(tr("Keep this fix, and add another."));
    m_rows->setRows(*m_records);
    m_table->setFixedHeight(m_table->heightFor(std::clamp(m_rows->size(), 2, MostRowsShown)));
    m_table->setCursorRow(0);
    m_problem->setMinimumHeight(2 * m_problem->fontMetrics().lineSpacing());
    m_problem->setAlignment(Qt::AlignTop);
    addToTitle(serverMarks(context.session));
    body()->addLayout(column(
        {row({m_column, m_kind, {m_text, 1}, {m_replacement, 1}, {m_form, 1}, m_scope, m_keep}), m_table,
         row({m_summary, m_undo, Stretch(), new Label(tr("Double-click a cell to edit it."), Label::Look::Muted)}, 12),
         m_problem},
        10));
    connectControls();
    suggest();
}

void RepairDialog::connectControls() {
    for (QLineEdit* typed : {m_text, m_replacement}) {
        connect(typed, &QLineEdit::textEdited, this, [this] {
            if (!std::exchange(m_typed, true))
                m_row = m_rows->rowAt(std::max(m_table->cursorRow(), 0))->ref;
            recompute();
        });
    }
    for (QComboBox* chosen : {m_column, m_form, m_scope})
        connect(chosen, &QComboBox::currentIndexChanged, this, &RepairDialog::recompute);
    connect(m_kind, &QComboBox::currentIndexChanged, this, &RepairDialog::showKind);
    connect(m_keep, &QPushButton::clicked, this, [this] {
        keepFix();
        suggest();
    });
    connect(m_undo, &QPushButton::clicked, this, &RepairDialog::undo);
    connect(m_table, &Table::doubleClicked, this, &RepairDialog::editCell);
    connect(m_table, &Table::cursorMoved, this, &RepairDialog::describe);
    connect(this, &Dialog::confirmed, this, &RepairDialog::save);
}

void RepairDialog::suggest() {
    const auto bad = std::ranges::find_if_not(m_rows->rows(), &RejectedRecord::isValid);
    const records::Problem problem =
        bad == m_rows->rows().end() ? records::Problem() : bad->translation.problems.front();
    const Fix::Kind kind = problem.code == records::cause::AmbiguousDate     ? Fix::Kind::ReadDates
                           : problem.code == records::cause::AmbiguousNumber ? Fix::Kind::ReadNumbers
                                                                             : Fix::Kind::Set;
    if (bad != m_rows->rows().end())
        m_table->setCursorRow(int(bad - m_rows->rows().begin()));
    m_column->setCurrentText(problem.column);
    m_kind->setCurrentIndex(int(kind));
    showKind();
    (kind == Fix::Kind::Set ? static_cast<QWidget*>(m_text) : m_form)->setFocus();
}

void RepairDialog::showKind() {
    const auto kind = Fix::Kind(m_kind->currentIndex());
    const bool typed = kind == Fix::Kind::Set || kind == Fix::Kind::Replace;
    m_typed = false;
    m_text->clear();
    m_replacement->clear();
    m_text->setPlaceholderText(kind == Fix::Kind::Set ? tr("The new value") : tr("The text to replace"));
    m_text->setVisible(typed);
    m_replacement->setVisible(kind == Fix::Kind::Replace);
    m_form->setVisible(!typed);
    // Nothing is chosen for the operator: which form is right is the very thing in doubt.
    m_form->clear();
    m_form->addItem(tr("Choose the form…"));
    if (kind == Fix::Kind::ReadDates) {
        const QDate example(2027, 4, 30);
        for (const char* format : {"dd/MM/yyyy", "MM/dd/yyyy", "dd/MM/yy", "MM/dd/yy", "yy/MM/dd"})
            m_form->addItem(tr("%1, as in %2").arg(format, example.toString(format)), format);
    } else {
        m_form->addItem(tr("Decimal point, as in 1,234.50"), ".");
        m_form->addItem(tr("Decimal comma, as in 1.234,50"), ",");
    }
    // One value for many rows is rarely meant, so it has to be asked for.
    m_scope->setCurrentIndex(int(kind == Fix::Kind::Set ? Fix::Scope::OneRow : Fix::Scope::BadCells));
    recompute();
}

void RepairDialog::editCell(const QModelIndex& index) {
    const QString id = m_rows->headings()[size_t(index.column())].id;
    if (!id.startsWith("cell:"))
        return;
    const RejectedRecord record = *m_rows->rowAt(index.row());
    keepFix();
    m_column->setCurrentText(id.section(':', 1));
    m_kind->setCurrentIndex(int(Fix::Kind::Set));
    showKind();
    m_text->setText(cellText(record, record.cells, m_column->currentText()).value_or(QString()));
    m_row = record.ref;
    m_typed = true;
    m_text->setFocus();
    m_text->selectAll();
    recompute();
}

std::optional<Fix> RepairDialog::pendingFix() const {
    const auto kind = Fix::Kind(m_kind->currentIndex());
    const bool typed = kind == Fix::Kind::Set || kind == Fix::Kind::Replace;
    const Fix fix{kind,
                  m_column->currentText(),
                  typed ? m_text->text() : m_form->currentData().toString(),
                  m_replacement->text(),
                  Fix::Scope(m_scope->currentIndex()),
                  typed ? m_row : m_rows->rowAt(std::max(m_table->cursorRow(), 0))->ref};
    return (m_typed || !typed) && fix.check() ? std::optional(fix) : std::nullopt;
}

std::function<Result<RejectedRecords>()> RepairDialog::fixing() const {
    std::vector<Fix> fixes = m_fixes;
    if (m_pending)
        fixes.push_back(*m_pending);
    return [records = m_records, fixes, fromOriginal = m_fromOriginal] {
        RejectedRecords fresh = *records;
        for (RejectedRecord& record : fresh) {
            if (fromOriginal)
                record.setCells(record.original);
        }
        return desk::applyFixes(std::move(fresh), fixes);
    };
}

void RepairDialog::keepFix() {
    if (m_pending)
        m_fixes.push_back(*m_pending);
    showKind();
}

void RepairDialog::undo() {
    if (!m_pending && m_fixes.empty())
        m_fromOriginal = true;
    else if (!m_pending)
        m_fixes.pop_back();
    showKind();
}

void RepairDialog::recompute() {
    m_pending = pendingFix();
    m_query->ask([work = fixing()](desk::Desk& /*desk*/) { return work(); },
                 [this](Result<RejectedRecords> fixed) {
                     setError(fixed ? QString() : fixed.error().message);
                     if (fixed)
                         m_rows->setRows(std::move(*fixed));
                     describe();
                 });
    describe();
}

void RepairDialog::describe() {
    const RejectedRecords& rows = m_rows->rows();
    const auto valid = std::ranges::count_if(rows, &RejectedRecord::isValid);
    const auto changed = std::ranges::count_if(rows, &RejectedRecord::isRepaired);
    m_summary->setText(
        tr("%1 of %2 valid · %3 changed").arg(countText(valid), countText(std::ssize(rows)), countText(changed)));
    m_undo->setText(m_pending || !m_fixes.empty() ? tr("Undo the last fix") : tr("Back to the originals"));
    m_undo->setVisible(changed > 0 || m_pending || !m_fixes.empty());
    m_keep->setEnabled(m_pending.has_value());
    const RejectedRecord* current = m_rows->rowAt(m_table->cursorRow());
    if (current && !current->isValid()) {
        const records::Problem& problem = current->translation.problems.front();
        m_problem->setText(tr("Line %1, %2: %3").arg(QString::number(current->line), problem.column, problem.message));
    } else {
        m_problem->setText(tr("The originals are kept as they came. Nothing is sent before the preview."));
    }
    setDeed(valid > 0 ? tr("Save, and resubmit %1…").arg(countText(valid)) : tr("Save"));
}

void RepairDialog::save() {
    setBusy(true);
    m_context.session.change(
        this,
        [work = fixing()](desk::Desk& desk) {
            return work().and_then([&](const RejectedRecords& records) {
                desk::CaseRefs valid;
                for (const RejectedRecord& record : records) {
                    if (record.isValid())
                        valid.push_back(record.ref);
                }
                return desk::saveRepairs(desk, records).transform([&](int) { return valid; });
            });
        },
        [this](const Result<desk::CaseRefs>& valid) {
            setBusy(false);
            if (!valid)
                return setError(valid.error().message);
            accept();
            if (!valid->empty())
                (new PlanDialog(m_context, desk::Queue::Rejections,
                                {.choices = desk::choose(*valid, desk::Action::Retry)}, false, parentWidget()))
                    ->open();
        });
}

} // namespace redrive::ui
