#pragma once

#include "core/desk/statistics/Overview.h"

#include <QObject>

namespace redrive::ui {

class Query;
class Session;

/// Watches for what should reach an operator who is looking elsewhere: a new cause, and a business date that lags.
class Alerts : public QObject {
    Q_OBJECT
public:
    Alerts(Session& session, QObject* parent);

signals:
    void raised(const QString& title, const QString& text);

private:
    void checkDate();
    void compare(const std::vector<desk::OpenCause>& causes);

    Session& m_session;
    Query* m_query;
    /// When each cause last had an open case: the end of time while it has one.
    /// Unset until the first whole sync, whose causes are not news.
    std::optional<QMap<std::pair<desk::Queue, QString>, Instant>> m_seen;
    std::optional<qint64> m_revision;
    QDate m_lagToldOn;
};

} // namespace redrive::ui
