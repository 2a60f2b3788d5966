#pragma once

#include "core/domain/JsonWriter.h"
#include "tests/support/engine/BothStores.h"

namespace redrive::test {

inline const QDate Today = TestClock::firstDay();
inline const QDate Tomorrow = Today.addDays(1);

inline Json changes(const TestEngine& engine, const QString& after = {}, int limit = 10'000) {
    return engine.call("GET", QString("/recovery/commands/changes?limit=%1&after=%2").arg(limit).arg(after));
}

inline Json lastChange(const TestEngine& engine) {
    return changes(engine)["items"].children().back();
}

/// The rows of one entity in the order of their ids, as "key:status".
inline QStringList keysAndStatuses(const TestEngine& engine, const QString& entity = "CLIENT") {
    QMap<qint64, QString> rows;
    for (const Json& row : changes(engine)["items"].children()) {
        if (row["entityName"].text() == entity)
            rows.insert(*row["id"].integer(), row["idempotencyKey"].text() + ':' + row["status"].text());
    }
    return rows.values();
}

inline QString accountPath(qint64 account, const QString& command) {
    return QString("/savingsaccounts/%1/transactions?command=%2").arg(account).arg(command);
}

} // namespace redrive::test
