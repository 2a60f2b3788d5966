#pragma once

#include "core/domain/Time.h"

namespace redrive::engine::replies {

/// A reply as it came.
struct Reply {
    /// Stored by number.
    enum class Route { Callback, CompletedTopic, ErrorTopic, StatusAddress };

    QString correlationId;
    QByteArray body;
    /// The topic, the user who posted it, or the request to the status address.
    QString source;
    Route route = Route::Callback;
    /// Kafka's timestamp.
    std::optional<Instant> writtenAt;

    /// "on the topic errors", "from the user ada"
    [[nodiscard]] QString origin() const;
};

/// What a reply says.
struct Meaning {
    /// Each is surer than those before it, and replaces them when replies disagree.
    enum class Kind { NotStarted, InProgress, Unreadable, Error, Completed };
    Kind kind = Kind::Unreadable;
    /// The responder's own words, if it gave any.
    QString message;
    /// Someone else changed the record first.
    bool conflict = false;
    /// Why it is unreadable.
    QString flaw;

    [[nodiscard]] bool isFinal() const { return kind >= Kind::Unreadable; }
};

[[nodiscard]] Meaning meaningOf(const Reply& reply);

/// A header's value as text that can be stored and shown.
[[nodiscard]] QString correlationIdIn(QByteArrayView header);

} // namespace redrive::engine::replies
