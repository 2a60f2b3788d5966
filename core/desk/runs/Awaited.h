#pragma once

#include "core/desk/runs/RunBook.h"

namespace redrive::desk {

class Brake;

/// The items that a server has accepted, and whose outcomes its feed has yet to show.
class Awaited {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;

    explicit Awaited(Duration patience) : m_patience(patience) {}

    void add(StoredItem item, SteadyTime now);
    /// Concludes those that the index shows an end for. Once none has moved for the length of its patience, the rest
    /// become unknown, and a later sync settles them.
    void settle(Index& index, const Run& run, Brake& brake, SteadyTime now);

    [[nodiscard]] bool isEmpty() const { return m_entries.empty(); }
    /// How many were accepted in the last second. Older ones wait for a slow target, and must not hold up the rest.
    [[nodiscard]] size_t recent(SteadyTime now) const;
    /// How long to rest before the next look: briefly while outcomes come, and longer while none does.
    [[nodiscard]] Duration pause(SteadyTime now) const;

private:
    struct Entry {
        StoredItem item;
        SteadyTime acceptedAt;
        qint64 seenAttempt = 0;
    };
    Duration m_patience;
    std::vector<Entry> m_entries;
    SteadyTime m_movedAt;
};

} // namespace redrive::desk
