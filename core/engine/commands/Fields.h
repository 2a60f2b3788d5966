#pragma once

#include "core/domain/Amount.h"
#include "core/domain/Json.h"
#include "core/engine/Answer.h"

#include <QDate>
#include <QVarLengthArray>

namespace redrive::engine {

/// Reads a command's body and gathers every problem, under Fineract's codes. A value that is absent or wrong reads
/// as empty. A member that nothing asked for is unsupported.
class Fields {
public:
    enum class Need { Optional, Required };

    /// `resource` stands in the codes: validation.msg.<resource>.<field>.<rule>.
    Fields(Json body, const char* resource);

    [[nodiscard]] QString text(const char* name, int longest, Need need = Need::Optional);
    [[nodiscard]] std::optional<qint64> integer(const char* name, qint64 least, Need need = Need::Optional);
    /// A required positive integer.
    [[nodiscard]] qint64 id(const char* name) { return integer(name, 1, Need::Required).value_or(0); }
    [[nodiscard]] std::optional<bool> flag(const char* name, Need need = Need::Optional);
    [[nodiscard]] QDate date(const char* name, Need need = Need::Optional);
    /// A required amount above zero.
    [[nodiscard]] Amount amount(const char* name);
    [[nodiscard]] Json value(const char* name, Need need = Need::Optional);

    /// Descriptive members, which only the command log keeps.
    void allow(std::initializer_list<const char*> names);
    void reject(const char* name, const char* rule, const QString& message, const QStringList& arguments = {});
    void reject(ApiProblem problem) { m_problems.push_back(std::move(problem)); }

    [[nodiscard]] Outcome<> verdict() const;

private:
    Json m_body;
    const char* m_resource;
    QVarLengthArray<QByteArrayView, 32> m_known;
    std::vector<ApiProblem> m_problems;
};

/// A date after the business date.
[[nodiscard]] ApiProblem futureDate(const QString& code, const QString& field, QDate date, QDate businessDate);
/// A date before `earliest`, which `event` names: "the account was approved".
[[nodiscard]] ApiProblem earlyDate(const QString& code, const QString& field, QDate date, const QString& event,
                                   QDate earliest);
/// No `noun` has this id.
[[nodiscard]] ApiProblem unknownId(const QString& code, const QString& noun, qint64 id, const QString& field = "id");

} // namespace redrive::engine
