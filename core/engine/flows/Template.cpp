#include "core/engine/flows/Template.h"

#include "core/domain/JsonWriter.h"
#include "core/domain/Text.h"
#include "core/engine/store/WriteScope.h"

#include <QRegularExpression>

namespace redrive::engine::flows {

namespace {

bool hasControlCharacter(QByteArrayView text) {
    return std::ranges::any_of(text, [](char byte) { return uchar(byte) < ' ' || byte == '\x7f'; });
}

/// What the text before a placeholder says about its place.
struct Place {
    qsizetype slashes = 0;
    bool inQuery = false;
    bool inString = false;

    void pass(const QByteArray& text) {
        slashes += text.count('/');
        inQuery = inQuery || text.contains('?');
        for (qsizetype index = 0; index < text.size(); index += text[index] == '\\' ? 2 : 1)
            inString = inString != (text[index] == '"');
    }
};

QByteArray withinJsonString(QByteArrayView text) {
    return jsonText(text).sliced(1).chopped(1);
}

std::unexpected<Error> unfit(const QString& message) {
    return fail(ErrorCode::InvalidInput, message);
}

} // namespace

Json valueAt(Json value, const QString& path) {
    if (const Json whole = value[path.toUtf8()]; whole.kind() != Json::Kind::Missing || path.isEmpty())
        return path.isEmpty() ? value : whole;
    for (const QString& name : path.split('.')) {
        bool numeric = false;
        const size_t position = name.toUInt(&numeric);
        const std::vector<Json> items = numeric && value.isArray() ? value.children() : std::vector<Json>{};
        value = position < items.size() ? items[position] : value[name.toUtf8()];
    }
    return value;
}

Json Values::operator[](const QString& path) const {
    if (path == u"$id")
        return Json::parseOrMissing(jsonText(m_transaction.id));
    if (path == u"$businessDate")
        return Json::parseOrMissing(jsonText(isoText(m_scope.businessDate())));
    if (!m_transaction.fields.isEmpty()) {
        if (const auto added = m_transaction.fields.find(path.section('.', 0, 0)); added != m_transaction.fields.end())
            return valueAt(Json::parseOrMissing(*added), path.section('.', 1));
    }
    if (!m_payload)
        m_payload = Json::parseOrMissing(m_transaction.payload);
    return valueAt(*m_payload, path);
}

Result<Template> Template::parse(const QString& text, Use use) {
    static const QRegularExpression placeholder(R"(\{(env:)?([\w$][\w. -]*)\})",
                                                QRegularExpression::UseUnicodePropertiesOption);
    Template result;
    result.m_use = use;
    qsizetype done = 0;
    Place place;
    for (const QRegularExpressionMatch& match : placeholder.globalMatch(text)) {
        result.m_parts.push_back({Part::Kind::Literal, text.sliced(done, match.capturedStart() - done).toUtf8()});
        done = match.capturedEnd();
        place.pass(result.m_parts.back().text);
        Part part{Part::Kind::Field,
                  {},
                  match.captured(2),
                  use == Use::Url ? !place.inQuery : use == Use::JsonBody && place.inString};
        if (match.hasCaptured(1)) {
            part.kind = Part::Kind::Secret;
            part.text = qgetenv(part.name.toUtf8().constData());
            if (part.text.isEmpty())
                return unfit(Text::tr("The environment variable %1 is not set.").arg(part.name));
            if (use == Use::JsonBody && part.enclosed)
                part.text = withinJsonString(part.text);
            if (use == Use::Url && !part.enclosed)
                part.text = part.text.toPercentEncoding();
        } else if (part.name.startsWith('$') && part.name != "$id" && part.name != "$businessDate" &&
                   part.name != "$correlationId") {
            return unfit(
                Text::tr("There is no {%1}; there are {$id}, {$businessDate} and {$correlationId}.").arg(part.name));
        } else if (use == Use::Url && place.slashes < 3) {
            return unfit(
                Text::tr("{%1} stands before the path, where a payload could choose the host.").arg(part.name));
        }
        place.pass(part.text);
        result.m_parts.push_back(std::move(part));
    }
    result.m_parts.push_back({Part::Kind::Literal, text.sliced(done).toUtf8()});
    result.m_splicesTokens = use == Use::JsonBody && !Json::parse(result.withFieldsAs("null"));
    return result.check().transform([&] { return result; });
}

Result<> Template::check() const {
    const QByteArray sample = withFieldsAs("0");
    if (m_use == Use::Header && hasControlCharacter(sample))
        return unfit(Text::tr("A header cannot hold a line break or control character."));
    if (m_use == Use::JsonBody) {
        if (const Result<Json> json = Json::parse(sample); !json)
            return unfit(Text::tr("The body must be JSON once its fields are filled in. %1").arg(json.error().message));
    }
    if (m_use == Use::Url) {
        // Not a hexadecimal digit, so that "%2{field}" is refused: its value could make a slash.
        const QUrl url(QString::fromUtf8(withFieldsAs("x")), QUrl::StrictMode);
        if (!url.isValid() || url.host().isEmpty() || (url.scheme() != "http" && url.scheme() != "https"))
            return unfit(Text::tr("The URL must look like https://host/path, with no spaces."));
        if (!url.userInfo().isEmpty())
            return unfit(Text::tr("Give the user and password in \"auth\", not in the URL."));
    }
    return {};
}

Result<Template::Filled> Template::fill(const Values& values) const {
    Filled filled;
    for (const Part& part : m_parts) {
        const Result<QByteArray> text = part.kind == Part::Kind::Field ? written(part, values[part.name]) : part.text;
        if (!text)
            return fail(text.error());
        filled.text += *text;
        filled.shown += part.kind == Part::Kind::Secret ? "{env:" + part.name.toUtf8() + '}' : *text;
    }
    if (m_splicesTokens && !Json::parse(filled.text))
        return unfit(Text::tr("The body is not JSON with the payload's values in it."));
    return filled;
}

Result<QByteArray> Template::written(const Part& part, const Json& value) const {
    if (m_use == Use::JsonBody && !part.enclosed && value.kind() != Json::Kind::Missing)
        return value.raw().toByteArray();
    if (!value.hasValue())
        return unfit(Text::tr("The payload has no field \"%1\".").arg(part.name));
    if (value.isObject() || value.isArray())
        return unfit(Text::tr("The field \"%1\" must be a single value.").arg(part.name));
    const QByteArray text = value.bytes();
    if (m_use == Use::JsonBody)
        return withinJsonString(text);
    constexpr qsizetype LongestValue = 1000;
    if (hasControlCharacter(text) || text.size() > LongestValue)
        return unfit(Text::tr("The field \"%1\" has a control character, or over %2 bytes.")
                         .arg(part.name, countText(LongestValue)));
    // Encoding is not enough in a path: some servers decode it before they resolve it.
    if (part.enclosed && (text.count('.') == text.size() || text.contains('/') || text.contains('\\')))
        return unfit(Text::tr("The field \"%1\" is empty, or would change the path of the call.").arg(part.name));
    return m_use == Use::Url ? text.toPercentEncoding() : text;
}

QByteArray Template::withFieldsAs(const QByteArray& standIn) const {
    QByteArray text;
    for (const Part& part : m_parts)
        text += part.kind == Part::Kind::Field ? standIn : part.text;
    return text;
}

QByteArrayList Template::secrets() const {
    QByteArrayList values;
    for (const Part& part : m_parts) {
        if (part.kind == Part::Kind::Secret)
            values << part.text;
    }
    return values;
}

} // namespace redrive::engine::flows
