#pragma once

#include <QString>

// The idempotency key of a flow's step, "rdf-7-2-9c41": the transaction, the key's number, and a hash of the step.

namespace redrive {

[[nodiscard]] inline QString flowKey(qint64 transaction, int number, quint64 step) {
    return "rdf-" + QString::number(transaction) + '-' + QString::number(number) + '-' + QString::number(step, 16);
}
[[nodiscard]] inline bool isFlowKey(const QString& key) {
    return key.startsWith(u"rdf-");
}
[[nodiscard]] inline QString transactionOfFlowKey(const QString& key) {
    return key.section('-', 1, 1);
}
/// What all the keys of one transaction's step share.
[[nodiscard]] inline QString stemOfFlowKey(const QString& key) {
    return key.section('-', 0, 1) + '-' + key.section('-', -1);
}

} // namespace redrive
