#include "core/engine/intake/formats/Lines.h"

#include "core/engine/intake/formats/Format.h"

#include <QIODevice>
#include <QStringEncoder>

namespace redrive::engine::intake {
namespace {

constexpr qsizetype BytesARead = 256 << 10;

} // namespace

Lines::Lines(QIODevice& device, const QByteArray& encoding) : m_device(device) {
    readMore();
    const auto marked = QStringConverter::encodingForData(m_buffer);
    QByteArray name = marked ? QByteArray(QStringConverter::nameForEncoding(*marked)) : encoding;
    if (QStringConverter::encodingForName(name.constData()) == QStringConverter::Utf16)
        name = "UTF-16LE";
    m_isUtf8 = QStringConverter::encodingForName(name.constData()) == QStringConverter::Utf8;
    m_decoder = QStringDecoder(name.constData(), QStringConverter::Flag::Stateless);

    QStringEncoder encoder(name.constData());
    if (marked)
        m_start = m_isUtf8 ? 3 : QByteArray(encoder(u"a")).size();
    m_break = encoder(u"\n");
    // Old Macs end lines with a carriage return alone.
    const QByteArray carriageReturn = encoder(u"\r");
    if (const qsizetype first = m_buffer.indexOf(carriageReturn); first >= 0) {
        const qsizetype feed = m_buffer.indexOf(m_break);
        const bool alone = feed < 0 ? first + 2 * m_break.size() <= m_buffer.size() || m_device.atEnd()
                                    : feed > first + m_break.size() && !m_buffer.contains(carriageReturn + m_break) &&
                                          m_buffer.count(carriageReturn) > m_buffer.count(m_break);
        if (alone)
            m_break = carriageReturn;
    }
}

bool Lines::readMore() {
    m_bufferOffset += m_start;
    const qsizetype kept = m_buffer.size() - m_start;
    std::memmove(m_buffer.data(), m_buffer.data() + std::exchange(m_start, 0), size_t(kept));
    m_buffer.resize(kept + BytesARead);
    const qint64 read = m_device.read(m_buffer.data() + kept, BytesARead);
    m_buffer.resize(kept + std::max<qint64>(read, 0));
    m_failed = m_failed || read < 0;
    return read > 0;
}

qsizetype Lines::endOfLine(QByteArrayView bytes, qsizetype from) const {
    const qsizetype unit = m_break.size();
    qsizetype found = unit == 1 ? bytes.indexOf(m_break.front(), from) : bytes.indexOf(m_break, from);
    while (found > 0 && found % unit != 0)
        found = bytes.indexOf(m_break, found + 1);
    return found < 0 ? -1 : found + unit;
}

Lines::Line Lines::take(qsizetype size) {
    const Line line{unread().first(size), size};
    m_start += size;
    ++m_line;
    return line;
}

std::optional<Lines::Line> Lines::next() {
    for (qsizetype searched = 0;;) {
        if (const qsizetype end = endOfLine(unread(), searched); end >= 0)
            return take(end);
        if (unread().size() > LargestMessage)
            return takeOverlong();
        searched = unread().size() - unread().size() % m_break.size();
        if (!readMore())
            return unread().isEmpty() || m_failed ? std::nullopt : std::optional(take(unread().size()));
    }
}

std::optional<Lines::Line> Lines::takeOverlong() {
    const qint64 from = position().offset;
    m_overlong = std::exchange(m_buffer, unread().sliced(LargestMessage).toByteArray());
    const QByteArrayView kept = QByteArrayView(m_overlong).sliced(std::exchange(m_start, 0), LargestMessage);
    m_bufferOffset = from + LargestMessage;
    qsizetype end = -1;
    do {
        end = endOfLine(unread(), 0);
        m_start = end < 0 ? m_buffer.size() : end;
    } while (end < 0 && readMore());
    ++m_line;
    return m_failed ? std::nullopt : std::optional(Line{kept, position().offset - from});
}

std::optional<Lines::Line> Lines::nextCharacters(int count) {
    const qsizetype unit = m_break.size();
    const auto has = [&](qsizetype bytes) {
        while (unread().size() < bytes && readMore()) {
        }
        return unread().size() >= bytes;
    };
    const auto isBreak = [&](qsizetype at) { return text(unread().sliced(at, unit)).empty(); };
    while (has(unit) && isBreak(0))
        m_start += unit;
    qsizetype size = 0;
    for (; count > 0 && has(size + unit) && !isBreak(size); --count) {
        size += unit;
        for (int more = 0; m_isUtf8 && more < 3 && has(size + 1) && (quint8(unread()[size]) & 0xC0U) == 0x80; ++more)
            ++size;
    }
    return size == 0 || m_failed ? std::nullopt : std::optional(take(size));
}

std::string_view Lines::text(QByteArrayView raw) {
    if (!m_isUtf8 || !raw.isValidUtf8()) {
        m_decoder.resetState();
        m_text = QString(m_decoder(raw)).toUtf8();
        raw = m_text;
    }
    // SUB is the end-of-file mark of DOS.
    while (raw.endsWith('\n') || raw.endsWith('\r') || raw == "\x1A")
        raw.chop(1);
    return {raw.data(), size_t(raw.size())};
}

void Lines::seek(Position position) {
    m_line = position.line;
    m_start = position.offset - m_bufferOffset;
    if (m_start >= 0 && m_start <= m_buffer.size())
        return;
    m_buffer.clear();
    m_start = 0;
    m_bufferOffset = position.offset;
    m_failed = m_failed || !m_device.seek(position.offset);
}

} // namespace redrive::engine::intake
