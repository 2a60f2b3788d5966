#pragma once

#include "core/domain/Result.h"

#include <QUrl>

#include <memory>

namespace redrive {

/// The engine of a data folder, signed in to as an operator: run on threads of this process, or attached to if
/// another process already runs it. When a window or verb that ran it ends, an attached one takes over at the same
/// address.
class EmbeddedEngine {
public:
    /// Makes the store if there is none.
    [[nodiscard]] static Result<std::unique_ptr<EmbeddedEngine>> start(const QString& dataFolder);
    ~EmbeddedEngine();
    Q_DISABLE_COPY_MOVE(EmbeddedEngine)

    [[nodiscard]] QUrl baseUrl() const;
    [[nodiscard]] QString user() const;
    [[nodiscard]] QString password() const;

private:
    struct State;
    EmbeddedEngine();
    std::unique_ptr<State> m_state;
};

} // namespace redrive
