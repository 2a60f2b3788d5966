#include "core/engine/policies/Xml.h"

#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"
#include "core/engine/config/Section.h"

#include <QFileInfo>
#include <QXmlStreamReader>

namespace redrive::engine::policies {

namespace {

constexpr qint64 LargestXmlFile = 4 << 20;
constexpr size_t DeepestXml = 64;

XmlElement startedElement(const QXmlStreamReader& reader, const XmlElement& parent, qint64 line) {
    XmlElement element{.name = reader.name().toString(), .line = line, .namespaces = parent.namespaces};
    for (const QXmlStreamAttribute& attribute : reader.attributes())
        element.attributes.insert(attribute.name().toString(), attribute.value().toString());
    for (const QXmlStreamNamespaceDeclaration& declared : reader.namespaceDeclarations())
        element.namespaces.insert(declared.prefix().toString(), declared.namespaceUri().toString());
    return element;
}

/// The document, as the parent of its root.
XmlElement readDocument(QXmlStreamReader& reader) {
    std::vector<XmlElement> open(1);
    qint64 characters = 0;
    while (!reader.atEnd()) {
        const qint64 lineBefore = reader.lineNumber();
        reader.readNext();
        if (reader.isStartElement()) {
            // Inside the root, the token before a tag ends where the tag begins.
            open.push_back(startedElement(reader, open.back(), open.size() > 1 ? lineBefore : reader.lineNumber()));
            characters += reader.name().size();
            if (open.size() > DeepestXml)
                reader.raiseError(Text::tr("Elements are nested more than %1 deep.").arg(DeepestXml));
        } else if (reader.isEndElement()) {
            XmlElement ended = std::move(open.back());
            open.pop_back();
            ended.text = ended.text.trimmed();
            open.back().children.push_back(std::move(ended));
        } else if (reader.isCharacters()) {
            open.back().text += reader.text();
            characters += reader.text().size();
        }
        for (const QXmlStreamEntityDeclaration& entity : reader.entityDeclarations()) {
            if (!entity.systemId().isEmpty())
                reader.raiseError(
                    Text::tr("The entity \"%1\" lies outside the file, and is not read.").arg(entity.name()));
        }
        if (characters > LargestXmlFile)
            reader.raiseError(Text::tr("Entities expand the file past its size limit."));
    }
    return std::move(open.front());
}

} // namespace

const XmlElement* XmlElement::child(const QString& childName) const {
    const auto found = std::ranges::find(children, childName, &XmlElement::name);
    return found == children.end() ? nullptr : &*found;
}

std::vector<const XmlElement*> XmlElement::all(const QString& path) const {
    if (path.isEmpty())
        return {this};
    const QString first = path.section('/', 0, 0);
    std::vector<const XmlElement*> found;
    for (const XmlElement& each : children) {
        if (each.name == first)
            std::ranges::copy(each.all(path.section('/', 1)), std::back_inserter(found));
    }
    return found;
}

Result<XmlElement> readXml(const QString& path, const QStringList& roots) {
    if (QFileInfo(path).size() > LargestXmlFile)
        return fail(ErrorCode::InvalidInput,
                    Text::tr("%1 is over the limit of %2 MB.").arg(path, countText(LargestXmlFile >> 20)));
    const Result<QByteArray> bytes = readFile(path);
    if (!bytes)
        return fail(ErrorCode::InvalidInput, bytes.error().message);
    QXmlStreamReader reader(*bytes);
    XmlElement document = readDocument(reader);
    if (reader.hasError())
        return fail(ErrorCode::InvalidInput, located(path, reader.lineNumber(), reader.errorString()));
    XmlElement& root = document.children.front();
    if (!roots.contains(root.name))
        return fail(ErrorCode::InvalidInput,
                    located(path, root.line,
                            Text::tr("The file must start with <%1>, not <%2>.").arg(roots.first(), root.name)));
    return std::move(root);
}

} // namespace redrive::engine::policies
