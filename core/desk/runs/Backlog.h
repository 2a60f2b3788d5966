#pragma once

#include "core/desk/Case.h"

#include <QSet>

#include <map>

namespace redrive::desk {

/// The accounts on which later requests must wait.
class BusyAccounts {
public:
    void add(const std::array<Print, 2>& accounts);
    [[nodiscard]] bool hasAny(const std::array<Print, 2>& accounts) const;

private:
    QSet<Print> m_accounts;
};

/// What a run still has to send, in order, with a growing pause for each item that has trouble.
class Backlog {
public:
    using SteadyTime = std::chrono::steady_clock::time_point;
    struct Pick {
        ItemId item = ItemId::None;
        bool outOfPatience = false;
    };

    explicit Backlog(Duration patience) : m_patience(patience) {}

    void add(ItemId item, const std::array<Print, 2>& accounts) { m_entries[item] = {accounts}; }
    void remove(ItemId item) { m_entries.erase(item); }
    void postpone(ItemId item, SteadyTime now);
    [[nodiscard]] bool isEmpty() const { return m_entries.empty(); }

    /// The first items that are due, and not behind a postponed one on their account.
    [[nodiscard]] std::vector<Pick> pick(size_t most, SteadyTime now) const;
    /// When `pick` next finds something.
    [[nodiscard]] SteadyTime nextDue(SteadyTime now) const;

private:
    struct Entry {
        std::array<Print, 2> accounts{};
        std::optional<SteadyTime> troubleSince;
        SteadyTime dueAt;
    };
    Duration m_patience;
    std::map<ItemId, Entry> m_entries;
};

/// How long to wait after trouble that has lasted so long: half as long again, within a tenth of a second and two.
[[nodiscard]] Duration pauseAfter(std::chrono::nanoseconds trouble);

} // namespace redrive::desk
