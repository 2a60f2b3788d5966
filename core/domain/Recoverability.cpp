#include "core/domain/Recoverability.h"

#include <algorithm>

namespace redrive {

QStringList splitCodes(const QString& setting) {
    QStringList codes;
    for (const QString& entry : setting.split(',')) {
        if (const QString code = entry.trimmed(); !code.isEmpty() && !codes.contains(code))
            codes << code;
    }
    return codes;
}

bool isRecoverable(const ApiError& error, const QStringList& listed) {
    if (error.recoverableByNature)
        return true;
    const QStringList needed = codesToList(error);
    return !needed.isEmpty() && std::ranges::all_of(needed, [&](const QString& code) { return listed.contains(code); });
}

QStringList codesToList(const ApiError& error) {
    if (error.status == 409 || error.status == 500 || error.problems.empty())
        return {};
    return error.specificCodes();
}

} // namespace redrive
