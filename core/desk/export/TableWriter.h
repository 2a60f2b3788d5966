#pragma once

#include "core/domain/Amount.h"

#include <memory>
#include <variant>
#include <vector>

class QIODevice;

namespace redrive::desk {

using Cell = std::variant<std::monostate, QString, qint64, Amount>;
using Cells = std::vector<Cell>;

/// Streams rows under named columns to a device, which reports its own errors.
class TableWriter {
public:
    TableWriter() = default;
    virtual ~TableWriter() = default;
    Q_DISABLE_COPY_MOVE(TableWriter)

    virtual void add(const Cells& row) = 0;
    [[nodiscard]] virtual Result<> finish() = 0;
};

/// RFC 4180 in UTF-8 with a byte-order mark. Text that a spreadsheet would run starts with an apostrophe.
[[nodiscard]] std::unique_ptr<TableWriter> csvWriter(QIODevice& out, const QStringList& columns);
/// An array of objects. Amounts are strings.
[[nodiscard]] std::unique_ptr<TableWriter> jsonWriter(QIODevice& out, const QStringList& columns);

inline constexpr int RowsInASheet = 1'048'576;
/// Amounts are text, as a spreadsheet's numbers keep only 15 digits. Rows past a sheet's end go on to another sheet,
/// and text past a cell's end goes on to the sheet "Long text".
[[nodiscard]] std::unique_ptr<TableWriter> xlsxWriter(QIODevice& out, const QStringList& columns,
                                                      int rowsInASheet = RowsInASheet);

} // namespace redrive::desk
