#pragma once

#include "core/engine/commands/Command.h"

namespace redrive::engine {

/// Fineract's global configuration.
[[nodiscard]] Outcome<qint64> settingId(const QString& name);
[[nodiscard]] Outcome<QByteArray> describeSetting(sql::Database& database, qint64 id);
[[nodiscard]] QByteArray describeSettings(sql::Database& database);

[[nodiscard]] Outcome<JsonObject> updateSetting(Execution& execution);

} // namespace redrive::engine
