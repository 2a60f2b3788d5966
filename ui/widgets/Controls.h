#pragma once

#include <QAction>
#include <QLineEdit>
#include <QPushButton>

class QComboBox;

namespace redrive::ui {

enum class ButtonLook { Plain, Primary, Link, Chip, Compact, Tab };

/// `name` is the object's name.
[[nodiscard]] QPushButton* button(const QString& text, ButtonLook look = ButtonLook::Plain, const QString& name = {});
/// A button that follows `action`: its words, whether it shows, whether it works and why not. It takes the
/// action's name, and a compact one its shorter `iconText`.
[[nodiscard]] QPushButton* actionButton(QAction* action, ButtonLook look = ButtonLook::Plain);
/// `purpose` is the placeholder, and the name that a screen reader says.
[[nodiscard]] QLineEdit* field(const QString& purpose, const QString& name);
/// The field for the reason that every change needs.
[[nodiscard]] QLineEdit* reasonField();
[[nodiscard]] QComboBox* choice(const QString& purpose, const QString& name);

/// Disables something with the reason as its tooltip, or enables it when there is none.
void setWhyNot(QAction* action, const QString& reason);
void setWhyNot(QWidget* widget, const QString& reason);

} // namespace redrive::ui
