#include "core/engine/store/Retired.h"

#include <QCryptographicHash>

namespace redrive::engine {

QByteArray retiredForm(const QByteArray& body) {
    return RetiredStart.toByteArray() + QCryptographicHash::hash(body, QCryptographicHash::Blake2b_160).toBase64() +
           "\"}";
}

bool isSameBody(const QByteArray& stored, const QByteArray& sent) {
    return stored == sent || (stored.startsWith(RetiredStart) && stored == retiredForm(sent));
}

} // namespace redrive::engine
