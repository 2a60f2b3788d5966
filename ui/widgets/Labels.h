#pragma once

#include "core/desk/Verdict.h"

#include <QLabel>

class QPushButton;

namespace redrive::ui {

/// The only label to use: it never reads its text as HTML. One line, cut with an ellipsis where room is short.
class Label : public QLabel {
    Q_OBJECT
public:
    enum class Look { Plain, Muted, Small, Strong, Title, Figure, Section, Error };
    explicit Label(const QString& text = {}, Look look = Look::Plain);

    /// Hides the label while `text` is empty.
    void setOrHide(const QString& text);
    [[nodiscard]] QSize minimumSizeHint() const override;

protected:
    void paintEvent(QPaintEvent* event) override;
    bool event(QEvent* event) override;

private:
    [[nodiscard]] bool isCut() const;
};

/// A label that wraps, and whose text can be copied.
[[nodiscard]] Label* paragraph(const QString& text = {}, Label::Look look = Label::Look::Plain);

[[nodiscard]] QSize pillSize(const QString& text);
/// At the left of `room`.
void paintPill(QPainter& painter, const QRect& room, const QString& text, const QColor& ink, const QColor& fill);

/// A state in a word or two, on its colour. Hidden while it has no text.
class Pill : public Label {
    Q_OBJECT
public:
    explicit Pill(const QString& text = {}, desk::Tone tone = desk::Tone::Neutral);
    void set(const QString& text, desk::Tone tone, const QString& tip = {});
    /// In a colour of the user's choosing, with black or white words, whichever read better.
    void setFill(const QColor& fill);

    [[nodiscard]] QSize sizeHint() const override { return pillSize(text()); }
    [[nodiscard]] QSize minimumSizeHint() const override {
        return {std::min(60, sizeHint().width()), sizeHint().height()};
    }

protected:
    void paintEvent(QPaintEvent* event) override;

private:
    desk::Tone m_tone = desk::Tone::Neutral;
    QColor m_fill;
};

/// A message on its status colour, with the way on. Hidden until it has something to say.
class Banner : public QFrame {
    Q_OBJECT
public:
    /// Where the button goes.
    explicit Banner(Qt::Orientation orientation = Qt::Horizontal);

    struct Message {
        desk::Tone tone = desk::Tone::Neutral;
        QString lead;
        QString text;
        QString deed; ///< The button's words; empty for none.
        std::function<void()> onDeed;
    };
    void say(Message message);
    [[nodiscard]] QString text() const;
    void focusDeed();

private:
    Label* m_lead;
    Label* m_text;
    QPushButton* m_button;
    std::function<void()> m_onDeed;
};

/// Sets a property that the style sheet looks at.
void restyle(QWidget* widget, const char* property, const QVariant& value);

} // namespace redrive::ui
