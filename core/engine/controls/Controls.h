#pragma once

#include "core/sql/Database.h"

#include <QSet>

namespace redrive::engine {

/// The settings and dates that commands are judged by, read at one moment.
struct Controls {
    QTimeZone zone;
    bool businessDateEnabled = false;
    bool adjustsCobDate = false;
    bool sameMakerChecker = false;
    QDate storedBusinessDate;
    /// Empty while the setting is disabled.
    QStringList recoverableCodes;
    /// Empty while maker-checker is off.
    QSet<QString> checkedPermissions;

    [[nodiscard]] QDate businessDate(Instant now) const {
        return businessDateEnabled ? storedBusinessDate : wallTime(now, zone).date();
    }
    [[nodiscard]] bool needsChecker(const QString& permission) const { return checkedPermissions.contains(permission); }
};

[[nodiscard]] Controls loadControls(sql::Database& database);

} // namespace redrive::engine
