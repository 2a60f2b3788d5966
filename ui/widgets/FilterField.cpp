#include "ui/widgets/FilterField.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QKeyEvent>

namespace redrive::ui {

FilterField::FilterField(const QString& purpose, const QString& help)
    : m_field(field(purpose, "filter")), m_error(paragraph({}, Label::Look::Error)) {
    m_field->addAction(icon("search"), QLineEdit::LeadingPosition)->setText(tr("Filter"));
    m_field->setToolTip(plainTip(help));
    m_error->setObjectName("filterError");
    m_error->hide();
    setLayout(row({m_field}));
    setFocusProxy(m_field);
    m_pause.setSingleShot(true);
    m_pause.setInterval(200);
    connect(&m_pause, &QTimer::timeout, this, &FilterField::changed);
    connect(m_field, &QLineEdit::textEdited, this, [this] {
        m_pause.start();
        emit typed();
    });
}

QString FilterField::text() const {
    return m_field->text().trimmed();
}

void FilterField::setText(const QString& text) {
    m_pause.stop();
    m_field->setText(text);
}

void FilterField::setError(const QString& message) {
    m_error->setOrHide(message);
    m_field->setAccessibleDescription(message);
    restyle(m_field, "wrong", !message.isEmpty());
}

void FilterField::startTyping() {
    m_field->setFocus();
    m_field->selectAll();
}

void FilterField::keyPressEvent(QKeyEvent* event) {
    const int key = event->key();
    if (key != Qt::Key_Return && key != Qt::Key_Enter && key != Qt::Key_Escape && key != Qt::Key_Down)
        return QWidget::keyPressEvent(event);
    if (m_pause.isActive()) {
        m_pause.stop();
        emit changed();
    }
    emit left();
}

} // namespace redrive::ui
