#pragma once

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/engine/Answer.h"
#include "core/engine/access/User.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine {

/// What a command is about. A handler fills it in as soon as it knows, so that a failed row has it too.
struct Subject {
    std::optional<qint64> resourceId;
    std::optional<qint64> clientId;
    std::optional<qint64> groupId;
    std::optional<qint64> savingsId;
    std::optional<QString> currency;
};

/// What a handler is given. If it refuses, whatever it wrote is undone.
struct Execution {
    WriteScope& scope;
    const User& maker;
    /// The {id} of the path.
    qint64 targetId = 0;
    Json body;
    Subject subject;
    /// The ids of what the handler made, which count only if its effect is kept.
    Subject made;

    [[nodiscard]] sql::Database& database() const { return scope.database(); }
};

/// A kind of command: an action on an entity, as Fineract names them.
struct CommandType {
    /// Changing the controls takes an operator; the ledger takes a maker.
    enum class Area { Ledger, Controls };

    QString action;
    QString entity;
    QString method;
    QString path; ///< "/savingsaccounts/{id}/transactions?command=deposit"
    QString link; ///< What Fineract shows as an audit row's `url`, where that is not the path.
    std::function<Outcome<JsonObject>(Execution&)> handle;
    Area area = Area::Ledger;
    int successStatus = 200;

    [[nodiscard]] QString permission() const { return action + '_' + entity; }
    [[nodiscard]] Role role() const { return area == Area::Ledger ? Role::Maker : Role::Operator; }
    [[nodiscard]] QString pathTo(qint64 id) const { return QString(path).replace("{id}", QString::number(id)); }
    [[nodiscard]] QString linkTo(qint64 id) const {
        return link.isEmpty() ? pathTo(id) : QString(link).replace("{id}", QString::number(id));
    }
};

/// A request that may be logged: its maker is allowed, its key is usable and its body is a JSON object.
struct Command {
    const CommandType* type = nullptr;
    qint64 targetId = 0;
    QString key;
    QByteArray bytes;
    Json body;
    User maker;

    /// With no key, it gets a random one.
    [[nodiscard]] static Outcome<Command> make(const CommandType& type, qint64 targetId, const QByteArray& bytes,
                                               const User& maker, const std::optional<QString>& key = {});
};

/// Refuses an idempotency key that is empty, too long or unprintable.
[[nodiscard]] Outcome<> checkKey(const std::optional<QString>& key);

/// Parses a request's body, or gives Fineract's 400 for broken JSON.
[[nodiscard]] Outcome<Json> parseBody(const QByteArray& bytes, Json::Kind expected);

} // namespace redrive::engine
