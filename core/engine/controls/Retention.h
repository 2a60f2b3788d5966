#pragma once

#include "core/engine/store/Readers.h"
#include "core/engine/store/Writer.h"

namespace redrive::engine {

inline constexpr auto CommandRetentionSetting = "command-retention-days";
inline constexpr auto TransactionRetentionSetting = "transaction-retention-days";

/// Removes the bodies of old work that succeeded and that no case depends on. Every row, key and answer stays, since
/// nobody can know that a sender will not repeat a request. It goes through the store at the start, once a day, and
/// when a setting changes.
class Retention {
public:
    Retention(Readers& readers, Writer& writer, Clock clock);

private:
    /// What one pass was for.
    struct Terms {
        std::chrono::sys_days day;
        std::optional<qint64> commandDays;
        std::optional<qint64> transactionDays;
        bool operator==(const Terms&) const = default;
    };

    void round(const std::stop_token& stop);

    Readers& m_readers;
    Writer& m_writer;
    Clock m_clock;
    Terms m_done;
    std::jthread m_thread;
};

} // namespace redrive::engine
