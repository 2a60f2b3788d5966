#include "core/engine/flows/Layout.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::engine::flows {

Layout::Layout(const Flow& flow) {
    for (const Step& step : flow.steps) {
        JsonArray settings = JsonArray::of(QStringList{step.kind, step.scope, step.setStatus, step.skipUntil});
        QStringList statuses = step.whenStatus;
        statuses.sort();
        settings.add(step.awaitsReply).add(JsonArray::of(statuses));
        m_steps << step.name + ' ' + QString::fromUtf8(settings.text());
    }
}

qint64 Layout::print() const {
    return stableHash(text().toUtf8());
}

bool Layout::holdsAllOf(const Layout& other) const {
    qsizetype from = 0;
    return std::ranges::all_of(other.m_steps, [&](const QString& step) {
        from = m_steps.indexOf(step, from) + 1;
        return from > 0;
    });
}

QStringList Layout::sharedStart(const Layout& other) const {
    QStringList names;
    std::transform(m_steps.begin(), std::ranges::mismatch(m_steps, other.m_steps).in1, std::back_inserter(names),
                   [](const QString& step) { return step.section(' ', 0, 0); });
    return names;
}

} // namespace redrive::engine::flows
