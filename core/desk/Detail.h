#pragma once

#include "core/desk/Cases.h"
#include "core/domain/Diagnosis.h"

namespace redrive::desk {

/// A line of a case's timeline: an attempt, a change of the business date, or what an operator did.
struct Moment {
    enum class Kind { Attempt, ServerChange, Journal, Note };
    Kind kind = Kind::Attempt;
    Instant at;
    Tone tone = Tone::Neutral;
    QString title;   ///< "Activation date is in the future"
    QString details; ///< The server's own words, or the operator's reason.
    QString user;
    // Of an attempt:
    qint64 attempt = 0;
    QString status; ///< "error", "processed", "awaiting-approval", "rejected", "under-processing"
    int statusCode = 0;
    QString key;
    QString answer; ///< Of a transaction's call.
};

/// A step of a transaction's flow.
struct StepMark {
    QString name;
    QString summary;
    /// "done", "failed", "current", "ahead", "skipped", or "other" for one that its parent or children run.
    QString state;
    bool nested = false; ///< Inside a split, or among the error steps.
};

struct Relative {
    QString role; ///< "Parent"
    QString id;
    QString step;
    QString phase;
    Tone tone = Tone::Neutral;
};

struct Field {
    QString name; ///< Nested ones are dotted: "address.0.city".
    QString value;
    bool offending = false; ///< The last error names it.
};

/// How much of a payload a detail shows.
inline constexpr qsizetype PreviewBytes = 64 << 10;

/// Where a rejected message came from, and what it became.
struct MessageSource {
    QString file;
    qint64 line = 0;
    QString column;
    QString reason;
    QString text; ///< The start of the original.
    QString transaction;
};

struct Detail {
    CaseRow row;
    QString explanation; ///< Of the outlook.
    std::vector<Moment> timeline;
    QString requestLine; ///< "POST /clients"
    /// The last attempt's payload, one field a line. Past PreviewBytes it is cut, and `partial`.
    QString preview;
    bool partial = false;
    qsizetype payloadBytes = 0;
    QList<int> offendingLines; ///< Of the preview, from 0.
    /// The scalar fields, for editing: the first 200, without those longer than 1,000 bytes.
    std::vector<Field> fields;

    std::optional<MessageSource> source;

    // Of a transaction:
    std::optional<Finding> finding;
    std::vector<StepMark> steps;
    std::vector<Relative> relatives;
    QStringList facts; ///< In sentences, such as when its next retry is due.
};

[[nodiscard]] Result<Detail> caseDetail(Desk& desk, CaseRef ref);
/// Uses the network. Reads into the index whatever of a case's detail the sync leaves out.
[[nodiscard]] Result<> fetchCaseDetail(Desk& desk, CaseRef ref);
/// A payload's scalar fields, within the limits above.
[[nodiscard]] std::vector<Field> fieldsOf(const Json& payload);
/// The last attempt's payload, whole and as it was sent.
[[nodiscard]] Result<QByteArray> casePayload(Desk& desk, CaseRef ref);

} // namespace redrive::desk
