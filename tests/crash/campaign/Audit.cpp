#include "tests/crash/campaign/Audit.h"

namespace redrive::test {

QStringList breachesIn(const Evidence& evidence) {
    QStringList breaches;
    for (const Payment payment : evidence.acknowledged) {
        if (!evidence.credits.contains(payment))
            breaches << QString("lost: payment %1").arg(payment);
    }
    for (const QMap<Payment, int>* effects : {&evidence.credits, &evidence.debits}) {
        for (const auto& [payment, times] : effects->asKeyValueRange()) {
            if (times > 1)
                breaches << QString("doubled: payment %1, %2 times").arg(payment).arg(times);
        }
    }
    QHash<Payment, QString> firstKeys;
    for (const auto& [payment, key] : evidence.deliveries) {
        const QString first = firstKeys.value(payment, key);
        if (key.isEmpty() || key != first)
            breaches << QString("key: payment %1 came under '%2' after '%3'").arg(QString::number(payment), key, first);
        firstKeys.insert(payment, first);
    }
    if (evidence.held != evidence.paidIn)
        breaches << QString("money: %1 is held of %2").arg(evidence.held).arg(evidence.paidIn);
    QStringList queues = evidence.openCases.keys() + evidence.dueCases.keys();
    queues.removeDuplicates();
    for (const QString& queue : queues) {
        if (const qint64 open = evidence.openCases.value(queue), due = evidence.dueCases.value(queue); open != due)
            breaches << QString("operator: %1 open %2 in place of %3").arg(open).arg(queue).arg(due);
    }
    return breaches;
}

} // namespace redrive::test
