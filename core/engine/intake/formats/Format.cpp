#include "core/engine/intake/formats/Format.h"

#include <QStringDecoder>

namespace redrive::engine::intake {

QByteArray Format::summary() const {
    JsonArray parts;
    parts.add(int(kind)).add(form.toJson()).add(encoding).add(longestRecord).add(headerLines).add(needsHeader);
    parts.add(int(delimiter)).add(int(quote)).add(unbrokenLength);
    for (const Field& field : fields)
        parts.add(field.width).add(field.terminator + field.quote + field.paddedBy).add(int(field.padding));
    return parts.text();
}

bool isSupportedEncoding(const QByteArray& name) {
    QStringDecoder decoder(name.constData());
    return decoder.isValid() && (name.toUpper().startsWith("UTF-16") || QString(decoder("a,\r\n")) == u"a,\r\n");
}

} // namespace redrive::engine::intake
