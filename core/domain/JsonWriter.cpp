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

} // namespace

void appendJson(std::string& out, QByteArrayView utf8) {
    makeRoom(out, utf8.size() + 2);
    out += '"';
    const char* plain = utf8.begin();
    for (const char* next = plain; next != utf8.end(); ++next) {
        const auto byte = static_cast<unsigned char>(*next);
        if (byte >= 0x20 && byte != '"' && byte != '\\')
            continue;
        out.append(plain, next - plain) += '\\';
        plain = next + 1;
        if (byte >= 0x20 || byte == '\n')
            out += byte == '\n' ? 'n' : *next;
        else
            out += {'u', '0', '0', char('0' + byte / 16), "0123456789abcdef"[byte % 16]};
    }
    out.append(plain, utf8.end() - plain) += '"';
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
