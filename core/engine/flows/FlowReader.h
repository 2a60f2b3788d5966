#pragma once

namespace redrive::engine {
class Section;
struct Configuration;
} // namespace redrive::engine

namespace redrive::engine::flows {

/// Reads every [[flow]] into the configuration: one for each, in order, even if it has mistakes.
void readFlows(const Section& root, Configuration& configuration);

} // namespace redrive::engine::flows
