#pragma once

#include "core/engine/intake/formats/CsvRow.h"
#include "core/engine/intake/formats/Cutting.h"
#include "core/engine/intake/formats/Lines.h"

namespace redrive::engine::intake {

struct Record {
    Position position;
    /// As in the file, with its line break. Valid until the next record is read.
    QByteArrayView raw;
    /// More than that of `raw` past LargestMessage.
    qint64 size = 0;
    records::Cells cells;
    records::Translation translation;
};

/// Reads a file's records one at a time, and translates them. A bad record never affects the next.
class RecordReader {
public:
    /// Reads up to the first record. `pointInDoubt` is what an earlier reading of this file found.
    RecordReader(QIODevice& device, const Format& format, bool pointInDoubt = false);

    /// Why no record of the file can be read.
    [[nodiscard]] const std::optional<records::Problem>& problem() const { return m_problem; }
    /// The format's, and what the file has shown of its spelling.
    [[nodiscard]] const records::Form& form() const { return m_form; }

    /// Null at the end. Empty rows are passed over.
    [[nodiscard]] const Record* next();

    [[nodiscard]] Position position() const { return m_lines.position(); }
    void seek(Position position) { m_lines.seek(position); }
    /// Whether the records ended because the file could not be read.
    [[nodiscard]] bool failed() const { return m_lines.failed(); }

private:
    [[nodiscard]] bool findHeader();
    void skipHeaderLines();
    void chooseDelimiter();
    void surveyNumbers();
    /// False for a row that is no record.
    [[nodiscard]] bool cut(std::string_view text);
    [[nodiscard]] bool cutCsvRecord(std::string_view text);
    [[nodiscard]] bool closeQuotes();
    void spoil(const char* code, const QString& message, std::string_view text);

    const Format& m_format;
    records::Form m_form;
    Lines m_lines;
    std::optional<CsvRow> m_row;
    CsvLayout m_layout;
    std::vector<std::string> m_header;
    std::optional<records::Problem> m_problem;
    Record m_record;
    /// Why the record could not be cut into cells.
    std::optional<records::Problem> m_spoiled;
    /// The bytes of a record of several lines.
    QByteArray m_joined;
};

} // namespace redrive::engine::intake
