#pragma once

#include <QCoreApplication>
#include <QString>

namespace redrive {

/// The translation context of messages made outside a QObject.
struct Text {
    Q_DECLARE_TR_FUNCTIONS(redrive::Text)
};

/// 4000 as "4,000".
[[nodiscard]] QString countText(qint64 count);

/// "1 case", "4,000 cases".
[[nodiscard]] QString countText(qint64 count, const QString& one, const QString& many);

/// A hash that is the same in every process and release, so it may be stored.
[[nodiscard]] qint64 stableHash(QByteArrayView bytes);

} // namespace redrive
