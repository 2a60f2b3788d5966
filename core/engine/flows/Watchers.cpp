#include "core/engine/flows/Watchers.h"

namespace redrive::engine::flows {

void Watchers::add(qint64 transaction, SteadyTime deadline, std::function<void()> tell) {
    const std::lock_guard lock(m_mutex);
    if (m_closed)
        return tell();
    m_byTransaction.emplace(transaction, m_byDeadline.emplace(deadline, std::pair(transaction, std::move(tell))));
}

std::vector<qint64> Watchers::watched() {
    const std::lock_guard lock(m_mutex);
    std::vector<qint64> transactions;
    for (const auto& [transaction, watcher] : m_byTransaction)
        transactions.push_back(transaction);
    return transactions;
}

void Watchers::tell(const std::vector<qint64>& transactions) {
    const std::lock_guard lock(m_mutex);
    for (const qint64 transaction : transactions) {
        while (const auto watcher = m_byTransaction.extract(transaction))
            m_byDeadline.extract(watcher.mapped()).mapped().second();
    }
}

Watchers::SteadyTime Watchers::tellOverdue(SteadyTime now) {
    const std::lock_guard lock(m_mutex);
    while (!m_byDeadline.empty() && m_byDeadline.begin()->first <= now) {
        const auto first = m_byDeadline.begin();
        auto entry = m_byTransaction.lower_bound(first->second.first);
        while (entry->second != first)
            ++entry;
        m_byTransaction.erase(entry);
        m_byDeadline.extract(first).mapped().second();
    }
    return m_byDeadline.empty() ? SteadyTime::max() : m_byDeadline.begin()->first;
}

void Watchers::close() {
    {
        const std::lock_guard lock(m_mutex);
        m_closed = true;
    }
    tellOverdue(SteadyTime::max());
}

} // namespace redrive::engine::flows
