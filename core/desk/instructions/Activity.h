#pragma once

#include "core/desk/statistics/Chart.h"
#include "core/domain/Json.h"

#include <map>

namespace redrive::desk {

class Desk;
class Index;

/// A run of the standing-instruction job.
struct InstructionRun {
    qint64 id = 0;
    QDate businessDate; ///< Fineract does not tell.
    bool scheduled = false;
    Instant startedAt;
    std::optional<Instant> endedAt;
    /// False where Fineract's history cannot be matched to the run.
    bool counted = false;
    qint64 due = 0;
    qint64 handled = 0;
    qint64 paid = 0;
    qint64 failed = 0;
    qint64 missed = 0;
    Totals paidAmounts;
    Totals failedAmounts;
    /// Why the whole run failed, and so was rolled back.
    QString error;

    /// "Running", "Finished", "Rolled back"
    [[nodiscard]] QString stateTitle() const;
    [[nodiscard]] Tone tone() const;
    /// "95 paid · 5 failed"
    [[nodiscard]] QString countsText() const;
    /// "0.4 s"; while it runs, up to `now`.
    [[nodiscard]] QString lengthText(Instant now) const;
};

struct PaidAndFailed {
    qint64 paid = 0;
    qint64 failed = 0;
};

/// What the job has done lately.
struct JobActivity {
    bool running = false;
    /// Newest first.
    std::vector<InstructionRun> runs;
    /// By due date. An instruction that failed and was paid later counts in both.
    std::map<QDate, PaidAndFailed> days;

    /// In the shape that the engine serves.
    [[nodiscard]] static JobActivity fromJson(const Json& json);
    [[nodiscard]] QByteArray toJson() const;
};

/// As of the last sync.
[[nodiscard]] Result<JobActivity> jobActivity(Desk& desk);
[[nodiscard]] JobActivity storedActivity(Index& index);
void storeActivity(Index& index, const JobActivity& activity);

/// Thirty days. A bar opens the cases of its day.
[[nodiscard]] Chart paidAndFailedChart(const JobActivity& activity, const client::Server& server, Instant now);

/// An instruction that failed on more than one due date.
struct RepeatFailure {
    qint64 instruction = 0;
    QString name;
    QString customer;
    int dates = 0;
    int unpaid = 0;
    Totals owed;
    QDate last;
    QString lastCause;
};

/// Those that failed most often first.
[[nodiscard]] Result<std::vector<RepeatFailure>> repeatFailures(Desk& desk);

} // namespace redrive::desk
