#pragma once

#include "core/engine/flows/Flow.h"
#include "core/sql/Database.h"

namespace redrive::engine::flows {

/// A line of a transaction's history.
struct Event {
    enum class Kind { Call, Policy, Action, Reply };
    Kind kind = Kind::Call;
    QString title;
    QString note;
    QString user;
    QString key;
    int status = 0;
    /// A call's answer, or the payload that an edit replaced.
    QByteArray body;
};

/// The payload of a row of flow_transactions, in SQL. It is NULL unless `condition`, such as " AND …", holds.
[[nodiscard]] QString payloadOfRow(const QString& condition = {});
/// What `readTransaction` takes from such a row.
[[nodiscard]] QString transactionColumns(const QString& payload = payloadOfRow());

[[nodiscard]] Transaction readTransaction(sql::Rows& row);
[[nodiscard]] std::optional<Transaction> findTransaction(sql::Database& database, qint64 id);
[[nodiscard]] std::optional<qint64> transactionUnderKey(sql::Database& database, const Flow& flow, const QString& key);
[[nodiscard]] QByteArray payloadOf(sql::Database& database, qint64 id);
/// As it was before any edit.
[[nodiscard]] QByteArray firstPayloadOf(sql::Database& database, qint64 id);
/// The earliest open transaction that shares an order key.
[[nodiscard]] std::optional<qint64> firstInOrder(sql::Database& database, const QString& flow, const QString& orderKey);

} // namespace redrive::engine::flows
