#pragma once

#include <QStringList>

namespace redrive::desk {

/// Why an attempt failed.
struct Cause {
    QString key;     ///< The error code, else the message without its ids and dates.
    QString title;   ///< In plain words.
    QString message; ///< The server's own words.
    QStringList codesToList;
    QStringList fields;     ///< Those of the payload that are at fault.
    QStringList dateFields; ///< Those of them that lay after the business date.
    bool needsEdit = false;
};

/// A status code of 0 means that the feed cannot see the answer.
[[nodiscard]] Cause causeOf(int statusCode, const QByteArray& answer);
/// Empty for a code that Redrive has no words for.
[[nodiscard]] QString titleOfCode(const QString& code);
/// "Account … is locked since …"
[[nodiscard]] QString withoutIdsAndDates(const QString& message);

} // namespace redrive::desk
