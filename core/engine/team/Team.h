#pragma once

#include "core/engine/store/Writer.h"

namespace redrive::engine {

/// This engine's watch over the others on its PostgreSQL database, by what the server knows of their sessions. One
/// with no session is dead, and its work is freed. One whose sessions have all been silent for too long is stalled:
/// they are ended, which undoes its open transaction and frees its locks.
class Team {
public:
    static constexpr Duration LongestSilence = std::chrono::seconds(5);

    /// Frees the work of the engines that are gone already, before any later write.
    Team(StoreAddress address, Writer& writer);
    /// Leaves, so that the others take over at once.
    ~Team();
    Q_DISABLE_COPY_MOVE(Team)

private:
    void watch(const std::stop_token& stop);
    void judge(sql::Database& database);
    /// Never waits for the writer, which may itself be waiting for a stalled engine.
    void dismissAbsent();

    StoreAddress m_address;
    Writer& m_writer;
    std::shared_ptr<std::atomic<bool>> m_dismissing = std::make_shared<std::atomic<bool>>(false);
    std::jthread m_thread;
};

} // namespace redrive::engine
