#include "core/engine/config/Configuration.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/flows/FlowReader.h"
#include "core/engine/flows/Layout.h"

namespace redrive::engine {

const flows::Flow* Configuration::flow(const QString& name) const {
    const auto found = std::ranges::find(flows, name, &flows::Flow::name);
    return found == flows.end() ? nullptr : &*found;
}

qint64 Configuration::print() const {
    QStringList parts;
    for (const flows::Flow& flow : flows)
        parts << flow.name + '/' + flows::Layout(flow).text();
    for (const intake::Inbox& inbox : inboxes)
        parts << inbox.name + ':' + QString::number(inbox.settingsPrint());
    return stableHash(parts.join(' ').toUtf8());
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
        return root.verdict().transform([&] { return std::move(configuration); });
    });
}

} // namespace redrive::engine
