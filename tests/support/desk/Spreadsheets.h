#pragma once

#include <QMap>
#include <QStringList>

namespace redrive::test {

/// The rows of a CSV or XLSX file by sheet, as a reader that shares no code with our writers sees them. A CSV file's
/// sheet is "Data". A formula fails the test.
[[nodiscard]] QMap<QString, QList<QStringList>> readSheets(const QString& path);

} // namespace redrive::test
