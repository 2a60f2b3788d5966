#pragma once

#include <QMap>
#include <QSet>
#include <QStringList>

namespace redrive::test {

/// A payment is known by its amount in whole dollars, which no other has.
using Payment = qint64;

struct Delivery {
    Payment payment = 0;
    QString key;
};

/// What was promised and what happened, read once all work has come to rest.
struct Evidence {
    /// The payments that the engine said it had taken.
    QList<Payment> acknowledged;
    /// How often each payment reached an account or the partner, and how often it left an account.
    QMap<Payment, int> credits;
    QMap<Payment, int> debits;
    /// In order of arrival.
    QList<Delivery> deliveries;
    /// The opening balances and the deposits asked for, and what the accounts and the partner hold.
    qint64 paidIn = 0;
    qint64 held = 0;
    /// By queue: the open cases on the desk, and those that a refusal or a silent target accounts for.
    QMap<QString, qint64> openCases;
    QMap<QString, qint64> dueCases;
};

/// A line for each broken promise.
[[nodiscard]] QStringList breachesIn(const Evidence& evidence);

} // namespace redrive::test
