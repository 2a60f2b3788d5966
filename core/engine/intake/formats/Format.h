#pragma once

#include "core/domain/records/Form.h"

namespace redrive::engine::intake {

/// The most of one message that is ever held or stored. The rest of a longer one stays in its file.
inline constexpr qsizetype LargestMessage = 32 << 20;

/// Where a column lies in a record that has no names: so many characters, or up to a terminator.
struct Field {
    enum class Padding { Both, Head, Tail };

    int width = 0;
    /// With no width either, the field runs to the end of the line.
    QString terminator;
    QChar quote;
    Padding padding = Padding::Both;
    QChar paddedBy = u' ';
};

/// How an inbox's files are laid out.
struct Format {
    enum class Kind { Csv, Fields, JsonLines };

    Kind kind = Kind::Csv;
    records::Form form;
    QByteArray encoding = "UTF-8";
    qsizetype longestRecord = 1 << 20;
    /// Passed over, unless a CSV header with the columns' names is found.
    int headerLines = 0;

    // Of CSV:
    bool needsHeader = true;
    /// 0 to take it from the file.
    char delimiter = 0;
    char quote = '"';

    // Of Fields:
    std::vector<Field> fields;
    /// Where no line breaks part the records: how many characters each has.
    int unbrokenLength = 0;

    /// Changes with anything that may change how a file is read.
    [[nodiscard]] QByteArray summary() const;
};

/// Reads a flat NXSD schema. Anything else in it is refused, by name and line.
[[nodiscard]] Result<Format> readNxsd(const QString& path);

/// Whether a file in this encoding can be cut into lines.
[[nodiscard]] bool isSupportedEncoding(const QByteArray& name);

} // namespace redrive::engine::intake
