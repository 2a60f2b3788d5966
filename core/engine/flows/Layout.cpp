#include "core/engine/flows/Layout.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

namespace redrive::engine::flows {

namespace {

bool occursInOrder(const QStringList& some, const QStringList& all) {
    qsizetype from = 0;
    return std::ranges::all_of(some, [&](const QString& each) { return (from = all.indexOf(each, from) + 1) > 0; });
}

} // namespace

Layout::Layout(const Flow& flow) {
    for (const Step& step : flow.steps) {
        JsonArray settings = JsonArray::of(QStringList{step.kind, step.scope, step.setStatus, step.skipUntil});
        settings.add(step.awaitsReply).add(JsonArray::of(step.whenStatus));
        m_steps << step.name + ' ' + QString::fromUtf8(settings.text());
    }
}

qint64 Layout::print() const {
    return stableHash(text().toUtf8());
}

bool Layout::followsSafelyFrom(const Layout& before) const {
    return occursInOrder(before.m_steps, m_steps) || occursInOrder(m_steps, before.m_steps);
}

QStringList Layout::sharedStart(const Layout& other) const {
    QStringList names;
    std::transform(m_steps.begin(), std::ranges::mismatch(m_steps, other.m_steps).in1, std::back_inserter(names),
                   [](const QString& step) { return step.section(' ', 0, 0); });
    return names;
}

} // namespace redrive::engine::flows
