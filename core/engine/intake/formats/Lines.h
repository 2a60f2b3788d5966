#pragma once

#include <QByteArray>
#include <QStringDecoder>
#include <optional>
#include <string_view>

class QIODevice;

namespace redrive::engine::intake {

struct Position {
    qint64 offset = 0;
    /// From 1. In a file with no line breaks, the record's number.
    qint64 line = 1;
};

/// A file's lines, as bytes and as text. It holds one line at a time, and no more than LargestMessage of that.
class Lines {
public:
    /// Valid until the next call.
    struct Line {
        /// With its line break.
        QByteArrayView raw;
        /// More than that of `raw`, where the line was cut.
        qint64 size = 0;
    };

    /// A byte-order mark overrules `encoding`.
    Lines(QIODevice& device, const QByteArray& encoding);

    [[nodiscard]] std::optional<Line> next();
    /// The next so many characters, after any line breaks.
    [[nodiscard]] std::optional<Line> nextCharacters(int count);
    /// In UTF-8 and without the line break, with U+FFFD for bytes that do not fit. Valid until the next call.
    [[nodiscard]] std::string_view text(QByteArrayView raw);

    [[nodiscard]] Position position() const { return {m_bufferOffset + m_start, m_line}; }
    void seek(Position position);
    /// Whether the lines ended because the file could not be read.
    [[nodiscard]] bool failed() const { return m_failed; }

private:
    /// False at the end of the file.
    bool readMore();
    [[nodiscard]] QByteArrayView unread() const { return QByteArrayView(m_buffer).sliced(m_start); }
    /// Where the first line break at or after `from` ends, or -1.
    [[nodiscard]] qsizetype endOfLine(QByteArrayView bytes, qsizetype from) const;
    [[nodiscard]] Line take(qsizetype size);
    [[nodiscard]] std::optional<Line> takeOverlong();

    QIODevice& m_device;
    QStringDecoder m_decoder;
    bool m_isUtf8 = true;
    /// A line break, as this file encodes it.
    QByteArray m_break;
    QByteArray m_buffer;
    qint64 m_bufferOffset = 0;
    qsizetype m_start = 0;
    qint64 m_line = 1;
    QByteArray m_overlong;
    QByteArray m_text;
    bool m_failed = false;
};

} // namespace redrive::engine::intake
