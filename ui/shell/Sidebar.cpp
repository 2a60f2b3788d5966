#include "ui/shell/Sidebar.h"

#include "ui/models/Session.h"
#include "ui/models/Wording.h"
#include "ui/widgets/Controls.h"
#include "ui/widgets/Dialog.h"
#include "ui/widgets/Labels.h"
#include "ui/widgets/Layouts.h"
#include "ui/widgets/Theme.h"

#include <QPainter>
#include <QScrollArea>

namespace redrive::ui {

namespace {

constexpr int SidebarWidth = 220;

class SidebarItem : public QAbstractButton {
public:
    explicit SidebarItem(const ScreenEntry& screen) {
        setObjectName("go:" + screen.id);
        setText(screen.title);
        setIcon(ui::icon(screen.id));
        setCheckable(true);
        setFocusPolicy(Qt::TabFocus);
        setAttribute(Qt::WA_Hover);
        setFixedHeight(30);
    }

    void setBadge(const QString& badge) {
        if (badge == accessibleDescription())
            return;
        setAccessibleDescription(badge);
        update();
    }

protected:
    /// Only the window says which screen is current.
    void nextCheckState() override {}

    void paintEvent(QPaintEvent* /*event*/) override {
        const Theme& theme = currentTheme();
        QPainter painter(this);
        painter.setRenderHint(QPainter::Antialiasing);
        if (isChecked() || underMouse() || hasFocus()) {
            painter.setPen(hasFocus() ? theme.link : isChecked() ? theme.border : Qt::transparent);
            painter.setBrush(isChecked() ? theme.surface : theme.canvas);
            painter.drawRoundedRect(QRectF(rect()).adjusted(0.5, 0.5, -0.5, -0.5), 6, 6);
        }
        icon().paint(&painter, {10, 7, 16, 16}, Qt::AlignCenter, isChecked() ? QIcon::Selected : QIcon::Normal);
        const QRect words = rect().adjusted(34, 0, -10, 0);
        const QString badge = accessibleDescription();
        painter.setFont(textFont(13, isChecked() ? QFont::DemiBold : QFont::Normal));
        painter.setPen(theme.muted);
        painter.drawText(words, Qt::AlignRight | Qt::AlignVCenter, badge);
        painter.setPen(theme.text);
        const int room = words.width() - painter.fontMetrics().horizontalAdvance(badge) - 4;
        painter.drawText(words, Qt::AlignVCenter, painter.fontMetrics().elidedText(text(), Qt::ElideRight, room));
    }
};

} // namespace

Sidebar::Sidebar(Context context, const std::vector<ScreenEntry>& screens, QMenu* sources)
    : m_colour(context.session.connection().colour) {
    const Session& session = context.session;
    const client::Connection& connection = session.connection();
    setObjectName("sidebar");
    setFixedWidth(SidebarWidth);

    const QFontMetrics titleMetrics(textFont(14, QFont::DemiBold));
    QPushButton* title = button(titleMetrics.elidedText(serverTitle(session), Qt::ElideMiddle, SidebarWidth - 64),
                                ButtonLook::Plain, "source");
    title->setMenu(sources);
    title->setToolTip(plainTip(dotted({connection.url.toDisplayString(), tr("tenant %1").arg(connection.tenant)})));
    const QString kind = connection.embedded                                      ? tr("embedded")
                         : session.account().kind == client::ServerKind::Fineract ? QStringLiteral("Fineract")
                                                                                  : tr("engine");
    auto* who = new Label(dotted({kind, tr("as %1").arg(connection.user)}), Label::Look::Small);

    QBoxLayout* items =
        column({column({column({title, who}, 0), row({serverMarks(session), Stretch()})}, 6, {10, 0, 0, 10})}, 1,
               {8, 10, 8, 8});
    QString section;
    for (const ScreenEntry& screen : screens) {
        if (std::exchange(section, screen.section) != screen.section)
            items->addLayout(row({new Label(section.toUpper(), Label::Look::Section)}, 0, {10, 14, 0, 4}));
        auto* item = new SidebarItem(screen);
        items->addWidget(item);
        connect(item, &QAbstractButton::clicked, this, [context, id = screen.id] { context.navigator.showScreen(id); });
        if (!screen.badge)
            continue;
        const auto showBadge = [item, &session, badge = screen.badge] { item->setBadge(badge(session)); };
        showBadge();
        connect(&session, &Session::statusChanged, item, showBadge);
    }
    items->addStretch();
    items->addLayout(row({new Label(tr("Ctrl+K commands · ? keys"), Label::Look::Small)}, 0, {10, 8, 0, 4}));
    setLayout(column({scrolled(items)}));
}

void Sidebar::setCurrent(const QString& id) {
    for (QAbstractButton* item : findChildren<QAbstractButton*>())
        item->setChecked(item->objectName() == "go:" + id);
}

void Sidebar::paintEvent(QPaintEvent* event) {
    QFrame::paintEvent(event);
    if (m_colour.isValid())
        QPainter(this).fillRect(0, 0, 4, height(), m_colour);
}

} // namespace redrive::ui
