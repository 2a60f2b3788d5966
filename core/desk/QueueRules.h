#pragma once

#include "core/client/Api.h"
#include "core/desk/Detail.h"
#include "core/desk/runs/RunStore.h"

namespace redrive::desk {

class Judge;

struct QueueWords {
    QString name;  ///< "commands"
    QString title; ///< "Commands"
    QString one;   ///< "command"
    QString many;
};

struct Conclusion {
    Outcome outcome = Outcome::Unknown;
    QString note;
};

/// All that a queue adds to the shared index, filter, plan, run and journal.
class QueueRules {
public:
    QueueRules() = default;
    virtual ~QueueRules() = default;
    Q_DISABLE_COPY_MOVE(QueueRules)

    [[nodiscard]] virtual const QueueWords& words() const = 0;
    /// The main action first.
    [[nodiscard]] virtual const std::vector<Action>& actions() const = 0;

    /// Reads the queue's cases into the index, unless the command log brings them. Runs on the sync thread.
    [[nodiscard]] virtual Result<> sync(Desk&, const client::Server&) const { return {}; }

    /// The verdict on an action that sends something, for a case that is neither closed nor held by another run.
    [[nodiscard]] virtual Reason judge(const Judge& judge, const Case& subject, Action action) const = 0;
    /// Corrects a plan's verdicts by what only the server knows. Runs on the caller's thread.
    [[nodiscard]] virtual Result<> checkWithServer(Desk&, std::vector<PlanItem>&) const { return {}; }
    /// The case as it would be with this payload; nothing if the queue's payloads cannot be edited.
    [[nodiscard]] virtual std::optional<Case> withPayload(Index&, const Case&, const QByteArray&) const { return {}; }

    /// The request for a ready case, with its unedited payload. Its key must be the same on every desk.
    [[nodiscard]] virtual client::Request request(Index& index, const Case& subject, const StoredItem& item) const = 0;
    /// What became of a request that the server answered as done, once the index has been brought up to date.
    [[nodiscard]] virtual Conclusion confirm(const Case&) const { return {Outcome::Succeeded}; }
    /// What the index shows became of a request that left; nothing while it shows no end.
    [[nodiscard]] virtual std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                           const StoredItem& item) const = 0;

    [[nodiscard]] virtual QByteArray payload(Index& index, const Case& subject) const = 0;
    /// Fills in the request line and the attempts of the timeline. Returns the fields that the last error names.
    virtual QStringList describe(Index& index, const Case& subject, Detail& detail) const = 0;
};

[[nodiscard]] const QueueRules& rulesOf(Queue queue);

} // namespace redrive::desk
