#pragma once

#include "core/desk/Runs.h"
#include "core/desk/Status.h"
#include "core/domain/Text.h"

namespace redrive::ui {

class Session;

/// Qt reads a tooltip as HTML if it looks like it. This makes any text show as it is.
[[nodiscard]] QString plainTip(const QString& text);
/// For a button or a menu, where "&" would mark a shortcut.
[[nodiscard]] QString plainCaption(QString text);
/// At most `length` characters, with an ellipsis where it was cut.
[[nodiscard]] QString clipped(const QString& text, qsizetype length);

/// "Today 00:38", "Yesterday 23:10", "28 Dec 09:15", on the tenant's clock.
[[nodiscard]] QString shortTime(Instant at, const Session& session);
/// "2 Jan 2027 00:38:04 WAT"
[[nodiscard]] QString fullTime(Instant at, const Session& session);
/// "1 case", "4,000 cases"
[[nodiscard]] QString casesText(qint64 count);
/// The parts that are not empty, with dots between them.
[[nodiscard]] QString dotted(QStringList parts);
/// "Sample bank", or the host of a connection with no name.
[[nodiscard]] QString serverTitle(const Session& session);
/// "on time", "1 day behind"
[[nodiscard]] QString dateStanding(const desk::Status& status);
/// "174 done · 3 failed · 123 waiting"
[[nodiscard]] QString outcomesText(const desk::Run& run);

} // namespace redrive::ui
