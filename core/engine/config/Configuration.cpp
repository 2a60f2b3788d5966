#include "core/engine/config/Configuration.h"

#include "core/engine/config/Section.h"
#include "core/engine/flows/FlowReader.h"

namespace redrive::engine {

const flows::Flow* Configuration::flow(const QString& name) const {
    const auto found = std::ranges::find(flows, name, &flows::Flow::name);
    return found == flows.end() ? nullptr : &*found;
}

QString usualConfigurationFile(const QString& dataFolder) {
    return dataFolder + "/redrive.toml";
}

Result<Configuration> readConfiguration(const QString& path) {
    return Section::load(path).and_then([](const Section& root) {
        // One reader a section. A later one may use what an earlier one has read.
        Configuration configuration;
        configuration.programs = policies::readPrograms(root.section("programs"));
        configuration.kafka = replies::readKafkaSettings(root);
        flows::readFlows(root, configuration);
        intake::readInboxes(root, configuration);
        return root.verdict().map([&] { return std::move(configuration); });
    });
}

} // namespace redrive::engine
