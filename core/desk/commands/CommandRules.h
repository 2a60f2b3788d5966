#pragma once

#include "core/desk/QueueRules.h"

namespace redrive::desk {

/// Failed commands of the server's command log.
class CommandRules : public QueueRules {
public:
    [[nodiscard]] const QueueWords& words() const override;
    [[nodiscard]] const std::vector<Action>& actions() const override;
    [[nodiscard]] Reason judge(const Judge& judge, const Case& subject, Action action) const override;
    [[nodiscard]] std::optional<Case> withPayload(Index& index, const Case& subject,
                                                  const QByteArray& payload) const override;
    [[nodiscard]] client::Request request(Index& index, const Case& subject, const StoredItem& item) const override;
    [[nodiscard]] std::optional<Conclusion> lookUp(Index& index, const Case& subject,
                                                   const StoredItem& item) const override;
    [[nodiscard]] QByteArray payload(Index& index, const Case& subject) const override;
    QStringList describe(Index& index, const Case& subject, Detail& detail) const override;
};

} // namespace redrive::desk
