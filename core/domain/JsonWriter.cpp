#include "core/domain/JsonWriter.h"

#include <QStringEncoder>
#include <QVarLengthArray>

#include <charconv>

namespace redrive {

namespace {

/// Most objects then fit, in place of growing byte by byte.
void makeRoom(std::string& out, size_t more) {
    constexpr size_t UsualObject = 200;
    if (out.size() + more > out.capacity())
        out.reserve(std::max(out.size() + more, UsualObject));
}

/// `before` and `after` are punctuation, or 0 for none. They cost less here than appended by themselves.
void appendQuoted(std::string& out, char before, QByteArrayView utf8, char after) {
    constexpr qsizetype LongestEscape = 6;
    constexpr qsizetype Stretch = 256;
    makeRoom(out, utf8.size() + 4);
    std::array<char, Stretch * LongestEscape + 4> escaped; // Left unfilled: only what is written is read.
    char* next = escaped.data();
    if (before)
        *next++ = before;
    *next++ = '"';
    for (; !utf8.empty(); utf8 = utf8.sliced(std::min(Stretch, utf8.size()))) {
        for (const unsigned char byte : utf8.first(std::min(Stretch, utf8.size()))) {
            if (byte >= 0x20 && byte != '"' && byte != '\\') {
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
        if (utf8.size() > Stretch)
            out.append(escaped.data(), std::exchange(next, escaped.data()) - escaped.data());
    }
    *next++ = '"';
    if (after)
        *next++ = after;
    out.append(escaped.data(), next - escaped.data());
}

} // namespace

void appendJson(std::string& out, QByteArrayView utf8) {
    appendQuoted(out, 0, utf8, 0);
}

void JsonObject::addName(QByteArrayView name) {
    appendQuoted(m_members, m_members.empty() ? '\0' : ',', name, ':');
}

void appendJson(std::string& out, const QString& text) {
    QStringEncoder encoder(QStringEncoder::Utf8, QStringEncoder::Flag::Stateless);
    QVarLengthArray<char, 512> utf8(encoder.requiredSpace(text.size()));
    appendJson(out, QByteArrayView(utf8.data(), encoder.appendToBuffer(utf8.data(), text)));
}

void appendNumber(std::string& out, qint64 number) {
    std::array<char, 24> digits{};
    out.append(digits.data(), std::to_chars(digits.begin(), digits.end(), number).ptr - digits.data());
}

void appendJson(std::string& out, const JsonObject& object) {
    makeRoom(out, object.m_members.size() + 2);
    (out += '{').append(object.m_members) += '}';
}

void appendJson(std::string& out, const JsonArray& array) {
    makeRoom(out, array.m_items.size() + 2);
    (out += '[').append(array.m_items) += ']';
}

} // namespace redrive
