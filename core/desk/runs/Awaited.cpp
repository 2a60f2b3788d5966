#include "core/desk/runs/Awaited.h"

#include "core/desk/index/Index.h"
#include "core/desk/runs/Brake.h"
#include "core/domain/Text.h"

namespace redrive::desk {

using namespace std::chrono_literals;

void Awaited::add(StoredItem item, SteadyTime now) {
    const qint64 basis = item.basis;
    m_entries.push_back({std::move(item), now, basis});
    m_movedAt = now;
}

void Awaited::settle(Index& index, const Run& run, Brake& brake, SteadyTime now) {
    if (isEmpty())
        return;
    RunBook book(index, run);
    std::erase_if(m_entries, [&](Entry& entry) {
        const Case& subject = index.cases()[entry.item.ref];
        if (std::exchange(entry.seenAttempt, subject.lastAttempt) == subject.lastAttempt)
            return false;
        m_movedAt = now;
        const std::optional<Conclusion> conclusion = rulesOf(run.queue).lookUp(index, subject, entry.item);
        if (conclusion) {
            brake.count(conclusion->outcome == Outcome::Failed);
            book.conclude(entry.item, *conclusion);
        }
        return conclusion.has_value();
    });
    if (now - m_movedAt < m_patience)
        return;
    for (const Entry& entry : std::exchange(m_entries, {}))
        book.doubt(entry.item, Text::tr("The server took it, and is still working on it."));
}

size_t Awaited::recent(SteadyTime now) const {
    return m_entries.end() - std::ranges::lower_bound(m_entries, now - 1s, {}, &Entry::acceptedAt);
}

Duration Awaited::pause(SteadyTime now) const {
    return std::clamp<Duration>(std::chrono::ceil<Duration>((now - m_movedAt) / 4), 2ms, 250ms);
}

} // namespace redrive::desk
