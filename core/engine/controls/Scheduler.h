#pragma once

#include "core/engine/store/Readers.h"
#include "core/engine/store/Writer.h"

namespace redrive::engine {

/// Looks at the clock every second, and has the writer run the jobs that are due.
class Scheduler {
public:
    Scheduler(Readers& readers, Writer& writer, Clock clock);

private:
    void tick();

    Readers& m_readers;
    Writer& m_writer;
    Clock m_clock;
    std::jthread m_thread;
};

} // namespace redrive::engine
