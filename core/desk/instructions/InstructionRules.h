#pragma once

#include "core/desk/QueueRules.h"

namespace redrive::desk {

/// The due dates of standing instructions that failed or were missed.
class InstructionRules : public QueueRules {
public:
    [[nodiscard]] const QueueWords& words() const override;
    [[nodiscard]] const std::vector<Action>& actions() const override;
    [[nodiscard]] Result<> sync(Desk& desk, const client::Server& server) const override;
    [[nodiscard]] Reason judge(const Judge& judge, const Case& subject, Action action) const override;
    [[nodiscard]] Result<> checkWithServer(Desk& desk, std::vector<PlanItem>& items) const override;
    [[nodiscard]] client::Request request(Index& index, const Case& subject, const StoredItem& item) const override;
    [[nodiscard]] std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                   const StoredItem& item) const override;
    [[nodiscard]] QByteArray payload(Index& index, const Case& subject) const override;
    QStringList describe(Index& index, const Case& subject, Detail& detail) const override;
};

} // namespace redrive::desk
