#include "core/domain/JsonWriter.h"

namespace redrive {

void appendJson(QByteArray& out, QByteArrayView utf8) {
    const qsizetype start = out.size();
    // Most objects then fit, in place of growing byte by byte.
    if (constexpr qsizetype UsualObject = 200; start == 0)
        out.reserve(UsualObject);
    const auto needsEscape = [](unsigned char byte) { return byte < 0x20 || byte == '"' || byte == '\\'; };
    constexpr qsizetype LongestEscape = 6;
    out.resize(start + utf8.size() + 2 + (LongestEscape - 1) * std::count_if(utf8.begin(), utf8.end(), needsEscape));
    char* next = out.data() + start;
    *next++ = '"';
    for (const unsigned char byte : utf8) {
        if (!needsEscape(byte)) {
            *next++ = char(byte);
        } else if (byte >= 0x20 || byte == '\n') {
            *next++ = '\\';
            *next++ = byte == '\n' ? 'n' : char(byte);
        } else {
            next = std::copy_n("\\u00", 4, next);
            *next++ = char('0' + byte / 16);
            *next++ = "0123456789abcdef"[byte % 16];
        }
    }
    *next++ = '"';
    out.resize(next - out.constData());
}

void appendJson(QByteArray& out, const JsonObject& object) {
    out.append('{').append(object.m_members).append('}');
}

void appendJson(QByteArray& out, const JsonArray& array) {
    out.append('[').append(array.m_items).append(']');
}

} // namespace redrive
