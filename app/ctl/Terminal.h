#pragma once

#include "core/domain/Result.h"

#include <QStringList>

namespace redrive::ctl {

// Text from a server cannot steer the terminal: control characters are printed as spaces.

/// A line of the result, on standard output.
void printLine(const QString& line = {});
void printJson(const QByteArray& json);
/// Aligned columns. A heading that ends in a space is aligned right, with its column.
void printTable(const QStringList& headings, const QList<QStringList>& rows);
/// Progress, warnings and errors, on standard error.
void printNote(const QString& line);

[[nodiscard]] bool hasTerminal();
/// Reads one line of standard input. The question shows only on a terminal.
[[nodiscard]] QString ask(const QString& question);
/// The same, with typing hidden.
[[nodiscard]] QString askSecret(const QString& question);

} // namespace redrive::ctl
