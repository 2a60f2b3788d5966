#pragma once

#include "core/domain/Json.h"
#include "core/engine/flows/Transaction.h"

#include <QByteArrayList>

namespace redrive::engine {
class WriteScope;
}

namespace redrive::engine::flows {

/// The value at a dotted path such as "lines.0.amount".
[[nodiscard]] Json valueAt(Json value, const QString& path);

/// What a template may name: the fields that steps added, the payload, {$id} and {$businessDate}.
class Values {
public:
    Values(const Transaction& transaction, WriteScope& scope) : m_transaction(transaction), m_scope(scope) {}
    [[nodiscard]] Json operator[](const QString& path) const;

private:
    const Transaction& m_transaction;
    WriteScope& m_scope;
    mutable std::optional<Json> m_payload;
};

/// Text with {field} and {env:NAME} in it. Where it is used decides how a value is written, so that no value can
/// change the host, the path's shape, another header or the JSON around it.
class Template {
public:
    enum class Use { Text, Url, Header, JsonBody };
    struct Filled {
        QByteArray text;
        /// With {env:NAME} in place of each secret.
        QByteArray shown;
    };

    /// Reads the environment now; a variable that is not set is a mistake.
    [[nodiscard]] static Result<Template> parse(const QString& text, Use use);
    /// Fails, naming the field, if a value is missing or cannot stand where it is asked for.
    [[nodiscard]] Result<Filled> fill(const Values& values) const;

    /// The text with `standIn` for each field.
    [[nodiscard]] QByteArray withFieldsAs(const QByteArray& standIn) const;
    /// What came from the environment.
    [[nodiscard]] QByteArrayList secrets() const;

private:
    struct Part {
        enum class Kind { Literal, Secret, Field };
        Kind kind = Kind::Literal;
        QByteArray text;
        QString name;
        /// In a URL's path, or inside a JSON string.
        bool enclosed = false;
    };
    [[nodiscard]] Result<QByteArray> written(const Part& part, const Json& value) const;
    [[nodiscard]] Result<> check() const;

    Use m_use = Use::Text;
    /// A field is only part of a JSON number or escape, as in -{amount}, where not every value fits.
    bool m_splicesTokens = false;
    std::vector<Part> m_parts;
};

} // namespace redrive::engine::flows
