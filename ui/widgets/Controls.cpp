#include "ui/widgets/Controls.h"

#include "ui/models/Wording.h"

#include <QComboBox>
#include <QStyledItemDelegate>

namespace redrive::ui {

QPushButton* button(const QString& text, ButtonLook look, const QString& name) {
    static constexpr std::array Looks{"plain", "primary", "link", "chip", "compact", "tab"};
    auto* made = new QPushButton(plainCaption(text));
    made->setObjectName(name);
    made->setProperty("look", Looks[size_t(look)]);
    made->setAutoDefault(false);
    // A click leaves the keyboard with the table.
    made->setFocusPolicy(Qt::TabFocus);
    made->setSizePolicy(QSizePolicy::Fixed, QSizePolicy::Fixed);
    if (look == ButtonLook::Link || look == ButtonLook::Chip)
        made->setCursor(Qt::PointingHandCursor);
    return made;
}

QPushButton* actionButton(QAction* action, ButtonLook look) {
    QPushButton* made = button({}, look, action->objectName());
    const auto follow = [made, action, look] {
        made->setText(look == ButtonLook::Compact ? action->iconText() : action->text());
        made->setEnabled(action->isEnabled());
        made->setToolTip(plainTip(action->isEnabled() ? action->shortcut().toString(QKeySequence::NativeText)
                                                      : action->statusTip()));
        made->setAccessibleDescription(action->statusTip());
        if (!action->isVisible() || made->parentWidget())
            made->setVisible(action->isVisible());
    };
    follow();
    QObject::connect(action, &QAction::changed, made, follow);
    QObject::connect(made, &QPushButton::clicked, action, &QAction::trigger);
    return made;
}

QLineEdit* field(const QString& purpose, const QString& name) {
    auto* made = new QLineEdit;
    made->setObjectName(name);
    made->setPlaceholderText(purpose);
    made->setAccessibleName(purpose);
    return made;
}

QLineEdit* reasonField() {
    return field(Text::tr("Reason (required, kept in the journal)"), "reason");
}

QComboBox* choice(const QString& purpose, const QString& name) {
    auto* made = new QComboBox;
    made->setObjectName(name);
    made->setAccessibleName(purpose);
    made->setFocusPolicy(Qt::TabFocus);
    made->setSizeAdjustPolicy(QComboBox::AdjustToContents);
    // Only this delegate follows the style sheet.
    made->setItemDelegate(new QStyledItemDelegate(made));
    return made;
}

void setWhyNot(QAction* action, const QString& reason) {
    action->setEnabled(reason.isEmpty());
    action->setStatusTip(reason);
    action->setToolTip(plainTip(reason));
}

void setWhyNot(QWidget* widget, const QString& reason) {
    widget->setEnabled(reason.isEmpty());
    widget->setToolTip(plainTip(reason));
    widget->setAccessibleDescription(reason);
}

} // namespace redrive::ui
