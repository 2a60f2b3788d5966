#pragma once

#include "core/desk/QueueRules.h"

namespace redrive::desk {

/// The engine's transactions that have failed or been held. The engine owns their keys and their order; the desk
/// asks it to act on the version that the operator saw.
class TransactionRules : public QueueRules, public BulkRules {
public:
    [[nodiscard]] const QueueWords& words() const override;
    [[nodiscard]] const std::vector<Action>& actions() const override;
    [[nodiscard]] Result<> sync(Desk& desk, const client::Server& server) const override;
    [[nodiscard]] Reason judge(const Judge& judge, const Case& subject, Action action) const override;
    [[nodiscard]] Result<> completePlan(Desk& desk, Plan& plan) const override;
    [[nodiscard]] std::optional<Case> withPayload(Index& index, const Case& subject,
                                                  const QByteArray& payload) const override;
    [[nodiscard]] client::Request request(Index& index, const Case& subject, const StoredItem& item) const override;
    [[nodiscard]] std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                   const StoredItem& item) const override;
    [[nodiscard]] QByteArray payload(Index& index, const Case& subject) const override;
    [[nodiscard]] Result<> fetchDetail(Desk& desk, CaseRef ref) const override;
    QStringList describe(Index& index, const Case& subject, Detail& detail) const override;

    [[nodiscard]] const BulkRules* bulk() const override { return this; }
    [[nodiscard]] client::Request bulkRequest(const Run& run, const std::vector<Outgoing>& batch) const override;
};

} // namespace redrive::desk
