#pragma once

#include "core/engine/flows/HttpCaller.h"
#include "core/engine/intake/Reading.h"
#include "core/engine/intake/handlers/Delivery.h"
#include "core/engine/policies/Policy.h"
#include "core/engine/policies/Program.h"

namespace redrive::engine::intake {

/// Hands an inbox's stored rejections to the handler that its policy names. One that fails is tried again for as long
/// as it takes, and its trouble shows on the rejection.
class Handling {
public:
    Handling(Entrance entrance, const policies::Programs& programs, const QString& dataFolder);

    /// Handles some of those that are due. Returns how long it may rest.
    Duration round(const std::stop_token& stop);

private:
    struct Task {
        Message message;
        policies::Fault fault;
        /// What came of it.
        QString target;
        std::optional<Result<>> outcome;
    };

    [[nodiscard]] std::vector<Task> dueTasks(WriteScope& scope) const;
    [[nodiscard]] Result<> handle(Task& task, const std::stop_token& stop);
    [[nodiscard]] Result<> deliver(Task& task, const policies::Action& action, const std::stop_token& stop);

    Entrance m_entrance;
    const policies::Programs& m_programs;
    QString m_usualFolder;
    flows::HttpTarget m_target;
    /// Made when first needed.
    std::optional<flows::HttpCaller> m_caller;
};

} // namespace redrive::engine::intake
