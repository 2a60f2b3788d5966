#pragma once

#include "core/desk/Controls.h"
#include "core/desk/Runs.h"
#include "core/desk/team/Notes.h"

namespace redrive::desk {

/// opening + fresh + reopened - resolved - dismissed = closing. A case dismissed, restored and then resolved moves
/// three times.
struct Balance {
    int opening = 0;
    int fresh = 0;
    int reopened = 0;
    int resolved = 0;
    int dismissed = 0;
    int closing = 0;
    Totals heldUp; ///< By the closing cases.

    Balance& operator+=(const Balance& other);
    [[nodiscard]] std::array<int, 6> figures() const {
        return {opening, fresh, reopened, resolved, dismissed, closing};
    }
};

/// A case stands under its present cause and owner for the whole period.
struct HandoverLine {
    Queue queue = Queue::Commands; ///< Of a cause; an owner's line spans the queues.
    QString key;
    QString title;
    Balance balance;
};

struct HandoverNote {
    Note note;
    QString about; ///< "Commands · case 88409 · EXT-20924"
};

struct Handover {
    Instant since;
    Instant until;
    QTimeZone zone;
    QString server;
    QString user;
    QDate businessDate;
    Balance total;
    /// Most cases left open first.
    std::vector<HandoverLine> byCause;
    std::vector<HandoverLine> byOwner;
    /// Those of the period, and older ones on what is still open.
    std::vector<HandoverNote> notes;
    /// Those of the period, and older ones that are not over.
    std::vector<Run> runs;
    std::vector<ServerChange> changes;
};

/// What changed after `since`: by default after the last recorded handover, or else in the last eight hours.
[[nodiscard]] Result<Handover> makeHandover(Desk& desk, std::optional<Instant> since = {});
/// Journals the handover. The next one starts where it ends.
[[nodiscard]] Result<> recordHandover(Desk& desk, const Handover& handover);

// For features that work inside the index.

class Index;
inline constexpr auto HandoverAction = "handover"; ///< In the journal.
/// The next report starts from the latest of these.
void noteHandover(Index& index, Instant at);

} // namespace redrive::desk
