#include "core/engine/controls/Controls.h"

#include "core/domain/Recoverability.h"
#include "core/engine/controls/BusinessDates.h"
#include "core/engine/controls/CheckedPermissions.h"
#include "core/engine/store/Store.h"

namespace redrive::engine {

Controls loadControls(sql::Database& database) {
    QHash<QString, QString> enabled;
    for (sql::Rows rows = database.select("SELECT name, string_value FROM settings WHERE enabled = 1"); rows.next();) {
        const QString name = rows.text();
        enabled.insert(name, rows.text());
    }
    return {.zone = storeInfo(database).zone,
            .businessDateEnabled = enabled.contains("enable-business-date"),
            .adjustsCobDate = enabled.contains("enable-automatic-cob-date-adjustment"),
            .sameMakerChecker = enabled.contains("enable-same-maker-checker"),
            .storedBusinessDate = storedDate(database, BusinessDateType),
            .recoverableCodes = splitCodes(enabled.value(RecoverableCodesSetting)),
            .checkedPermissions = enabled.contains("maker-checker") ? checkedPermissions(database) : QSet<QString>{}};
}

} // namespace redrive::engine
