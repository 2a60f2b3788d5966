#include "core/desk/runs/Backlog.h"

namespace redrive::desk {

using namespace std::chrono_literals;

void BusyAccounts::add(const std::array<Print, 2>& accounts) {
    m_accounts << accounts[0] << accounts[1];
    m_accounts.remove(Print::None);
}

bool BusyAccounts::hasAny(const std::array<Print, 2>& accounts) const {
    return m_accounts.contains(accounts[0]) || m_accounts.contains(accounts[1]);
}

Duration pauseAfter(std::chrono::nanoseconds trouble) {
    return std::clamp<Duration>(std::chrono::ceil<Duration>(trouble / 2), 100ms, 2s);
}

void Backlog::postpone(ItemId item, SteadyTime now) {
    Entry& entry = m_entries.at(item);
    entry.troubleSince = entry.troubleSince.value_or(now);
    entry.dueAt = now + pauseAfter(now - *entry.troubleSince);
}

std::vector<Backlog::Pick> Backlog::pick(size_t most, SteadyTime now) const {
    std::vector<Pick> picks;
    BusyAccounts busy;
    for (const auto& [item, entry] : m_entries) {
        if (picks.size() == most)
            break;
        if (entry.dueAt > now || busy.hasAny(entry.accounts))
            busy.add(entry.accounts);
        else
            picks.push_back({item, entry.troubleSince && now - *entry.troubleSince >= m_patience});
    }
    return picks;
}

Backlog::SteadyTime Backlog::nextDue(SteadyTime now) const {
    if (isEmpty() || !pick(1, now).empty())
        return now;
    SteadyTime due = SteadyTime::max();
    for (const auto& [item, entry] : m_entries) {
        if (entry.dueAt > now)
            due = std::min(due, entry.dueAt);
    }
    return due;
}

} // namespace redrive::desk
