#pragma once

#include "core/desk/statistics/Chart.h"

namespace redrive::desk {

/// Open cases that call for the same thing.
struct Need {
    Queue queue = Queue::Commands;
    QString filter;
    /// Present when the cases are ready for it; otherwise they need looking at.
    std::optional<Action> action;
    QString title;  ///< "3,912 commands are ready to retry"
    QString causes; ///< "Activation date is in the future, and 2 other causes"
    int cases = 0;
    Totals amounts;
    Instant oldest;
    Duration waited{}; ///< By all of its cases together.
};

struct QueueFigures {
    int open = 0;
    int fresh = 0; ///< Open, and opened since the last visit.
    int ready = 0;
    int withMoney = 0;
    std::optional<Instant> oldest;
};

struct Overview {
    Instant now;
    QMap<Queue, QueueFigures> queues;
    QueueFigures all;
    /// A request that stands in two queues counts once.
    Totals heldUp;
    Share retrySuccess; ///< Over seven days.
    /// Most pressing first. Currencies cannot be added, so lines take turns: the largest sum in each currency, the
    /// longest total wait and the most cases, then the second of each, and so on.
    std::vector<Need> needs;
};

[[nodiscard]] Result<Overview> overview(Desk& desk, std::optional<Instant> lastVisit);

struct OpenCause {
    Queue queue = Queue::Commands;
    QString key;
    QString title;
};

/// The causes of failure that have an open case. Approvals are not failures.
[[nodiscard]] Result<std::vector<OpenCause>> openCauses(Desk& desk);

} // namespace redrive::desk
