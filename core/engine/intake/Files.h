#pragma once

#include "core/domain/Time.h"
#include "core/domain/records/Form.h"
#include "core/engine/intake/formats/Lines.h"
#include "core/engine/store/Listing.h"

namespace redrive::engine {
class WriteScope;
}

namespace redrive::engine::intake {

struct Inbox;

/// Some of a file's records, and their money.
struct Share {
    qint64 records = 0;
    Totals amounts;
    /// How many of them have no amount that can be read.
    qint64 withoutAmount = 0;

    void add(const records::Translation& record);
    Share& operator+=(const Share& other);
};

/// Each record received is accepted or rejected. Those resubmitted stay among the rejected too.
struct Tally {
    Share accepted;
    Share rejected;
    Share resubmitted;
};

/// A file that an inbox has taken.
struct File {
    /// Stored by number. A Waiting file has not yet been checked as a whole.
    enum class State { Waiting, Reading, Done, Rejected };

    qint64 id = 0;
    QString inbox;
    QString name;
    QString storedName;
    qint64 size = 0;
    Instant receivedAt;
    State state = State::Waiting;
    std::optional<Instant> finishedAt;
    QString fingerprint;
    /// An operator has decided that it goes in although an equal one has.
    bool allowedTwice = false;
    Position next;
    /// The failures to read it since it last made progress, and the last one's cause.
    int tries = 0;
    std::optional<Instant> dueAt;
    QString trouble;
    /// The inbox's `settingsPrint` when it was last read.
    qint64 settings = 0;
    /// As JSON.
    QByteArray form;
    Tally tally;

    /// "deposits.csv:17"
    [[nodiscard]] QString sourceOf(qint64 line) const;
};

/// Whether the scope's engine runs the inbox. It takes one that no other engine runs.
[[nodiscard]] bool holdInbox(WriteScope& scope, const Inbox& inbox);

/// It must exist.
[[nodiscard]] File loadFile(sql::Database& database, qint64 id);
void saveFile(sql::Database& database, const File& file);

/// The bytes before its first record.
[[nodiscard]] QByteArray headOf(sql::Database& database, qint64 fileId);

/// How often a file is tried again where its inbox does not say; nothing for no limit.
[[nodiscard]] std::optional<qint64> globalRetryCount(sql::Database& database);

/// Newest first.
[[nodiscard]] Listing fileListing();

} // namespace redrive::engine::intake
