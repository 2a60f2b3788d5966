#include "core/desk/commands/LogEntry.h"

#include "core/desk/commands/Payload.h"
#include "core/domain/FlowKey.h"

namespace redrive::desk {

std::vector<LogEntry> entriesOf(std::vector<client::CommandRow> rows) {
    if (!std::ranges::is_sorted(rows, {}, &client::CommandRow::id))
        std::ranges::stable_sort(rows, {}, &client::CommandRow::id);
    std::vector<LogEntry> entries;
    entries.reserve(rows.size());
    for (client::CommandRow& row : rows) {
        LogEntry& entry = entries.emplace_back(LogEntry{std::move(row)});
        const Payload payload(entry.row);
        const QString& key = entry.row.originalKey;
        entry.key = payload.keyPrint(isFlowKey(key) ? stemOfFlowKey(key) : key);
        entry.hashedKey = payload.keyPrint(entry.row.hashedKey);
        entry.target = payload.target();
        entry.look = payload.look();
    }
    return entries;
}

QString newKeyFor(qint64 rowId) {
    return "rd-" + QString::number(rowId);
}

std::optional<qint64> rowNamedBy(const QString& key) {
    if (!key.startsWith(u"rd-"))
        return std::nullopt;
    const qint64 id = QStringView(key).mid(3).toLongLong();
    return key == newKeyFor(id) ? std::optional(id) : std::nullopt;
}

} // namespace redrive::desk
