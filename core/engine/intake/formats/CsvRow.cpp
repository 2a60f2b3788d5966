#include "core/engine/intake/formats/CsvRow.h"

#include <csv.h>

namespace redrive::engine::intake {
namespace {

/// Past this, fields are joined to the last, so that a line of commas takes no more memory than its length.
constexpr size_t MostCsvFields = 10'000;

} // namespace

CsvRow::CsvRow(char delimiter, char quote) : m_parser(std::make_unique<csv_parser>()), m_delimiter(delimiter) {
    csv_init(m_parser.get(), 0);
    csv_set_delim(m_parser.get(), quint8(delimiter));
    csv_set_quote(m_parser.get(), quint8(quote));
    csv_set_space_func(m_parser.get(), [](unsigned char each) { return int(each == ' '); });
    csv_set_term_func(m_parser.get(), [](unsigned char each) { return int(each == '\n'); });
    csv_set_blk_size(m_parser.get(), 1 << 20);
}

CsvRow::~CsvRow() {
    csv_free(m_parser.get());
}

CsvRow::State CsvRow::start(std::string_view line) {
    if (restart(line, true) == State::Malformed && restart(line, false) != State::Whole)
        m_state = State::Malformed;
    return m_state;
}

CsvRow::State CsvRow::restart(std::string_view line, bool strict) {
    if (m_state != State::Whole)
        csv_fini(m_parser.get(), nullptr, nullptr, nullptr);
    csv_set_opts(m_parser.get(), CSV_REPALL_NL | (strict ? CSV_STRICT : 0));
    m_count = 0;
    return extend(line);
}

CsvRow::State CsvRow::extend(std::string_view line) {
    const auto endField = [](void* bytes, size_t size, void* self) {
        CsvRow& row = *static_cast<CsvRow*>(self);
        const std::string_view text = size == 0 ? "" : std::string_view(static_cast<const char*>(bytes), size);
        if (row.m_count == MostCsvFields)
            row.m_fields.back() += text;
        else if (row.m_count++ == row.m_fields.size())
            row.m_fields.emplace_back(text);
        else
            row.m_fields[row.m_count - 1] = text;
    };
    const auto endRow = [](int, void* self) { static_cast<CsvRow*>(self)->m_state = State::Whole; };
    for (const std::string_view part : {line, std::string_view("\n")}) {
        m_state = State::InQuotes;
        if (!part.empty() && csv_parse(m_parser.get(), part.data(), part.size(), endField, endRow, this) != part.size())
            return m_state = State::Malformed;
    }
    return m_state;
}

} // namespace redrive::engine::intake
