#include "ui/screens/rejections/FilesScreen.h"

#include "core/domain/Text.h"
#include "ui/models/Query.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/SaveFile.h"
#include "ui/widgets/Table.h"

#include <QAction>
#include <QCheckBox>
#include <QFileInfo>
#include <QIntValidator>

namespace redrive::ui {
namespace {

using desk::IntakeFile;

ColumnOf<IntakeFile> shareColumn(const QString& id, const QString& title, desk::FileShare IntakeFile::* member,
                                 int spare = 0) {
    return {{.id = id, .title = title, .width = 136, .spare = spare, .right = true}, [member](const IntakeFile& file) {
                const desk::FileShare& share = file.*member;
                const QString unread =
                    share.withoutAmount > 0 && !file.received.amounts.isEmpty()
                        ? Text::tr("%1 with no amount that can be read").arg(countText(share.withoutAmount))
                        : QString();
                return Cell{.text = countText(share.records),
                            .look = share.records > 0 ? Cell::Look::Plain : Cell::Look::Muted,
                            .note = moneyText(share.amounts),
                            .tip = dotted({moneyText(share.amounts), unread})};
            }};
}

Cell fileStateCell(const IntakeFile& file) {
    if (file.state == "rejected")
        return pillCell(Text::tr("Rejected whole"), file.open > 0 ? desk::Tone::Bad : desk::Tone::Neutral);
    if (file.state != "done")
        return file.trouble.isEmpty() ? pillCell(Text::tr("Reading"), desk::Tone::Info)
                                      : pillCell(Text::tr("Retrying"), desk::Tone::Warning);
    if (file.open > file.returned)
        return pillCell(Text::tr("%1 open").arg(countText(file.open)), desk::Tone::Warning);
    return file.open > 0 ? pillCell(Text::tr("%1 returned").arg(countText(file.returned)), desk::Tone::Info)
                         : pillCell(Text::tr("Done"), desk::Tone::Good);
}

Columns<IntakeFile> intakeFileColumns(const Session& session) {
    return {{{.id = "id", .title = Text::tr("File"), .width = 54},
             [](const IntakeFile& file) { return Cell{.text = QString::number(file.id), .look = Cell::Look::Muted}; }},
            {{.id = "name", .title = Text::tr("Name"), .width = 180, .stretch = 1},
             [&session](const IntakeFile& file) {
                 return Cell{.text = file.name,
                             .look = Cell::Look::Strong,
                             .note = dotted({file.inbox, shortTime(file.receivedAt, session)})};
             }},
            shareColumn("received", Text::tr("Received"), &IntakeFile::received),
            shareColumn("accepted", Text::tr("= Accepted"), &IntakeFile::accepted),
            shareColumn("rejected", Text::tr("+ Rejected"), &IntakeFile::rejected),
            shareColumn("resubmitted", Text::tr("Resubmitted since"), &IntakeFile::resubmitted, 1),
            {{.id = "state", .title = Text::tr("State"), .width = 136}, fileStateCell}};
}

/// Says so in the dialog if there is none.
bool hasReason(Dialog& dialog, QLineEdit& reason) {
    const bool given = !reason.text().trimmed().isEmpty();
    dialog.setError(given ? QString() : Text::tr("Give a reason. It is kept in the journal."));
    return given;
}

} // namespace

FilesScreen::FilesScreen(Context context)
    : Screen(context), m_query(new Query(session, this)),
      m_files(new ListModel<IntakeFile>(intakeFileColumns(session), this)),
      m_table(new Table(m_files, "files", tr("Files"), Table::TwoLines)), m_trouble(new Banner),
      m_inboxes(new Label({}, Label::Look::Muted)), m_about(paragraph({}, Label::Look::Muted)),
      m_retries(offer("inboundRetries", tr("Inbound retries…"), {}, [this] { changeRetries(); })),
      m_return(offer("return", tr("Return to the partner…"), {}, [this] { returnRows(); })),
      m_show(offer("showRejected", tr("Show the rejected"), {Qt::Key_R}, [this] { showRejected(); })) {
    setLayout(column({m_trouble,
                      row({{m_inboxes, 1}, actionButton(m_retries)}),
                      {m_table, 1},
                      row({{m_about, 1}, actionButton(m_return), actionButton(m_show, ButtonLook::Primary)})},
                     10, ScreenMargins));
    setFocusProxy(m_table);
    m_table->setPlaceholder(tr("Reading…"));
    connect(m_table, &Table::cursorMoved, this, &FilesScreen::describe);
    connect(m_table, &Table::activated, this, &FilesScreen::showRejected);
    describe();
}

void FilesScreen::refresh() {
    m_query->askAgain(desk::readIntake, [this](Result<desk::Intake> intake) {
        if (intake)
            present(std::move(*intake));
        else
            m_table->setPlaceholder(tr("The files cannot be read"), intake.error().message);
    });
}

void FilesScreen::present(desk::Intake intake) {
    const IntakeFile* before = m_files->rowAt(m_table->cursorRow());
    const qint64 chosen = before ? before->id : 0;
    m_files->setRows(std::move(intake.files));
    if (const int row = std::max(m_files->find(&IntakeFile::id, chosen), 0); row != m_table->cursorRow())
        m_table->setCursorRow(row);
    m_retryCount = intake.retryCount;
    m_retries->setText(tr("Inbound retries: %1…").arg(desk::retryCountText(m_retryCount)));
    m_inboxes->setText(intake.inboxes.isEmpty() ? QString() : tr("Watching %1").arg(intake.inboxes.join(", ")));
    if (intake.inboxes.isEmpty())
        m_table->setPlaceholder(tr("No inbox is set up"),
                                tr("Give a flow a [flow.inbox] in the engine's configuration, and the "
                                   "files that it takes show here."));
    else
        m_table->setPlaceholder(tr("No files yet"),
                                tr("A file that is put into an inbox's folder shows here with its totals."));
    if (intake.troubles.isEmpty())
        m_trouble->hide();
    else
        m_trouble->say({.tone = desk::Tone::Warning, .text = intake.troubles.join('\n')});
    describe();
}

void FilesScreen::describe() {
    const IntakeFile* file = m_files->rowAt(m_table->cursorRow());
    const QString whyNot = !file             ? tr("No file is under the cursor.")
                           : file->open == 0 ? tr("This file has no open rejected messages.")
                                             : QString();
    setWhyNot(m_show, whyNot);
    setWhyNot(m_return, whyNot.isEmpty() ? session.whyNotSend() : whyNot);
    setWhyNot(m_retries, session.whyNotSend());
    if (file && file->trouble.isEmpty() && file->rejected.withoutAmount > 0 && !file->received.amounts.isEmpty())
        m_about->setText(tr("The amounts leave out %1 whose amount cannot be read.")
                             .arg(countText(file->rejected.withoutAmount, tr("rejected row"), tr("rejected rows"))));
    else
        m_about->setText(file ? file->trouble : QString());
}

void FilesScreen::showRejected() {
    if (const IntakeFile* file = m_files->rowAt(m_table->cursorRow()))
        navigator.showQueue(desk::Queue::Rejections, file->term());
}

void FilesScreen::returnRows() {
    const IntakeFile file = *m_files->rowAt(m_table->cursorRow());
    const QString rows = countText(file.open, tr("message"), tr("messages"));
    auto* dialog = new Dialog(tr("Return %1 to the partner").arg(rows), tr("Choose the file…"), this);
    QLineEdit* reason = reasonField();
    dialog->body()->addLayout(
        column({paragraph(tr("The open rows of %1 are written to a CSV file with their reasons, and marked as "
                             "returned. Resubmitting one after that needs a decision, since the partner "
                             "may send it again.")
                              .arg(file.name)),
                reason},
               12));
    const auto write = [=, this](const QString& path) {
        dialog->setBusy(true);
        session.change(
            dialog,
            [id = file.id, path, why = reason->text()](desk::Desk& desk) {
                return desk::returnToPartner(desk, id, path, why);
            },
            [=, this](const Result<int>& returned) {
                dialog->setBusy(false);
                if (!returned)
                    return dialog->setError(returned.error().message);
                navigator.notify(tr("Wrote %1 to %2.").arg(countText(*returned, tr("message"), tr("messages")), path));
                dialog->accept();
            });
    };
    connect(dialog, &Dialog::confirmed, dialog, [=] {
        if (hasReason(*dialog, *reason))
            askWhereToSave(dialog, tr("Save the return file"), QFileInfo(file.name).completeBaseName() + "-returned",
                           {tr("CSV (*.csv)")}, write);
    });
    dialog->open();
}

void FilesScreen::changeRetries() {
    auto* dialog = new Dialog(tr("Inbound retries"), tr("Change the count"), this);
    QLineEdit* count = field(tr("Retries"), "retryCount");
    auto* unlimited = new QCheckBox(tr("Unlimited"));
    QLineEdit* reason = reasonField();
    count->setValidator(new QIntValidator(0, 1'000'000, count));
    count->setText(m_retryCount ? QString::number(*m_retryCount) : QString());
    connect(unlimited, &QCheckBox::toggled, count, &QWidget::setDisabled);
    unlimited->setChecked(!m_retryCount);
    dialog->addToTitle(serverMarks(session));
    dialog->body()->addLayout(
        column({paragraph(tr("How often a file that cannot be read is tried again before it is rejected, for "
                             "every inbox with no count of its own. A change applies at once.")),
                row({count, unlimited, Stretch()}, 12), reason},
               12));
    connect(dialog, &Dialog::confirmed, dialog, [=, this] {
        if (!unlimited->isChecked() && !count->hasAcceptableInput())
            return dialog->setError(tr("Give a number of retries, or choose Unlimited."));
        if (!hasReason(*dialog, *reason))
            return;
        const auto to =
            unlimited->isChecked() ? std::nullopt : std::optional(count->locale().toLongLong(count->text()));
        dialog->setBusy(true);
        session.change(
            dialog, [to, why = reason->text()](desk::Desk& desk) { return desk::changeRetryCount(desk, to, why); },
            [=, this](const Result<desk::Applied>& applied) {
                dialog->setBusy(false);
                if (!applied)
                    return dialog->setError(applied.error().message);
                if (*applied == desk::Applied::AwaitingApproval)
                    navigator.notify(tr("The change is awaiting approval."));
                dialog->accept();
            });
    });
    dialog->open();
}

} // namespace redrive::ui
