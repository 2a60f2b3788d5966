#include "ui/widgets/Dialog.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"

#include <QEvent>

namespace redrive::ui {

Dialog::Dialog(const QString& title, const QString& deed, QWidget* parent, int width)
    : QDialog(parent), m_titleRow(row({{new Label(title, Label::Look::Title), 1}})), m_body(column({}, 10)),
      m_error(new Banner), m_cancel(button(deed.isEmpty() ? tr("Close") : tr("Cancel"), ButtonLook::Plain, "cancel")),
      m_confirm(button(deed, ButtonLook::Primary, "confirm")) {
    setAttribute(Qt::WA_DeleteOnClose);
    setWindowTitle(title);
    setMinimumWidth(width);
    setLayout(column({m_titleRow, {m_body, 1}, m_error, row({Stretch(), m_cancel, m_confirm})}, 14, {20, 18, 20, 18}));
    m_confirm->setVisible(!deed.isEmpty());
    m_confirm->setDefault(true);
    // Return on Cancel must cancel.
    m_cancel->setAutoDefault(true);
    connect(m_cancel, &QPushButton::clicked, this, &Dialog::reject);
    connect(m_confirm, &QPushButton::clicked, this, [this] {
        if (isVisible())
            emit confirmed();
    });
}

void Dialog::addToTitle(QWidget* widget) {
    m_titleRow->addWidget(widget);
}

void Dialog::setError(const QString& message) {
    if (message.isEmpty())
        m_error->hide();
    else
        m_error->say({.tone = desk::Tone::Bad, .text = message});
}

void Dialog::setBusy(bool busy) {
    m_busy = busy;
    m_cancel->setDisabled(busy);
    setWhyNot(m_confirm, busy ? tr("Working…") : m_whyNot);
}

void Dialog::setDeed(const QString& deed, const QString& whyNot) {
    m_confirm->setText(plainCaption(deed));
    m_whyNot = whyNot;
    setBusy(m_busy);
}

void Dialog::reject() {
    if (!m_busy)
        QDialog::reject();
}

bool Dialog::event(QEvent* event) {
    const bool handled = QDialog::event(event);
    // Qt does not fit a window to text that wraps.
    if (event->type() == QEvent::LayoutRequest && layout()->hasHeightForWidth())
        resize(width(), layout()->totalHeightForWidth(width()));
    // A dialog that grows after it has opened must not push its buttons off the screen.
    if (event->type() == QEvent::Resize && !event->spontaneous() && isVisible() && parentWidget()) {
        const QRect room = parentWidget()->window()->geometry();
        if (geometry().bottom() > room.bottom() - room.height() / 8)
            move(x(), std::max(room.top(), room.center().y() - height() / 2));
    }
    return handled;
}

QWidget* serverMarks(const Session& session) {
    const client::Connection& connection = session.connection();
    auto* label = new Pill(connection.label);
    label->setFill(QColor(connection.colour));
    auto* sample = new Pill;
    QWidget* marks = framed(row({label, sample}, 4));
    const auto follow = [&session, sample, label, marks] {
        sample->set(session.account().sample ? Text::tr("Sample") : QString(), desk::Tone::Info,
                    Text::tr("Made-up customers and money, for trying things out."));
        if (const bool empty = sample->isHidden() && label->isHidden(); empty || marks->parentWidget())
            marks->setHidden(empty);
    };
    follow();
    QObject::connect(&session, &Session::changed, marks, follow);
    return marks;
}

void askFirst(QWidget* parent, const QString& title, const QString& text, const QString& deed,
              const std::function<void()>& onConfirmed) {
    auto* dialog = new Dialog(title, deed, parent, 440);
    dialog->body()->addWidget(paragraph(text));
    QObject::connect(dialog, &Dialog::confirmed, dialog, &QDialog::accept);
    QObject::connect(dialog, &QDialog::accepted, parent, onConfirmed);
    dialog->open();
}

} // namespace redrive::ui
