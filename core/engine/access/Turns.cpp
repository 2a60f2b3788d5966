#include "core/engine/access/Turns.h"

namespace redrive::engine {

bool Turns::join(const Attempt& attempt, bool hasSignedIn, Time now) {
    Source& source = m_sources[attempt.address];
    if (source.waiting >= MostAtAnAddress && !hasSignedIn)
        return false;
    Line& line = source.lines[attempt.name];
    if (line.waiting.size() >= MostInALine)
        return false;
    if (line.waiting.empty())
        line.readyAt = std::max(line.readyAt, now);
    line.waiting.push_back(attempt.digest);
    ++source.waiting;
    return true;
}

bool Turns::isSuspect(const QByteArray& address, const QString& name) const {
    const auto source = m_sources.find(address);
    if (source == m_sources.end())
        return false;
    const auto line = source->second.lines.find(name);
    return line != source->second.lines.end() && line->second.guesses + std::ssize(line->second.waiting) >= FreeGuesses;
}

std::optional<Turns::Attempt> Turns::next(Time now) {
    auto source = m_sources.upper_bound(m_lastServed);
    for (size_t seen = 0; seen < m_sources.size(); ++seen, ++source) {
        if (source == m_sources.end())
            source = m_sources.begin();
        std::optional<Attempt> first;
        for (Time earliest = now; const auto& [name, line] : source->second.lines) {
            if (!line.waiting.empty() && line.readyAt <= earliest) {
                earliest = line.readyAt;
                first = Attempt{source->first, name, line.waiting.front()};
            }
        }
        if (first) {
            m_lastServed = source->first;
            return first;
        }
    }
    return std::nullopt;
}

void Turns::finish(const Attempt& attempt, bool wrong, Time now) {
    Source& source = m_sources.at(attempt.address);
    Line& line = source.lines.at(attempt.name);
    line.waiting.pop_front();
    --source.waiting;
    line.readyAt = now;
    // A script that keeps sending an old password is not guessing.
    if (!wrong || std::exchange(line.lastGuess, attempt.digest) == attempt.digest)
        return;
    line.lastGuessAt = now;
    if (++line.guesses >= FreeGuesses)
        line.readyAt += Pause;
}

void Turns::forgetQuietLines(Time now) {
    for (auto& [address, source] : m_sources) {
        std::erase_if(source.lines, [&](const auto& entry) {
            const Line& line = entry.second;
            return line.waiting.empty() && (line.guesses == 0 || now - line.lastGuessAt >= Memory);
        });
    }
    std::erase_if(m_sources, [](const auto& entry) { return entry.second.lines.empty(); });
}

} // namespace redrive::engine
