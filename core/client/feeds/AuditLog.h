#pragma once

#include "core/client/feeds/AuditList.h"

#include <QDeadlineTimer>

namespace redrive::client {

/// The log as /audits shows it: without keys, answers or errors.
class AuditLog : public CommandLog {
public:
    explicit AuditLog(Api& api) : m_api(api), m_all(api, std::nullopt) {}

    [[nodiscard]] Limits limits() const override { return {.page = 1000, .tail = 20, .lookUpsAPage = 25}; }
    [[nodiscard]] Result<Glance> glance(const Glance::Question& question) override;
    [[nodiscard]] Result<StoredCommands> rows(qint64 after, qint64 upTo, int limit) override;
    [[nodiscard]] Result<Marks> marks(Unsettled part, const Marks& known) override;
    [[nodiscard]] Result<std::optional<qint64>> failuresUpTo(qint64 id) override;
    [[nodiscard]] Result<AccountHolder> holderOf(AccountRef account) override;

private:
    /// 1.11 filters by status but does not show it. Later versions show it, and on PostgreSQL cannot filter.
    struct Abilities {
        bool showsStatus = false;
        bool filters = false;
    };

    [[nodiscard]] Result<> learnAbilities(const Json& sample);
    [[nodiscard]] AuditList& listOf(CommandStatus status);
    [[nodiscard]] Result<> addMarks(Marks& marks, std::optional<CommandStatus> status, qint64 after, qint64 upTo);
    [[nodiscard]] Result<Marks> marksWithoutFilter(Unsettled part, const Marks& known);

    Api& m_api;
    AuditList m_all;
    std::map<CommandStatus, AuditList> m_byStatus;
    std::optional<Abilities> m_abilities;
    /// Old pending rows that no list shows are read one by one, so not on every sync.
    std::map<qint64, QDeadlineTimer> m_nextLook;
};

} // namespace redrive::client
