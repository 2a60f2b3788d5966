#pragma once

#include "core/desk/Case.h"
#include "core/desk/Controls.h"

namespace redrive::desk {

/// Some of a file's records, and their money.
struct FileShare {
    qint64 records = 0;
    Totals amounts;
    /// How many of them have no amount that can be read.
    qint64 withoutAmount = 0;
};

struct IntakeFile {
    qint64 id = 0;
    QString inbox;
    QString name;
    /// "waiting", "reading", "done" or "rejected", and why it is not done.
    QString state;
    QString trouble;
    Instant receivedAt;
    /// Received is accepted plus rejected. Those resubmitted stay among the rejected.
    FileShare received;
    FileShare accepted;
    FileShare rejected;
    FileShare resubmitted;
    /// Its rejected messages that are neither resubmitted nor dismissed, and those of them that were returned.
    int open = 0;
    int returned = 0;

    /// The filter that leaves its rejected messages.
    [[nodiscard]] QString term() const;
};

struct Intake {
    /// Newest first: the latest ones, and all that have open rejections.
    std::vector<IntakeFile> files;
    /// "partner (/srv/inbox)"
    QStringList inboxes;
    /// What keeps an inbox or a handler from its work, in sentences.
    QStringList troubles;
    /// How often an inbox with no count of its own retries a file; nothing for no limit.
    std::optional<qint64> retryCount;
};

/// As of the last sync.
[[nodiscard]] Result<Intake> readIntake(Desk& desk);

/// Uses the network. Marks the file's open rejections as returned, and then writes them with their reasons as CSV.
/// Returns how many there are.
[[nodiscard]] Result<int> returnToPartner(Desk& desk, qint64 fileId, const QString& path, const QString& reason);

/// Uses the network.
[[nodiscard]] Result<Applied> changeRetryCount(Desk& desk, std::optional<qint64> to, const QString& reason);
/// "5", "unlimited"
[[nodiscard]] QString retryCountText(std::optional<qint64> count);

} // namespace redrive::desk
