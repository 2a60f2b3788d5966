#include "core/engine/policies/RetrySchedule.h"

#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/policies/Xml.h"

namespace redrive::engine::policies {

namespace {

/// Oracle's examples put the properties inside <binding.jca>; real files put them beside it.
Result<std::optional<RetrySchedule>> jcaRetryOf(const XmlElement& endpoint, const QString& path) {
    QHash<QString, int> values;
    for (const char* place : {"property", "binding.jca/property"}) {
        for (const XmlElement* property : endpoint.all(place)) {
            const QString name = property->attributes.value("name");
            if (!name.startsWith("jca.retry.") || property->text.isEmpty())
                continue;
            bool whole = false;
            values[name.section('.', 2)] = property->text.toInt(&whole);
            if (!whole)
                return fail(
                    ErrorCode::InvalidInput,
                    located(path, property->line,
                            Text::tr("%1 must be a whole number, not \"%2\".").arg(name, property->text.left(40))));
        }
    }
    if (!values.contains("count"))
        return std::nullopt;
    const int longest = values.value("maxInterval");
    return RetrySchedule{values["count"] < 0 ? RetrySchedule::Unlimited : values["count"],
                         std::chrono::seconds(std::max(values.value("interval", 1), 0)),
                         std::max(values.value("backoff"), 1),
                         longest > 0 ? std::chrono::seconds(longest) : RetrySchedule::LongestWait};
}

} // namespace

Duration RetrySchedule::waitBefore(int number) const {
    const Duration cap = std::min(maxInterval, LongestWait);
    Duration wait = interval;
    // Growth stops at the cap, so a long outage cannot overflow the wait.
    for (int retry = 1; retry < number && backoff > 1 && wait > Duration{} && wait < cap; ++retry)
        wait = wait > cap / backoff ? cap : wait * backoff;
    return std::min(wait, cap);
}

RetrySchedule readRetrySchedule(const Section& section) {
    const RetrySchedule usual;
    if (!section.has("count") && !section.keys().isEmpty())
        section.mistake("count", Text::tr("Retries need a \"count\"."));
    return {int(section.number("count", usual.count, 0, RetrySchedule::Unlimited)),
            section.seconds("interval", usual.interval), int(section.number("backoff", usual.backoff, 1, 1000)),
            section.seconds("max_interval", usual.maxInterval)};
}

Result<Composite> readComposite(const QString& path) {
    const Result<XmlElement> root = readXml(path, {"composite"});
    if (!root)
        return fail(root.error());
    Composite composite{path};
    for (const XmlElement& endpoint : root->children) {
        if (endpoint.name != "reference" && endpoint.name != "service")
            continue;
        const auto retry = jcaRetryOf(endpoint, path);
        if (!retry)
            return fail(retry.error());
        if (*retry)
            (endpoint.name == "service" ? composite.services : composite.references)
                .insert(endpoint.attributes.value("name"), {**retry, endpoint.line});
    }
    return composite;
}

} // namespace redrive::engine::policies
