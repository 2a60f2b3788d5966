#pragma once

#include "core/client/feeds/CommandFeed.h"
#include "core/desk/Case.h"
#include "core/domain/Json.h"

namespace redrive::desk {

/// Reads what a command in Fineract's format is about.
class Payload {
public:
    /// Keeps a reference to `row`.
    explicit Payload(const client::CommandRow& row) : m_row(row), m_json(Json::parseOrMissing(row.payload)) {}

    [[nodiscard]] const Json& json() const { return m_json; }
    [[nodiscard]] std::optional<Amount> amount() const;
    /// The latest of the dates on which the command takes effect; `alsoFields` names further ones.
    [[nodiscard]] QDate effectiveDate(const QStringList& alsoFields = {}) const;

    /// Within the command's kind, as keys are on the server.
    [[nodiscard]] Print keyPrint(const QString& key) const;
    /// The command and what it is aimed at.
    [[nodiscard]] Print target() const;
    /// The target and amount, whatever the dates; with no amount, the whole payload.
    [[nodiscard]] Print look() const;
    /// The payload, whatever its spacing, its order and its quoting of numbers.
    [[nodiscard]] Print content() const;
    /// The accounts on which the order of commands matters.
    [[nodiscard]] std::array<Print, 2> accounts() const;
    /// The savings account that the command takes money from or gives it to, if any.
    [[nodiscard]] std::optional<qint64> debitedAccount() const;
    [[nodiscard]] std::optional<qint64> creditedAccount() const;

    [[nodiscard]] QString command() const;
    [[nodiscard]] QString subject() const;
    [[nodiscard]] QString customer() const;

private:
    [[nodiscard]] const QByteArray& aim() const;
    [[nodiscard]] std::optional<qint64> savingsAccount(const char* action, const QByteArray& side) const;

    const client::CommandRow& m_row;
    Json m_json;
    mutable QByteArray m_aim;
};

/// Replaces every password in the payload, and any echo of it in the answer, and marks the row as masked.
void maskPasswords(client::CommandRow& row);

/// Every value of a payload, for searching.
[[nodiscard]] QString valuesOf(const Json& payload);

} // namespace redrive::desk
