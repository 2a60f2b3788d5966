#include "core/desk/runs/Brake.h"

#include "core/domain/Text.h"

namespace redrive::desk {

void Brake::count(bool failed) {
    constexpr size_t Window = 50;
    constexpr int MostFailures = 25;
    m_recent.push_back(failed);
    m_recentFailures += failed ? 1 : 0;
    if (m_recent.size() > Window) {
        m_recentFailures -= m_recent.front() ? 1 : 0;
        m_recent.pop_front();
    }
    if (!m_stopReason.isEmpty())
        return;
    if (m_trialLeft > 0 && --m_trialLeft == 0 && 2 * m_recentFailures >= TrialSize)
        m_stopReason = Text::tr("%1 of the first %2 failed.").arg(m_recentFailures).arg(TrialSize);
    else if (m_recentFailures >= MostFailures)
        m_stopReason = Text::tr("%1 of the last %2 failed.").arg(m_recentFailures).arg(m_recent.size());
}

} // namespace redrive::desk
