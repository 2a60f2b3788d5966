#include "core/domain/Text.h"
#include "core/engine/config/Section.h"
#include "core/engine/intake/formats/Format.h"
#include "core/engine/policies/Xml.h"

namespace redrive::engine::intake {
namespace {

using policies::XmlElement;

const QString EndOfLine = QStringLiteral("${eol}");

QString withoutMacros(QString text) {
    return text.replace("${tab}", "\t").replace("${space}", " ");
}

class NxsdReader {
public:
    NxsdReader(QString path, const XmlElement& schema) : m_path(std::move(path)), m_schema(schema) {}

    Result<Format> read() {
        readSchemaSettings();
        const XmlElement* root = m_schema.child("element");
        if (!root)
            refuse(m_schema, Text::tr("a schema with no element"));
        else
            readGroup(*root);
        if (m_format.fields.empty())
            refuse(m_schema, Text::tr("a record with no fields"));
        if (!m_refusal)
            chooseKind();
        return m_refusal ? Result<Format>(fail(*m_refusal)) : m_format;
    }

private:
    void refuse(const XmlElement& at, const QString& construct) {
        if (!m_refusal)
            m_refusal = {
                ErrorCode::InvalidInput,
                located(m_path, at.line,
                        Text::tr("Only flat schemas of one record type are read. Not supported: %1.").arg(construct))};
    }

    void allowOnly(const XmlElement& element, const QStringList& known) {
        QStringList names = element.attributes.keys();
        names.sort();
        for (const QString& name : names) {
            if (!known.contains(name))
                refuse(element, name);
        }
    }

    void allowValue(const XmlElement& element, const QString& name, const QStringList& values) {
        if (element.attributes.contains(name) && !values.contains(element.attributes[name]))
            refuse(element, QString("%1=\"%2\"").arg(name, element.attributes[name]));
    }

    void readSchemaSettings() {
        allowOnly(m_schema, {"targetNamespace", "elementFormDefault", "attributeFormDefault", "version", "stream",
                             "encoding", "hasHeader", "headerLines", "headerLinesTerminatedBy"});
        allowValue(m_schema, "stream", {"chars"});
        allowValue(m_schema, "headerLinesTerminatedBy", {EndOfLine});
        m_format.encoding = m_schema.attributes.value("encoding", "UTF-8").toLatin1();
        m_format.needsHeader = false;
        m_format.headerLines =
            m_schema.attributes.value("headerLines", m_schema.attributes.value("hasHeader") == "true" ? "1" : "0")
                .toInt();
    }

    [[nodiscard]] const XmlElement* complexTypeOf(const XmlElement& element) const {
        for (const XmlElement* named : m_schema.all("complexType")) {
            if (named->attributes.value("name") == element.attributes.value("type").section(':', -1))
                return named;
        }
        return element.child("complexType");
    }

    /// Goes down through the elements that only wrap the record.
    void readGroup(const XmlElement& element, int depth = 0) {
        constexpr int Deepest = 5;
        allowOnly(element, {"name", "type", "minOccurs", "maxOccurs", "style", "cellSeparatedBy", "arrayTerminatedBy"});
        allowValue(element, "style", {"array"});
        allowValue(element, "cellSeparatedBy", {EndOfLine});
        allowValue(element, "arrayTerminatedBy", {"${eof}"});
        m_separated = m_separated || element.attributes.contains("cellSeparatedBy");
        const XmlElement* type = complexTypeOf(element);
        if (!type || depth > Deepest)
            return refuse(element, Text::tr("the element %1, which holds no fields").arg(element.attributes["name"]));
        for (const XmlElement& group : type->children) {
            if (group.name == "sequence")
                readSequence(group, depth);
            else if (group.name != "annotation")
                refuse(group, group.name + (group.attributes.contains("choiceCondition") ? " (choiceCondition)" : ""));
        }
    }

    void readSequence(const XmlElement& sequence, int depth) {
        allowOnly(sequence, {"minOccurs", "maxOccurs"});
        for (const XmlElement& part : sequence.children) {
            if (part.name == "annotation")
                continue;
            if (part.name != "element") {
                refuse(part, part.name);
            } else if (!complexTypeOf(part)) {
                readField(part);
            } else if (sequence.all("element").size() == 1) {
                readGroup(part, depth + 1);
            } else {
                allowOnly(part, {"name", "type", "minOccurs", "maxOccurs"});
                refuse(part, Text::tr("the nested record %1").arg(part.attributes["name"]));
            }
        }
    }

    void readField(const XmlElement& element) {
        using Type = records::Column::Type;
        static const QHash<QString, Type> types{
            {"string", Type::Text},     {"token", Type::Text},     {"dateTime", Type::Text}, {"int", Type::Integer},
            {"integer", Type::Integer}, {"long", Type::Integer},   {"short", Type::Integer}, {"decimal", Type::Decimal},
            {"float", Type::Decimal},   {"double", Type::Decimal}, {"date", Type::Date}};
        allowOnly(element, {"name", "type", "minOccurs", "maxOccurs", "nillable", "style", "terminatedBy", "quotedBy",
                            "length", "padStyle", "paddedBy"});
        allowValue(element, "maxOccurs", {"1"});
        allowValue(element, "style", {"terminated", "fixedLength"});
        allowValue(element, "padStyle", {"head", "tail", "none"});
        const QHash<QString, QString>& given = element.attributes;
        const QString type = given.value("type", "string").section(':', -1);
        if (!types.contains(type) || element.child("simpleType"))
            refuse(element, element.child("simpleType") ? "simpleType" : Text::tr("the type %1").arg(type));
        if (!m_format.fields.empty() && endsLine(m_format.fields.back()))
            refuse(element, Text::tr("a record of several lines"));

        const QString quote = given.value("quotedBy");
        const QString pad = withoutMacros(given.value("paddedBy", " "));
        const QString ending = given.value("terminatedBy");
        const QString padStyle = given.value("padStyle", "tail");
        Field field{.quote = quote.isEmpty() ? QChar() : quote.front(),
                    .padding = padStyle == "head" ? Field::Padding::Head : Field::Padding::Tail,
                    .paddedBy = pad.isEmpty() || padStyle == "none" ? QChar() : pad.front()};
        if (given.value("style") == "fixedLength")
            field.width = std::clamp(given.value("length").toInt(), 0, 1 << 16);
        else if (ending != EndOfLine && ending != "${eof}")
            field.terminator = withoutMacros(ending);
        if (field.width == 0 && (ending.isEmpty() || given.value("style") == "fixedLength"))
            refuse(element, Text::tr("a field with neither a length nor a terminatedBy"));
        if (field.terminator.contains("${") || quote.size() > 1 || pad.size() > 1)
            refuse(element, quote.size() > 1 ? "quotedBy=" + quote
                            : pad.size() > 1 ? "paddedBy=" + pad
                                             : "terminatedBy=" + ending);

        // JSON cannot hold one name twice.
        const QStringList taken = m_format.form.cellNames();
        QString name = given.value("name");
        for (int number = 2; taken.contains(name); ++number)
            name = given.value("name") + '_' + QString::number(number);
        m_format.form.columns.push_back(
            {name.toUtf8(), types.value(type), given.value("minOccurs") == "0" || given.value("nillable") == "true"});
        m_format.fields.push_back(field);
    }

    [[nodiscard]] static bool endsLine(const Field& field) { return field.width == 0 && field.terminator.isEmpty(); }

    void chooseKind() {
        const std::vector<Field>& fields = m_format.fields;
        const Field& first = fields.front();
        const auto isLikeFirst = [&](const Field& each) {
            return each.width == 0 && each.quote == first.quote &&
                   (endsLine(each) || each.terminator == first.terminator);
        };
        const auto isAscii = [](QChar each) { return each.unicode() < 0x80; };
        if (first.terminator.size() == 1 && isAscii(first.terminator.front()) && isAscii(first.quote) &&
            endsLine(fields.back()) && std::ranges::all_of(fields, isLikeFirst)) {
            m_format.delimiter = first.terminator.front().toLatin1();
            // With no quotedBy, a byte that UTF-8 never has.
            m_format.quote = first.quote.isNull() ? '\xFF' : first.quote.toLatin1();
            return;
        }
        m_format.kind = Format::Kind::Fields;
        if (m_separated || endsLine(fields.back()))
            return;
        for (const Field& field : fields) {
            m_format.unbrokenLength += field.width;
            if (field.width == 0)
                refuse(m_schema, Text::tr("terminated records that do not end with ${eol}"));
        }
    }

    QString m_path;
    const XmlElement& m_schema;
    Format m_format;
    bool m_separated = false;
    std::optional<Error> m_refusal;
};

} // namespace

Result<Format> readNxsd(const QString& path) {
    return policies::readXml(path, {"schema"}).and_then([&](const XmlElement& schema) {
        return NxsdReader(path, schema).read();
    });
}

} // namespace redrive::engine::intake
