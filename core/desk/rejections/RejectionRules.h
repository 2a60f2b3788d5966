#pragma once

#include "core/desk/QueueRules.h"

namespace redrive::desk {

/// Records and files that an engine's inboxes rejected. Retrying one resubmits it.
class RejectionRules : public QueueRules, public BulkRules {
public:
    [[nodiscard]] const QueueWords& words() const override;
    [[nodiscard]] const std::vector<Action>& actions() const override;
    [[nodiscard]] Result<> sync(Desk& desk, const client::Server& server) const override;
    [[nodiscard]] Reason judge(const Judge& judge, const Case& subject, Action action) const override;
    [[nodiscard]] Result<> completePlan(Desk& desk, Plan& plan) const override;
    [[nodiscard]] std::optional<Case> withPayload(Index& index, const Case& subject,
                                                  const QByteArray& payload) const override;
    [[nodiscard]] client::Request request(Index& index, const Case& subject, const StoredItem& item) const override;
    [[nodiscard]] const BulkRules* bulk() const override { return this; }
    [[nodiscard]] client::Request bulkRequest(const Run& run, const std::vector<Outgoing>& batch) const override;
    [[nodiscard]] std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                   const StoredItem& item) const override;
    /// Its cells with this desk's repair, or the start of a whole file.
    [[nodiscard]] QByteArray payload(Index& index, const Case& subject) const override;
    QStringList describe(Index& index, const Case& subject, Detail& detail) const override;
};

} // namespace redrive::desk
