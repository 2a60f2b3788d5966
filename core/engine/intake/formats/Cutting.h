#pragma once

#include "core/engine/intake/formats/Format.h"

#include <span>

namespace redrive::engine::intake {

// How each format's record becomes cells. `cells` comes with a place for each column and for the surplus.

/// A name without its case, spaces and punctuation, by which a header is matched to a column.
[[nodiscard]] QString looseName(QByteArrayView name);

/// Which field of a CSV record holds each column.
struct CsvLayout {
    /// -1 for an optional column that the file lacks.
    std::vector<int> places;
    size_t fields = 0;
    /// Of a header: the columns that it lacks, and those that it has twice.
    QStringList missing;
    QStringList repeated;

    [[nodiscard]] static CsvLayout inOrder(const records::Form& form);
    [[nodiscard]] static CsvLayout byHeader(const records::Form& form, std::span<const std::string> header);
};

void cutCsv(std::span<const std::string> fields, const CsvLayout& layout, char delimiter, records::Cells& cells);
void cutFields(std::string_view line, const Format& format, records::Cells& cells);
/// Fails with the reason unless the line is one JSON object that names no column twice.
[[nodiscard]] Result<> cutJson(std::string_view line, const records::Form& form, records::Cells& cells);

} // namespace redrive::engine::intake
