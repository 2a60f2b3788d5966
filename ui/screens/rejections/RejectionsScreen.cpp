#include "ui/screens/rejections/RejectionsScreen.h"

#include "core/desk/rejections/Intake.h"
#include "core/desk/rejections/Repairs.h"
#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "ui/models/Query.h"
#include "ui/screens/queue/CaseList.h"
#include "ui/screens/queue/DetailPane.h"
#include "ui/screens/rejections/RepairDialog.h"
#include "ui/widgets/CodeView.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/SaveFile.h"

#include <QAction>

namespace redrive::ui {
namespace {

constexpr qsizetype BytesShown = 4096;

QString hexDump(const QByteArray& bytes) {
    constexpr qsizetype BytesALine = 16;
    QStringList lines;
    for (qsizetype offset = 0; offset < bytes.size(); offset += BytesALine) {
        QByteArray part = bytes.mid(offset, BytesALine);
        const QString hex = QString::fromLatin1(part.toHex(' ')).leftJustified(3 * BytesALine);
        std::ranges::replace_if(part, [](char each) { return quint8(each) < ' ' || quint8(each) > '~'; }, '.');
        lines << QString::number(offset, 16).rightJustified(4, '0') + "  " + hex + ' ' + QString::fromLatin1(part);
    }
    return lines.join('\n');
}

void openBytesDialog(const desk::OriginalBytes& original, const QString& caseId, Context context, QWidget* parent) {
    auto* dialog = new Dialog(Text::tr("Original bytes of case %1").arg(caseId), {}, parent, 640);
    auto* view = new CodeView(Text::tr("Original bytes"), 20);
    view->setObjectName("bytes");
    view->setCode(hexDump(original.bytes.left(BytesShown)));
    const QString about = original.size <= BytesShown ? Text::tr("All %1 bytes, exactly as they came.")
                          : original.size == original.bytes.size()
                              ? Text::tr("Partial preview of %1 bytes. All of them are kept.")
                              : Text::tr("Partial preview of %1 bytes. The whole is in the inbox's archive.");
    QPushButton* save = button(Text::tr("Save…"), ButtonLook::Link, "saveBytes");
    dialog->body()->addLayout(
        column({row({{new Label(about.arg(countText(original.size)), Label::Look::Muted), 1}, save}), view}));
    QObject::connect(save, &QPushButton::clicked, dialog, [=, bytes = original.bytes] {
        askWhereToSave(dialog, Text::tr("Save the original bytes"), "rejected-" + caseId, {Text::tr("Bytes (*.dat)")},
                       [=](const QString& path) {
                           context.session.fetch(
                               dialog, [path, bytes](desk::Desk& /*desk*/) { return writePrivateFile(path, bytes); },
                               [dialog](const Result<>& saved) {
                                   saved ? dialog->accept() : dialog->setError(saved.error().message);
                               });
                       });
    });
    dialog->open();
}

} // namespace

RejectionsScreen::RejectionsScreen(Context context)
    : QueueScreen(context, desk::Queue::Rejections), m_query(new Query(session, this)), m_trouble(new Banner),
      m_repair(offer("repair", {}, {Qt::SHIFT | Qt::Key_E}, [this] { repair(list().cases().chosen()); })),
      m_bytes(offer("bytes", tr("Show the original bytes…"), {Qt::Key_B}, [this] { showBytes(); })) {
    static_cast<QBoxLayout*>(list().layout())->insertWidget(0, m_trouble);
    m_bytes->setIconText(tr("Bytes"));
    list().addToBar(actionButton(m_repair, ButtonLook::Primary));
    pane().addButton(actionButton(m_bytes, ButtonLook::Compact));
}

void RejectionsScreen::refresh() {
    QueueScreen::refresh();
    m_query->askAgain(desk::readIntake, [this](const Result<desk::Intake>& intake) {
        if (!intake || intake->troubles.isEmpty())
            return m_trouble->hide();
        m_trouble->say({.tone = desk::Tone::Warning, .text = intake->troubles.join('\n')});
    });
}

void RejectionsScreen::updateActions() {
    QueueScreen::updateActions();
    const int count = list().cases().chosenCount();
    m_repair->setText(count == 0 ? tr("Repair…") : tr("Repair %1…").arg(countText(count)));
    setWhyNot(m_repair, list().whyNotAct());
    setWhyNot(m_bytes, whyNoCursor());
}

void RejectionsScreen::edit() {
    if (list().cursorRef() != desk::CaseRef::None)
        repair({list().cursorRef()});
}

void RejectionsScreen::repair(desk::CaseRefs refs) {
    session.read(
        this, [refs = std::move(refs)](desk::Desk& desk) { return desk::repairableRecords(desk, refs); },
        [this](Result<desk::RejectedRecords> records) {
            if (!records || records->empty())
                return navigator.notify(records ? tr("Only open rows can be repaired, and not whole files.")
                                                : records.error().message);
            auto* dialog = new RepairDialog({session, navigator}, std::move(*records), this);
            connect(dialog, &QDialog::accepted, &list(), &CaseList::clearTicks);
            dialog->open();
        });
}

void RejectionsScreen::showBytes() {
    if (!pane().detail())
        return;
    const desk::Case& item = pane().detail()->row.item;
    session.fetch(
        this, [ref = item.ref](desk::Desk& desk) { return desk::originalBytes(desk, ref); },
        [this, id = item.id](const Result<desk::OriginalBytes>& original) {
            if (original)
                openBytesDialog(*original, id, {session, navigator}, this);
            else
                navigator.notify(original.error().message);
        });
}

} // namespace redrive::ui
