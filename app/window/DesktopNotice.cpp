#include "app/window/DesktopNotice.h"

#include <QDBusConnection>
#include <QDBusMessage>

namespace redrive::window {

void showDesktopNotice(const QString& title, const QString& text) {
    constexpr auto Service = "org.freedesktop.Notifications";
    constexpr uint ReplacesNone = 0;
    constexpr int UsualTime = -1;
    QDBusMessage call = QDBusMessage::createMethodCall(Service, "/org/freedesktop/Notifications", Service, "Notify");
    // Desktops read the body as markup.
    call << "Redrive" << ReplacesNone << "redrive" << title << text.toHtmlEscaped() << QStringList() << QVariantMap()
         << UsualTime;
    QDBusConnection::sessionBus().send(call);
}

} // namespace redrive::window
