#include "core/client/feeds/AuditLog.h"

#include "core/client/Api.h"
#include "core/domain/Text.h"

namespace redrive::client {

namespace {

constexpr std::chrono::seconds LookAtUnlistedEvery(30);

/// In the order of a command's life, so that one which moves on while the lists are read is in a later list.
constexpr std::array Lifecycle{CommandStatus::UnderProcessing, CommandStatus::AwaitingApproval, CommandStatus::Rejected,
                               CommandStatus::Error, CommandStatus::Processed};

CommandStatus statusShown(const Json& audit) {
    static const QStringList names{"invalid",  "processed",        "awaiting approval",
                                   "rejected", "under processing", "error"};
    return CommandStatus(std::max<qsizetype>(0, names.indexOf(audit["processingResult"].text().toLower())));
}

StoredCommand commandFromAudit(const Json& audit, CommandStatus status) {
    return {{.id = idOf(audit),
             .action = audit["actionName"].text(),
             .entity = audit["entityName"].text(),
             .status = status,
             .keyState = KeyState::Hidden,
             .path = audit["url"].text(),
             .payload = audit["commandAsJson"].bytes(),
             .maker = audit["maker"].text(),
             .checker = audit["checker"].text(),
             .madeAt = instantFromAnswer(audit["madeOnDate"]).value_or(Instant()),
             .checkedAt = instantFromAnswer(audit["checkedOnDate"]),
             .customer = audit["clientName"].text()},
            audit["resourceId"].integer().value_or(0)};
}

} // namespace

AuditList& AuditLog::listOf(CommandStatus status) {
    return m_byStatus.try_emplace(status, m_api, status).first->second;
}

Result<> AuditLog::learnAbilities(const Json& sample) {
    // No row is Invalid, so a filter that works finds none.
    const Result<std::vector<Json>> invalid = listOf(CommandStatus::Invalid).page(0, 1, false);
    if (!invalid && invalid.error().code != ErrorCode::Refused)
        return fail(invalid.error());
    const Abilities abilities{sample["processingResult"].hasValue(), invalid && invalid->empty()};
    if (!abilities.showsStatus && !abilities.filters)
        return fail(ErrorCode::Refused, Text::tr("This server's audit trail cannot tell failures from successes. "
                                                 "Install Redrive's report, or name the tenant's database."));
    m_abilities = abilities;
    return {};
}

Result<Glance> AuditLog::glance(const Glance::Question& question) {
    const Result<std::vector<Json>> newest = m_all.page(0, int(limits().tail), false);
    if (!newest)
        return fail(newest.error());
    if (newest->empty())
        return Glance{.unsettledSum = 0};
    if (const Result<> learnt = m_abilities ? Result<>() : learnAbilities(newest->front()); !learnt)
        return fail(learnt.error());
    Glance glance{.newestId = idOf(newest->front())};
    if (const auto anchor = std::ranges::find(*newest, question.anchorId, idOf); anchor != newest->end())
        glance.anchorMadeAt = instantFromAnswer((*anchor)["madeOnDate"]);
    if (std::ssize(*newest) < limits().tail || idOf(newest->back()) <= question.countAbove + 1)
        glance.count = std::ranges::count_if(*newest, [&](const Json& audit) {
            return idOf(audit) > question.countAbove && idOf(audit) <= question.unsettled.upTo;
        });
    return glance;
}

Result<StoredCommands> AuditLog::rows(qint64 after, qint64 upTo, int limit) {
    const Result<std::vector<Json>> audits = m_all.above(after, limit, true);
    if (!audits)
        return fail(audits.error());
    StoredCommands rows;
    for (const Json& audit : *audits) {
        if (idOf(audit) <= upTo)
            rows.push_back(commandFromAudit(audit, statusShown(audit)));
    }
    if (rows.empty() || rows.front().status != CommandStatus::Invalid)
        return rows;

    Marks statuses;
    for (const CommandStatus status : Lifecycle) {
        // Any state that a row has been seen in will do, since it is watched until it settles.
        const auto isKnown = [&](const StoredCommand& row) { return statuses.contains(row.id); };
        if (std::ranges::all_of(rows, isKnown))
            break;
        if (const Result<> added = addMarks(statuses, status, after, rows.back().id); !added)
            return fail(added.error());
    }
    for (StoredCommand& row : rows)
        row.status = statuses.contains(row.id) ? statusOf(statuses[row.id]) : CommandStatus::UnderProcessing;
    return rows;
}

Result<> AuditLog::addMarks(Marks& marks, std::optional<CommandStatus> status, qint64 after, qint64 upTo) {
    AuditList& list = status ? listOf(*status) : m_all;
    while (after < upTo) {
        const int limit = int(std::min<qint64>(upTo - after, limits().page));
        const Result<std::vector<Json>> audits = list.above(after, limit, false);
        if (!audits)
            return fail(audits.error());
        for (const Json& audit : *audits) {
            if (idOf(audit) <= upTo)
                marks[idOf(audit)] = Mark(status.value_or(statusShown(audit)));
        }
        after = audits->empty() ? upTo : idOf(audits->back());
    }
    return {};
}

Result<Marks> AuditLog::marks(Unsettled part, const Marks& known) {
    if (!m_abilities || !m_abilities->filters)
        return marksWithoutFilter(part, known);
    Marks marks;
    return addMarks(marks, CommandStatus::UnderProcessing, 0, part.upTo)
        .and_then([&] { return addMarks(marks, CommandStatus::AwaitingApproval, 0, part.upTo); })
        .and_then([&] { return addMarks(marks, CommandStatus::Error, part.failuresAbove, part.upTo); })
        .transform([&] { return std::move(marks); });
}

Result<Marks> AuditLog::marksWithoutFilter(Unsettled part, const Marks& known) {
    const Result<Json> approvals = m_api.get("/makercheckers");
    if (!approvals && approvals.error().code != ErrorCode::NoPermission)
        return fail(approvals.error());
    Marks marks;
    for (const Json& audit : approvals.value_or(Json()).children()) {
        if (idOf(audit) <= part.failuresAbove)
            marks[idOf(audit)] = Mark(CommandStatus::AwaitingApproval);
    }
    std::erase_if(m_nextLook, [](const auto& entry) { return entry.second.hasExpired(); });
    for (const auto& [id, mark] : known) {
        if (id <= part.failuresAbove && !marks.contains(id) && !m_nextLook.try_emplace(id, LookAtUnlistedEvery).second)
            marks[id] = mark;
    }
    if (const Result<> added = addMarks(marks, std::nullopt, part.failuresAbove, part.upTo); !added)
        return fail(added.error());
    std::erase_if(marks, [](const auto& entry) {
        const CommandStatus status = statusOf(entry.second);
        return status == CommandStatus::Processed || status == CommandStatus::Rejected ||
               status == CommandStatus::Invalid;
    });
    return marks;
}

Result<std::optional<qint64>> AuditLog::failuresUpTo(qint64 id) {
    if (!m_abilities || !m_abilities->filters)
        return std::nullopt;
    AuditList& failures = listOf(CommandStatus::Error);
    return failures.countAbove(id).and_then([&](qint64 later) {
        return failures.countAbove(0).transform([&](qint64 all) { return std::optional(all - later); });
    });
}

Result<AccountHolder> AuditLog::holderOf(AccountRef account) {
    const Result<Json> found =
        m_api.get((account.loan ? "/loans/" : "/savingsaccounts/") + QString::number(account.id));
    if (!found && found.error().code == ErrorCode::Unavailable)
        return fail(found.error());
    const Json details = found.value_or(Json());
    return AccountHolder{details["currency"]["code"].text(), details["clientName"].text()};
}

} // namespace redrive::client
