#pragma once

#include "core/domain/Time.h"

#include <QByteArray>
#include <QString>

#include <deque>
#include <map>

namespace redrive::engine {

/// Decides whose password is checked next. Addresses take turns, and each name at an address has a line of its own,
/// which slows down once wrong passwords have come through it. So a guesser holds up only the name that they guess
/// at, and that only at their own address.
class Turns {
public:
    using Time = std::chrono::steady_clock::time_point;

    static constexpr int FreeGuesses = 5;
    static constexpr size_t MostInALine = 8;
    static constexpr size_t MostAtAnAddress = 64;
    static constexpr Duration Pause = std::chrono::seconds(2);
    static constexpr Duration Memory = std::chrono::minutes(1);

    struct Attempt {
        QByteArray address;
        QString name;
        /// Stands for the password.
        QByteArray digest;
    };

    /// False if too many are waiting. A name that has signed in from the address is not crowded out by others.
    [[nodiscard]] bool join(const Attempt& attempt, bool hasSignedIn, Time now);
    /// Whether even a password that is known to be good must wait its turn. If it did not, a quick answer would tell
    /// a guesser which one that is.
    [[nodiscard]] bool isSuspect(const QByteArray& address, const QString& name) const;

    /// The attempt to check now. It stays in its line until `finish`.
    [[nodiscard]] std::optional<Attempt> next(Time now);
    void finish(const Attempt& attempt, bool wrong, Time now);
    void forgetQuietLines(Time now);

private:
    struct Line {
        std::deque<QByteArray> waiting;
        /// When its first attempt may be checked.
        Time readyAt;
        int guesses = 0;
        QByteArray lastGuess;
        Time lastGuessAt;
    };
    struct Source {
        std::map<QString, Line> lines;
        size_t waiting = 0;
    };

    std::map<QByteArray, Source> m_sources;
    QByteArray m_lastServed;
};

} // namespace redrive::engine
