#pragma once

#include <QStringList>

#include <functional>

class QWidget;

namespace redrive::ui {

/// Asks where to save, without blocking. `kinds` are such as "CSV (*.csv)"; the chosen one gives a bare name its
/// ending. The name offered is `stem` with the time.
void askWhereToSave(QWidget* parent, const QString& title, const QString& stem, const QStringList& kinds,
                    const std::function<void(const QString& path)>& save);

} // namespace redrive::ui
