#pragma once

#include "core/desk/QueueRules.h"

namespace redrive::desk {

/// Scheduler jobs whose last run failed, and loans locked by a failed close of business.
class JobRules : public QueueRules {
public:
    [[nodiscard]] const QueueWords& words() const override;
    [[nodiscard]] const std::vector<Action>& actions() const override;
    [[nodiscard]] Result<> sync(Desk& desk, const client::Server& server) const override;
    [[nodiscard]] Reason judge(const Judge& judge, const Case& subject, Action action) const override;
    [[nodiscard]] Result<> checkWithServer(Desk& desk, std::vector<PlanItem>& items) const override;
    [[nodiscard]] client::Request request(Index& index, const Case& subject, const StoredItem& item) const override;
    [[nodiscard]] Conclusion confirm(const Case& subject) const override;
    [[nodiscard]] std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                   const StoredItem& item) const override;
    /// A job has no payload; its last stack trace stands in.
    [[nodiscard]] QByteArray payload(Index& index, const Case& subject) const override;
    QStringList describe(Index& index, const Case& subject, Detail& detail) const override;
};

} // namespace redrive::desk
