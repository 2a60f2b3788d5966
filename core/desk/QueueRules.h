#pragma once

#include "core/client/Api.h"
#include "core/desk/Detail.h"
#include "core/desk/runs/RunStore.h"

namespace redrive::desk {

class Judge;
struct Outgoing;

struct QueueWords {
    QString name;  ///< "commands"
    QString title; ///< "Commands"
    QString one;   ///< "command"
    QString many;
    QString retry; ///< Where it has a better word than "Retry".
};

struct Conclusion {
    Outcome outcome = Outcome::Unknown;
    QString note;
};

/// For a queue whose server takes a whole batch in one request, and shows the outcomes later in its feed.
class BulkRules {
public:
    /// Joins the items' own keys and bodies. The answer has "items" in the same order, each with a "statusCode" of
    /// 202, or with that of a refusal and its "message".
    [[nodiscard]] virtual client::Request bulkRequest(const Run& run, const std::vector<Outgoing>& batch) const = 0;

protected:
    ~BulkRules() = default;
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
    /// Adds remarks to a plan, and may correct its verdicts. Runs on the caller's thread.
    [[nodiscard]] virtual Result<> completePlan(Desk&, Plan&) const { return {}; }
    /// The case as it would be with this payload; nothing if the queue's payloads cannot be edited.
    [[nodiscard]] virtual std::optional<Case> withPayload(Index&, const Case&, const QByteArray&) const { return {}; }

    /// The request for a ready case, with its unedited payload. Its key must be the same on every desk.
    [[nodiscard]] virtual client::Request request(Index& index, const Case& subject, const StoredItem& item) const = 0;
    /// What became of a request that the server answered as done, once the index has been brought up to date.
    [[nodiscard]] virtual Conclusion confirm(const Case&) const { return {Outcome::Succeeded}; }
    /// Null if each request goes by itself.
    [[nodiscard]] virtual const BulkRules* bulk() const { return nullptr; }
    /// What the index shows became of a request that left; nothing while it shows no end.
    [[nodiscard]] virtual std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                           const StoredItem& item) const = 0;

    [[nodiscard]] virtual QByteArray payload(Index& index, const Case& subject) const = 0;
    /// Reads into the index what the feed leaves out of a case's detail. Runs on the caller's thread.
    [[nodiscard]] virtual Result<> fetchDetail(Desk&, CaseRef) const { return {}; }
    /// Fills in the request line and the attempts of the timeline. Returns the fields that the last error names.
    virtual QStringList describe(Index& index, const Case& subject, Detail& detail) const = 0;
};

[[nodiscard]] const QueueRules& rulesOf(Queue queue);

} // namespace redrive::desk
