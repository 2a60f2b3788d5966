#include "core/domain/Text.h"

#include <QLocale>
#include <QtEndian>

#include <array>
#include <sodium.h>

namespace redrive {

QString countText(qint64 count) {
    static const QLocale english(QLocale::English);
    return english.toString(count);
}

QString countText(qint64 count, const QString& one, const QString& many) {
    return countText(count) + ' ' + (count == 1 ? one : many);
}

qint64 stableHash(QByteArrayView bytes) {
    static constexpr std::array<unsigned char, crypto_shorthash_siphash24_KEYBYTES> key{};
    std::array<unsigned char, crypto_shorthash_siphash24_BYTES> hash{};
    crypto_shorthash_siphash24(hash.data(), reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(),
                               key.data());
    return qFromLittleEndian<qint64>(hash.data());
}

} // namespace redrive
