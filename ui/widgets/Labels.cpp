#include "ui/widgets/Labels.h"

#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QHelpEvent>
#include <QPainter>
#include <QStyle>
#include <QToolTip>

namespace redrive::ui {

namespace {

constexpr int PillPadding = 9;
constexpr int PillHeight = 21;

struct LabelStyle {
    const char* name;
    int pixels;
    QFont::Weight weight;
};

constexpr std::array<LabelStyle, 8> LabelStyles{{{"plain", 13, QFont::Normal},
                                                 {"muted", 13, QFont::Normal},
                                                 {"small", 12, QFont::Normal},
                                                 {"strong", 13, QFont::DemiBold},
                                                 {"title", 16, QFont::DemiBold},
                                                 {"figure", 24, QFont::Bold},
                                                 {"section", 11, QFont::DemiBold},
                                                 {"error", 13, QFont::Normal}}};

} // namespace

Label::Label(const QString& text, Look look) {
    const LabelStyle& style = LabelStyles[size_t(look)];
    setTextFormat(Qt::PlainText);
    setText(text);
    setProperty("look", style.name);
    setFont(textFont(style.pixels, style.weight));
}

void Label::setOrHide(const QString& text) {
    setText(text);
    // Showing a widget that has no parent yet would open it as a window.
    if (text.isEmpty() || parentWidget())
        setHidden(text.isEmpty());
}

QSize Label::minimumSizeHint() const {
    const QSize hint = QLabel::minimumSizeHint();
    return {std::min(hint.width(), 24), hint.height()};
}

bool Label::isCut() const {
    return !wordWrap() && fontMetrics().horizontalAdvance(text()) > contentsRect().width();
}

void Label::paintEvent(QPaintEvent* event) {
    if (!isCut())
        return QLabel::paintEvent(event);
    QPainter(this).drawText(contentsRect(), int(alignment()) | Qt::TextSingleLine,
                            fontMetrics().elidedText(text(), Qt::ElideRight, contentsRect().width()));
}

bool Label::event(QEvent* event) {
    if (event->type() != QEvent::ToolTip || !toolTip().isEmpty() || !isCut())
        return QLabel::event(event);
    QToolTip::showText(static_cast<QHelpEvent*>(event)->globalPos(), plainTip(text()), this);
    return true;
}

Label* paragraph(const QString& text, Label::Look look) {
    auto* label = new Label(text, look);
    label->setWordWrap(true);
    label->setTextInteractionFlags(Qt::TextSelectableByMouse);
    label->setFocusPolicy(Qt::NoFocus);
    return label;
}

QSize pillSize(const QString& text) {
    return {QFontMetrics(textFont(12)).horizontalAdvance(text) + 2 * PillPadding + 1, PillHeight};
}

void paintPill(QPainter& painter, const QRect& room, const QString& text, const QColor& ink, const QColor& fill) {
    const QRect pill(room.left(), room.top() + (room.height() - PillHeight) / 2,
                     std::min(room.width(), pillSize(text).width()), PillHeight);
    painter.setRenderHint(QPainter::Antialiasing);
    painter.setPen(Qt::NoPen);
    painter.setBrush(fill);
    painter.drawRoundedRect(pill, PillHeight / 2.0, PillHeight / 2.0);
    painter.setPen(ink);
    painter.setFont(textFont(12));
    painter.drawText(pill, Qt::AlignCenter | Qt::TextSingleLine,
                     painter.fontMetrics().elidedText(text, Qt::ElideRight, pill.width() - PillPadding));
}

Pill::Pill(const QString& text, desk::Tone tone) {
    setSizePolicy(QSizePolicy::Maximum, QSizePolicy::Fixed);
    set(text, tone);
}

void Pill::set(const QString& text, desk::Tone tone, const QString& tip) {
    if (std::exchange(m_tone, tone) != tone)
        update();
    setToolTip(plainTip(tip));
    setOrHide(text);
}

void Pill::setFill(const QColor& fill) {
    m_fill = fill;
    update();
}

void Pill::paintEvent(QPaintEvent* /*event*/) {
    ToneColours colours = currentTheme()[m_tone];
    if (m_fill.isValid())
        colours = {contrast(m_fill, Qt::white) >= contrast(m_fill, Qt::black) ? Qt::white : Qt::black, m_fill};
    QPainter painter(this);
    paintPill(painter, rect(), text(), colours.text, colours.fill);
}

Banner::Banner(Qt::Orientation orientation)
    : m_lead(paragraph({}, Label::Look::Strong)), m_text(paragraph()), m_button(button({})) {
    setObjectName("banner");
    const QMargins margins(12, 10, 12, 10);
    auto* words = column({m_lead, m_text}, 2);
    setLayout(orientation == Qt::Horizontal ? row({{words, 1}, m_button}, 12, margins)
                                            : column({words, row({m_button, Stretch()})}, 8, margins));
    connect(m_button, &QPushButton::clicked, this, [this] {
        // A copy, as the deed may make the banner say something else.
        const auto deed = m_onDeed;
        deed();
    });
    hide();
}

void Banner::say(Message message) {
    restyle(this, "tone", toneName(message.tone));
    m_lead->setOrHide(clipped(message.lead, 300));
    m_text->setOrHide(clipped(message.text, 1200));
    m_button->setText(plainCaption(message.deed));
    m_button->setAutoDefault(!message.deed.isEmpty()); // So that Return presses it while it has the keyboard.
    m_button->setVisible(!message.deed.isEmpty());
    m_onDeed = std::move(message.onDeed);
    show();
}

void Banner::focusDeed() {
    if (m_button->isVisible())
        m_button->setFocus();
}

QString Banner::text() const {
    return isHidden() ? QString() : (m_lead->text() + ' ' + m_text->text()).trimmed();
}

void restyle(QWidget* widget, const char* property, const QVariant& value) {
    if (widget->property(property) == value)
        return;
    widget->setProperty(property, value);
    for (QWidget* affected : widget->findChildren<QWidget*>() + QWidgetList{widget}) {
        affected->style()->unpolish(affected);
        affected->style()->polish(affected);
    }
    widget->update();
}

} // namespace redrive::ui
