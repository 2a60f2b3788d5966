#pragma once

#include <QByteArray>
#include <QString>

#include <concepts>
#include <optional>
#include <string>

namespace redrive {

/// Text that is JSON already, such as an exact number.
struct RawJson {
    QByteArray text;
};

class JsonObject;
class JsonArray;

void appendJson(std::string& out, QByteArrayView utf8);
void appendNumber(std::string& out, qint64 number);
void appendJson(std::string& out, const JsonObject& object);
void appendJson(std::string& out, const JsonArray& array);

inline void appendJson(std::string& out, const char* utf8) {
    appendJson(out, QByteArrayView(utf8));
}
inline void appendJson(std::string& out, const QByteArray& utf8) {
    appendJson(out, QByteArrayView(utf8));
}
void appendJson(std::string& out, const QString& text);
inline void appendJson(std::string& out, const RawJson& json) {
    out.append(json.text.constData(), json.text.size());
}
template <std::integral T> void appendJson(std::string& out, T value) {
    if constexpr (std::same_as<T, bool>)
        out += value ? "true" : "false";
    else
        appendNumber(out, qint64(value));
}
template <class T> void appendJson(std::string& out, const std::optional<T>& value) {
    if (value)
        appendJson(out, *value);
    else
        out += "null";
}

template <class T> [[nodiscard]] QByteArray jsonText(const T& value) {
    std::string out;
    appendJson(out, value);
    return QByteArray::fromStdString(out);
}

/// Writes members in the order given. There is no way to add a double.
class JsonObject {
public:
    template <class T> JsonObject& add(QByteArrayView name, const T& value) {
        addName(name);
        appendJson(m_members, value);
        return *this;
    }
    /// Leaves an absent value out, as Fineract does.
    template <class T> JsonObject& addPresent(QByteArrayView name, const std::optional<T>& value) {
        return value ? add(name, *value) : *this;
    }
    JsonObject& addPresent(QByteArrayView name, const QString& text) {
        return text.isEmpty() ? *this : add(name, text);
    }
    [[nodiscard]] bool isEmpty() const { return m_members.empty(); }
    [[nodiscard]] QByteArray text() const { return jsonText(*this); }

private:
    void addName(QByteArrayView name);

    friend void appendJson(std::string& out, const JsonObject& object);
    std::string m_members;
};

class JsonArray {
public:
    template <class Range> [[nodiscard]] static JsonArray of(const Range& values) {
        JsonArray array;
        for (const auto& value : values)
            array.add(value);
        return array;
    }
    template <class T> JsonArray& add(const T& value) {
        if (!m_items.empty())
            m_items += ',';
        appendJson(m_items, value);
        return *this;
    }
    [[nodiscard]] QByteArray text() const { return jsonText(*this); }

private:
    friend void appendJson(std::string& out, const JsonArray& array);
    std::string m_items;
};

} // namespace redrive
