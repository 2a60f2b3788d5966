#include "core/client/feeds/Keys.h"

#include <QCryptographicHash>

namespace redrive::client {

namespace {

/// The narrower of the two widths that 1.17's column has had.
constexpr qsizetype KeyColumnWidth = 63;
constexpr qsizetype HashDigits = 40;
constexpr qsizetype LongestSuffix = 22;

QString suffixOf(const CommandRow& row) {
    return "_RE" + QString::number(row.id);
}

bool looksHashed(const QString& key) {
    return key.size() == HashDigits && std::all_of(key.begin(), key.end(), [](QChar digit) {
               return (digit >= '0' && digit <= '9') || (digit >= 'a' && digit <= 'f');
           });
}

} // namespace

void interpretKey(CommandRow& row, bool serverRenames) {
    row.keyState = KeyState::Held;
    row.originalKey = row.key;
    if (!serverRenames)
        return;
    // Lock conflicts and crashes are never recoverable.
    const bool mayBeRenamed = row.status == CommandStatus::Error && row.statusCode != 409 && row.statusCode != 500;
    if (mayBeRenamed && row.key.endsWith(suffixOf(row)) && row.key != suffixOf(row)) {
        row.originalKey.chop(suffixOf(row).size());
        row.keyState = looksHashed(row.originalKey) ? KeyState::MaybeHashed : KeyState::Freed;
    } else if (row.key.size() + LongestSuffix > KeyColumnWidth &&
               row.key.size() + suffixOf(row).size() > KeyColumnWidth) {
        const QByteArray hash = QCryptographicHash::hash(row.key.toUtf8(), QCryptographicHash::Sha256);
        row.hashedKey = QString::fromLatin1(hash.toHex().first(HashDigits));
    }
}

} // namespace redrive::client
