#pragma once

#include <QTimer>
#include <QWidget>

class QLineEdit;

namespace redrive::ui {

class Label;

/// A field for a filter. Its owner places `errorLabel()` beneath it.
class FilterField : public QWidget {
    Q_OBJECT
public:
    /// `help` is the tooltip, on what can be typed.
    FilterField(const QString& purpose, const QString& help);

    [[nodiscard]] QString text() const;
    /// Without signalling.
    void setText(const QString& text);
    /// Empty for none.
    void setError(const QString& message);
    [[nodiscard]] Label* errorLabel() const { return m_error; }
    void startTyping();
    /// Whether something has been typed that `changed` has yet to tell of.
    [[nodiscard]] bool isSettling() const { return m_pause.isActive(); }

signals:
    void typed();
    /// After a pause in the typing, or on Return.
    void changed();
    /// Return, Escape or Down: the keyboard should go to the results.
    void left();

protected:
    void keyPressEvent(QKeyEvent* event) override;

private:
    QLineEdit* m_field;
    Label* m_error;
    QTimer m_pause;
};

} // namespace redrive::ui
