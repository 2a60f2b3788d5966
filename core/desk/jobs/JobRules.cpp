#include "core/desk/jobs/JobRules.h"

#include "core/desk/Judge.h"
#include "core/desk/index/Index.h"
#include "core/desk/instructions/JobPlan.h"
#include "core/desk/jobs/JobCases.h"
#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <QUuid>

namespace redrive::desk {

const QueueWords& JobRules::words() const {
    static const QueueWords words{"jobs", Text::tr("Jobs"), Text::tr("job"), Text::tr("jobs")};
    return words;
}

const std::vector<Action>& JobRules::actions() const {
    static const std::vector actions{Action::Retry, Action::Dismiss, Action::Restore};
    return actions;
}

Result<> JobRules::sync(Desk& desk, const client::Server& server) const {
    return syncJobs(desk, server);
}

Reason JobRules::judge(const Judge& judge, const Case& subject, Action) const {
    if (subject.obstacle == Obstacle::MovesDate)
        return Reason::JobMovesDate;
    if (!judge.rightsFor(subject.permission).mayMake)
        return Reason::NoPermission;
    if (subject.running || judge.mayStillRun(subject))
        return Reason::JobRunning;
    if (subject.id == InstructionJob)
        return Reason::CanRunInstructions;
    return isLoanCase(subject) ? Reason::CanCloseLoan : Reason::CanRun;
}

Result<> JobRules::checkWithServer(Desk& desk, std::vector<PlanItem>& items) const {
    const auto item = std::ranges::find(items, Reason::CanRunInstructions, &PlanItem::reason);
    if (item == items.end())
        return {};
    return unlessRefused(planJobRun(desk).transform([&](const Forecast& plan) {
        if (!plan.danger.isEmpty())
            item->reason = Reason::WouldPayTwice;
    }));
}

client::Request JobRules::request(Index& index, const Case& subject, const StoredItem&) const {
    const qint64 id = jobRecordOf(index, subject).serverId;
    // Closing a loan twice closes it once, so each try may have its own key, and none replays an old failure.
    if (isLoanCase(subject))
        return {"POST", "/jobs/LOAN_COB/inline", JsonObject().add("loanIds", JsonArray().add(id)).text(),
                "rd-" + QUuid::createUuid().toString(QUuid::Id128)};
    // Fineract 1.11 ignores the key.
    return {.method = "POST",
            .path = QString("/jobs/%1?command=executeJob").arg(id),
            .body = "{}",
            .key = QString("rd-job-%1-%2").arg(id).arg(subject.lastAttempt),
            .repeatable = false};
}

Conclusion JobRules::confirm(const Case& subject) const {
    if (subject.standing == Standing::Done)
        return {Outcome::Succeeded};
    return {Outcome::Failed, Text::tr("The server took the request, but still shows the failure.")};
}

std::optional<Conclusion> JobRules::lookUp(Index&, const Case& subject, const StoredItem& item) const {
    if (subject.standing == Standing::Done)
        return Conclusion{Outcome::Succeeded};
    if (subject.standing == Standing::Open && subject.lastAttempt != item.basis)
        return Conclusion{Outcome::Failed, Text::tr("It ran, and failed again: %1").arg(subject.causeTitle)};
    return std::nullopt;
}

QByteArray JobRules::payload(Index& index, const Case& subject) const {
    const JobRecord record = jobRecordOf(index, subject);
    const auto failure = std::ranges::find(record.runs, true, &client::JobRun::failed);
    return failure == record.runs.end() ? QByteArray()
                                        : (failure->trace.isEmpty() ? failure->message : failure->trace).toUtf8();
}

QStringList JobRules::describe(Index& index, const Case& subject, Detail& detail) const {
    const client::Request retry = request(index, subject, {});
    detail.requestLine = QString::fromLatin1(retry.method) + ' ' + retry.path;
    const bool loan = isLoanCase(subject);
    for (const client::JobRun& run : jobRecordOf(index, subject).runs) {
        const QString title =
            loan         ? (run.failed ? Text::tr("Locked by a failed close of business") : Text::tr("Unlocked"))
            : run.failed ? Text::tr("Run %1 failed").arg(run.version)
                         : Text::tr("Run %1 succeeded").arg(run.version);
        detail.timeline.push_back({.at = run.at,
                                   .tone = run.failed ? Tone::Bad : Tone::Good,
                                   .title = title,
                                   .details = run.message.left(500),
                                   .attempt = loan ? 0 : run.version,
                                   .status = run.failed ? "error" : "processed"});
    }
    return {};
}

} // namespace redrive::desk
