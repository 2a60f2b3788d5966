#pragma once

#include <QtGlobal>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <vector>

struct csv_parser; // NOLINT(readability-identifier-naming): libcsv's name

namespace redrive::engine::intake {

/// Splits one CSV record into its fields, with libcsv.
class CsvRow {
public:
    enum class State { Whole, InQuotes, Malformed };

    CsvRow(char delimiter, char quote);
    ~CsvRow();
    Q_DISABLE_COPY_MOVE(CsvRow)

    /// A quote inside a field that does not start with one is text.
    [[nodiscard]] State start(std::string_view line);
    /// The next line of a record that is InQuotes.
    [[nodiscard]] State extend(std::string_view line);

    [[nodiscard]] std::span<const std::string> fields() const { return {m_fields.data(), m_count}; }
    [[nodiscard]] char delimiter() const { return m_delimiter; }

private:
    [[nodiscard]] State restart(std::string_view line, bool strict);

    std::unique_ptr<csv_parser> m_parser;
    char m_delimiter;
    /// Only the first `m_count` are this record's; the others keep their memory.
    std::vector<std::string> m_fields;
    size_t m_count = 0;
    State m_state = State::Whole;
};

} // namespace redrive::engine::intake
