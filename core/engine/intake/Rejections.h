#pragma once

#include "core/engine/intake/Files.h"
#include "core/engine/store/Counter.h"
#include "core/engine/store/Feed.h"

namespace redrive::engine::intake {

/// A record that did not enter its flow, or a whole file.
struct Rejection {
    /// Stored by number. Only a whole file is ever Rereading.
    enum class State { Open, Rereading, Resubmitted };

    qint64 id = 0;
    qint64 fileId = 0;
    /// Nothing for a whole file.
    std::optional<qint64> offset;
    /// Of a whole file: the first bad line, or 0.
    qint64 line = 0;
    qint64 size = 0;
    records::Problem problem;
    std::optional<Amount> amount;
    QString currency;
    Instant rejectedAt;
    State state = State::Open;
    /// How often it has been rejected.
    int rounds = 1;
    /// Whether it may pass unchanged, since the settings have changed or the fault was a passing one.
    bool passesNow = false;
    std::optional<Instant> returnedAt;
    QString returnedBy;
    std::optional<Instant> resubmittedAt;
    QString resubmittedBy;
    QString requestKey;
    std::optional<qint64> transaction;
    /// Where the handler puts it, in words with no secret in them.
    QString handler;
    int handlerTries = 0;
    std::optional<Instant> handlerDueAt;
    QString handlerTrouble;
    /// The cells that were sent, and those that were read, as Form::show gives them.
    QByteArray corrected;
    QByteArray cells;
    /// The start of its text.
    QByteArray preview;

    [[nodiscard]] bool isWholeFile() const { return !offset; }
};

[[nodiscard]] std::optional<Rejection> findRejection(sql::Database& database, qint64 id);
[[nodiscard]] std::optional<Rejection> rejectionOfFile(sql::Database& database, qint64 fileId);
/// As it arrived.
[[nodiscard]] QByteArray bytesOf(sql::Database& database, qint64 id);
[[nodiscard]] ApiError unknownRejection(qint64 id);

/// Writes rejections within one piece of write work. Call `flush` before the work ends.
class RejectionStore {
public:
    explicit RejectionStore(sql::Database& database);

    /// It is due for its handler at once.
    void add(const Rejection& rejection, const QByteArray& bytes);
    void save(const Rejection& rejection);
    void flush() { m_changes.save(); }

private:
    sql::Database& m_database;
    Counter m_changes;
};

[[nodiscard]] JsonObject describe(const Rejection& rejection, const QString& inbox, const QString& fileName);
[[nodiscard]] Feed rejectionFeed();

} // namespace redrive::engine::intake
