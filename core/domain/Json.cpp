#include "core/domain/Json.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"

#include <charconv>
#include <simdjson.h>

namespace redrive {

struct Json::Document {
    struct Span {
        int start = 0;
        int size = 0;
    };
    /// Nodes lie in document order; `next` is the first one past this node's descendants.
    struct Node {
        Kind kind = Kind::Missing;
        Span raw;
        Span name;
        Span text;
        int next = 0;
    };

    QByteArray source;
    std::string strings;
    std::vector<Node> nodes;

    [[nodiscard]] QByteArrayView string(Span span) const { return {strings.data() + span.start, span.size}; }
};

namespace {

namespace ondemand = simdjson::ondemand;
using Document = Json::Document;

bool isJsonSpace(char character) {
    return character == ' ' || character == '\n' || character == '\r' || character == '\t';
}

/// Walks every value, which is what makes simdjson's on-demand parser validate it.
class TreeBuilder {
public:
    TreeBuilder(Document& document, const char* origin) : m_document(document), m_origin(origin) {}

    /// Returns where the value ends in the source.
    int add(ondemand::value value, Document::Span name, int depth) {
        if (depth > Json::MaxDepth)
            throw simdjson::simdjson_error(simdjson::DEPTH_ERROR);
        std::string_view token = value.raw_json_token();
        while (!token.empty() && isJsonSpace(token.back()))
            token.remove_suffix(1);
        const int start = int(token.data() - m_origin);
        int end = start + int(token.size());
        m_reached = start;
        const size_t index = m_document.nodes.size();
        m_document.nodes.emplace_back();
        Document::Node node{.name = name};

        switch (value.type().value()) {
        case ondemand::json_type::object:
            node.kind = Json::Kind::Object;
            for (ondemand::field field : value.get_object()) {
                const Document::Span member = keep(field.unescaped_key());
                end = add(field.value(), member, depth + 1);
            }
            end = skipSpace(end) + 1;
            break;
        case ondemand::json_type::array:
            node.kind = Json::Kind::Array;
            for (ondemand::value item : value.get_array())
                end = add(item, {}, depth + 1);
            end = skipSpace(end) + 1;
            break;
        case ondemand::json_type::string:
            node.kind = Json::Kind::String;
            node.text = keep(value.get_string());
            break;
        case ondemand::json_type::number:
            node.kind = Json::Kind::Number;
            if (const auto error = value.get_double().error()) // Only checks the spelling.
                throw simdjson::simdjson_error(error);
            break;
        default:
            if (token != "null" && token != "true" && token != "false")
                throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
            node.kind = token == "null" ? Json::Kind::Null : Json::Kind::Bool;
        }
        node.raw = {start, end - start};
        node.next = int(m_document.nodes.size());
        m_document.nodes[index] = node;
        m_reached = end;
        return end;
    }

    [[nodiscard]] int skipSpace(int position) const {
        while (position < m_document.source.size() && isJsonSpace(m_document.source.at(position)))
            ++position;
        return position;
    }

    [[nodiscard]] int reached() const { return m_reached; }

private:
    Document::Span keep(std::string_view text) {
        const Document::Span span{int(m_document.strings.size()), int(text.size())};
        m_document.strings += text;
        return span;
    }

    Document& m_document;
    const char* m_origin;
    int m_reached = 0;
};

QString describeJsonFault(simdjson::error_code code, int position) {
    switch (code) {
    case simdjson::EMPTY:
        return Text::tr("The JSON text is empty.");
    case simdjson::UTF8_ERROR:
        return Text::tr("The JSON text is not valid UTF-8.");
    case simdjson::UNCLOSED_STRING:
        return Text::tr("The JSON text has a string with no closing quote.");
    case simdjson::UNESCAPED_CHARS:
        return Text::tr("The JSON text has a line break or control character inside a string.");
    case simdjson::DEPTH_ERROR:
        return Text::tr("The JSON text is nested more than %1 deep.").arg(Json::MaxDepth);
    case simdjson::NUMBER_ERROR:
        return Text::tr("The JSON text has a malformed number at byte %1.").arg(position + 1);
    default:
        return Text::tr("The JSON text is broken near byte %1: a comma, quote, bracket or value is missing or extra.")
            .arg(position + 1);
    }
}

void writePretty(QByteArray& out, const Json& value, int depth) {
    const std::vector<Json> children = value.children();
    if (children.empty()) {
        out += value.raw();
        return;
    }
    char separator = value.isObject() ? '{' : '[';
    for (const Json& child : children) {
        out.append(std::exchange(separator, ',')).append('\n').append(2 * (depth + 1), ' ');
        if (value.isObject())
            out += jsonText(child.name()) + ": ";
        writePretty(out, child, depth + 1);
    }
    out.append('\n').append(2 * depth, ' ').append(value.isObject() ? '}' : ']');
}

} // namespace

Result<Json> Json::parse(const QByteArray& source) {
    // Small texts share one parser a thread; a large one must not leave its buffers behind.
    constexpr qsizetype SharedParserLimit = 1 << 20;
    thread_local ondemand::parser sharedParser;
    ondemand::parser ownParser;
    ondemand::parser& parser = source.size() < SharedParserLimit ? sharedParser : ownParser;

    // Inside an array, a bare scalar is read like any other value.
    QByteArray padded;
    padded.reserve(source.size() + 2 + qsizetype(simdjson::SIMDJSON_PADDING));
    padded.append('[').append(source).append(']').append(simdjson::SIMDJSON_PADDING, ' ');

    auto document = std::make_shared<Document>();
    document->source = source;
    document->strings.reserve(source.size());
    document->nodes.reserve(source.size() / 24 + 8);
    TreeBuilder builder(*document, padded.constData() + 1);
    try {
        ondemand::document wrapper = parser.iterate(padded.constData(), source.size() + 2, padded.size());
        for (ondemand::value root : wrapper.get_array()) {
            if (builder.skipSpace(builder.add(root, {}, 1)) != source.size())
                throw simdjson::simdjson_error(simdjson::TAPE_ERROR);
            return Json(std::move(document), 0);
        }
        throw simdjson::simdjson_error(source.trimmed().isEmpty() ? simdjson::EMPTY : simdjson::TAPE_ERROR);
    } catch (const simdjson::simdjson_error& error) {
        return fail(ErrorCode::InvalidInput, describeJsonFault(error.error(), builder.reached()));
    }
}

Json Json::parseOrMissing(const QByteArray& source) {
    return source.isEmpty() ? Json{} : parse(source).value_or(Json{});
}

Json::Kind Json::kind() const {
    return m_document ? m_document->nodes[m_node].kind : Kind::Missing;
}

Json Json::operator[](QByteArrayView name) const {
    if (!isObject())
        return {};
    const auto& nodes = m_document->nodes;
    int found = 0;
    for (int child = m_node + 1; child < nodes[m_node].next; child = nodes[child].next) {
        // Most names differ in length or in their first letter, which spares the comparison.
        const QByteArrayView each = m_document->string(nodes[child].name);
        if (each.size() == name.size() && (name.empty() || each.front() == name.front()) && each == name)
            found = child;
    }
    return found ? Json(m_document, found) : Json{};
}

std::vector<Json> Json::children() const {
    std::vector<Json> children;
    if (!m_document)
        return children;
    const auto& nodes = m_document->nodes;
    constexpr int UsualChildren = 16;
    children.reserve(std::min(nodes[m_node].next - m_node - 1, UsualChildren));
    for (int child = m_node + 1; child < nodes[m_node].next; child = nodes[child].next)
        children.push_back(Json(m_document, child));
    return children;
}

QByteArrayView Json::name() const {
    return m_document ? m_document->string(m_document->nodes[m_node].name) : QByteArrayView{};
}

QByteArrayView Json::utf8() const {
    if (kind() == Kind::String)
        return m_document->string(m_document->nodes[m_node].text);
    return kind() == Kind::Number || kind() == Kind::Bool ? raw() : QByteArrayView{};
}

std::optional<qint64> Json::integer() const {
    const QByteArrayView digits = kind() == Kind::Number ? raw() : utf8().trimmed();
    qint64 value = 0;
    const auto [end, error] = std::from_chars(digits.begin(), digits.end(), value);
    return error == std::errc{} && end == digits.end() ? std::optional(value) : std::nullopt;
}

std::optional<bool> Json::boolean() const {
    const QByteArrayView literal = utf8();
    return literal == "true" || literal == "false" ? std::optional(literal == "true") : std::nullopt;
}

QByteArrayView Json::raw() const {
    if (!m_document)
        return {};
    return QByteArrayView(m_document->source).sliced(offset(), m_document->nodes[m_node].raw.size);
}

qsizetype Json::offset() const {
    return m_document ? m_document->nodes[m_node].raw.start : 0;
}

QByteArray Json::pretty() const {
    QByteArray out;
    writePretty(out, *this, 0);
    return out;
}

} // namespace redrive
