#pragma once

#include "core/engine/store/FileLock.h"
#include "core/sql/Database.h"

namespace redrive::engine {

/// A store is an SQLite file in its data folder, or a PostgreSQL database that the folder remembers.
struct StoreAddress {
    QString dataFolder;
    QUrl database;
    /// The id of the engine that connects, if one does.
    qint64 engine = 0;
};

/// With its id, the application name of an engine's sessions in PostgreSQL.
inline constexpr auto EngineSessionPrefix = "redrive-engine-";

struct StoreInfo {
    QString uuid;
    QTimeZone zone;
    bool sample = false;
};

[[nodiscard]] QString storeFile(const QString& dataFolder);
[[nodiscard]] bool hasStore(const QString& dataFolder);
[[nodiscard]] bool isOnServer(const StoreAddress& address);

/// The right to run the folder's engine. Fails with Conflict while another engine has it.
[[nodiscard]] Result<std::unique_ptr<FileLock>> lockDataFolder(const QString& dataFolder);

/// Makes the store if there is none, and brings it up to this version's format. Works beside a running engine.
[[nodiscard]] Result<std::unique_ptr<sql::Database>> openStore(const StoreAddress& address, Instant now);

/// One more connection to a store that `openStore` has prepared.
[[nodiscard]] Result<std::unique_ptr<sql::Database>> connectToStore(const StoreAddress& address);

[[nodiscard]] StoreInfo storeInfo(sql::Database& database);

/// Makes the open transaction the only one that writes, until it ends. SQLite does that by itself.
void takeWriteTurn(sql::Database& database);
/// On PostgreSQL: keeps out those that take the turn, and lets in others that share it. They must lock their rows.
void shareWriteTurn(sql::Database& database);

} // namespace redrive::engine
