#pragma once

#include "core/desk/Case.h"

namespace redrive::desk {

class Desk;

/// A filter kept under a name, for everyone who uses this desk.
struct SavedView {
    Queue queue = Queue::Commands;
    QString name;
    QString filter;
    bool operator==(const SavedView&) const = default;
};

/// By queue and name.
[[nodiscard]] Result<std::vector<SavedView>> savedViews(Desk& desk);
/// Replaces the queue's view of the same name, whatever its case.
[[nodiscard]] Result<> saveView(Desk& desk, const SavedView& view);
[[nodiscard]] Result<> removeView(Desk& desk, Queue queue, const QString& name);

/// How far the signed-in user had seen when they last looked.
[[nodiscard]] Result<std::optional<Instant>> lastVisit(Desk& desk);
/// Marks everything up to the last sync as seen.
[[nodiscard]] Result<> recordVisit(Desk& desk);
/// The filter for the open cases that came after a visit.
[[nodiscard]] QString newSince(Instant visit, const QTimeZone& zone);

} // namespace redrive::desk
