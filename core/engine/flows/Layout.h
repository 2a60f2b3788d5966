#pragma once

#include "core/engine/flows/Flow.h"

namespace redrive::engine::flows {

/// What settles a transaction's way through a flow: the steps in order, with their kinds, scopes and statuses.
/// Addresses, bodies and retries are no part of it, since mending those is what a new configuration is for.
class Layout {
public:
    explicit Layout(const Flow& flow);
    /// From `text`.
    explicit Layout(const QString& stored) : m_steps(stored.split('\n')) {}

    [[nodiscard]] QString text() const { return m_steps.join('\n'); }
    [[nodiscard]] qint64 print() const;
    /// Whether it has the other's steps, in their order, and perhaps more.
    [[nodiscard]] bool holdsAllOf(const Layout& other) const;
    /// The names of the steps that both begin with, up to their first difference.
    [[nodiscard]] QStringList sharedStart(const Layout& other) const;

private:
    /// Each starts with its name and a space.
    QStringList m_steps;
};

} // namespace redrive::engine::flows
