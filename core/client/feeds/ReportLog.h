#pragma once

#include "core/client/feeds/TableLog.h"

namespace redrive::client {

inline constexpr auto ReportName = "Redrive Command Log";

/// The log read through a Fineract table report, for desks with no access to the database.
class ReportLog : public TableLog {
public:
    explicit ReportLog(Api& api) : m_api(api) {}
    [[nodiscard]] Limits limits() const override { return {.page = 2000, .tail = 2000, .lookUpsAPage = 50}; }

private:
    [[nodiscard]] Result<> run(Statement statement, const Parameters& parameters,
                               const std::function<void(Cells&)>& read) override;
    Api& m_api;
};

/// The report's SQL. It shows nothing outside the head office, as Fineract's own audit trail shows no failures there.
[[nodiscard]] QString reportSql();

enum class Installation { Installed, AlreadyThere, AwaitingApproval };
/// Needs READ_REPORT and CREATE_REPORT. A report of that name with other SQL is brought up to date.
[[nodiscard]] Result<Installation> installReport(Api& api);
/// What happened, and what to do next.
[[nodiscard]] QString describe(Installation installation);

} // namespace redrive::client
