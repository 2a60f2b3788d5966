#pragma once

#include "core/domain/Result.h"
#include "core/domain/Time.h"

namespace redrive::engine {

struct SampleOptions {
    static constexpr qint64 FewestCommands = 100;
    static constexpr qint64 MostCommands = 10'000'000;

    /// How many rows the command log gets.
    qint64 commands = 30'000;
    /// Called on the caller's thread, each time the percentage changes.
    std::function<void(int percent)> progress;
    Clock clock = systemNow;
};

/// Makes a store that holds a month of synthetic traffic, run through the engine's own command processing. It ends
/// now, with the business date a day late. The store appears whole or not at all; a folder that has one is refused.
[[nodiscard]] Result<> makeSampleBank(const QString& dataFolder, const SampleOptions& options = {});

} // namespace redrive::engine
