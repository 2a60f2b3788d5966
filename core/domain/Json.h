#pragma once

#include "core/domain/Result.h"

#include <QByteArray>

#include <memory>
#include <optional>
#include <vector>

namespace redrive {

/// A parsed JSON value that remembers its exact text, so numbers never pass through a double. Cheap to copy.
/// Looking into something absent gives a Missing value, so look-ups chain.
class Json {
public:
    enum class Kind { Missing, Null, Bool, Number, String, Array, Object };
    static constexpr int MaxDepth = 64;

    Json() = default;
    [[nodiscard]] static Result<Json> parse(const QByteArray& source);
    /// For text that need not be JSON at all: Missing when it is not.
    [[nodiscard]] static Json parseOrMissing(const QByteArray& source);

    [[nodiscard]] Kind kind() const;
    /// Neither missing nor null.
    [[nodiscard]] bool hasValue() const { return kind() > Kind::Null; }
    [[nodiscard]] bool isObject() const { return kind() == Kind::Object; }
    [[nodiscard]] bool isArray() const { return kind() == Kind::Array; }

    /// Of repeated names the last counts, as in Fineract.
    [[nodiscard]] Json operator[](QByteArrayView name) const;
    /// An array's items or an object's members, in order.
    [[nodiscard]] std::vector<Json> children() const;
    /// A member's name. Like the views below, it lives as long as any value of the document.
    [[nodiscard]] QByteArrayView name() const;

    /// A string's content, or the literal of a number or boolean; else empty.
    [[nodiscard]] QByteArrayView utf8() const;
    [[nodiscard]] QString text() const { return QString::fromUtf8(utf8()); }
    [[nodiscard]] QByteArray bytes() const { return utf8().toByteArray(); }
    /// Accepts 5 and "5".
    [[nodiscard]] std::optional<qint64> integer() const;
    /// Accepts true and "true".
    [[nodiscard]] std::optional<bool> boolean() const;

    /// The value exactly as written, and where that starts in the source.
    [[nodiscard]] QByteArrayView raw() const;
    [[nodiscard]] qsizetype offset() const;

    /// One member a line, with every scalar as written.
    [[nodiscard]] QByteArray pretty() const;

    struct Document;

private:
    Json(std::shared_ptr<const Document> document, int node) : m_document(std::move(document)), m_node(node) {}

    std::shared_ptr<const Document> m_document;
    int m_node = 0;
};

} // namespace redrive
