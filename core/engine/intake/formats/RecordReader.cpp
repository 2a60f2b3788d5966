#include "core/engine/intake/formats/RecordReader.h"

#include "core/domain/Text.h"

namespace redrive::engine::intake {
namespace {

namespace cause = records::cause;

constexpr int MostTitleLines = 100;
constexpr qint64 MostTitleBytes = 256 << 10;
constexpr int MostLinesARecord = 1000;
constexpr int RecordsSurveyed = 1000;
constexpr qint64 BytesSurveyed = 256 << 10;

std::string delimitersOf(const Format& format) {
    // A schema's delimiter is only the likeliest: a header that names its columns may show another.
    if (format.delimiter != 0 && format.needsHeader)
        return {format.delimiter};
    return std::string(format.delimiter == 0 ? 0 : 1, format.delimiter) + ",;\t|";
}

} // namespace

RecordReader::RecordReader(QIODevice& device, const Format& format, bool pointInDoubt)
    : m_format(format), m_form(format.form), m_lines(device, format.encoding) {
    m_record.cells.resize(m_form.columns.size() + 1);
    const bool isCsv = format.kind == Format::Kind::Csv;
    const Position start = position();
    if (!(isCsv && (format.needsHeader || format.headerLines > 0) && findHeader())) {
        if (isCsv && format.needsHeader)
            return;
        m_problem.reset();
        seek(start);
        skipHeaderLines();
        if (isCsv)
            chooseDelimiter();
    }
    m_form.spelling.pointInDoubt = pointInDoubt || (isCsv && m_row->delimiter() == ';');
    surveyNumbers();
}

bool RecordReader::findHeader() {
    std::optional<CsvLayout> closest;
    for (std::optional<Lines::Line> line; position().line <= MostTitleLines && (line = m_lines.next());) {
        const bool tooFar = position().offset > MostTitleBytes;
        const std::string_view text = tooFar ? "?" : m_lines.text(line->raw);
        if (records::trimmed(text).empty())
            continue;
        for (const char delimiter : delimitersOf(m_format)) {
            const bool whole = m_row.emplace(delimiter, m_format.quote).start(text) == CsvRow::State::Whole;
            m_layout = CsvLayout::byHeader(m_form, whole ? m_row->fields() : std::span<const std::string>());
            const bool namesAny = std::ranges::max(m_layout.places) >= 0;
            if (namesAny && m_layout.missing.isEmpty() && m_layout.repeated.isEmpty()) {
                m_header.assign(m_row->fields().begin(), m_row->fields().end());
                return true;
            }
            if (!closest || m_layout.missing.size() < closest->missing.size())
                closest = m_layout;
        }
        if (tooFar)
            break;
    }
    m_row.reset();
    if (!closest && !m_lines.next())
        return false;
    if (closest && !closest->repeated.isEmpty())
        m_problem = {cause::NoHeader, closest->repeated.first(),
                     Text::tr("The header names %1 twice.").arg(closest->repeated.join(", "))};
    else
        m_problem = {cause::NoHeader, closest ? closest->missing.value(0) : QString(),
                     Text::tr("No header in the first %1 lines names every column. Missing: %2. For a file with no "
                              "header, set header = false; for one that is not %3, set encoding.")
                         .arg(countText(MostTitleLines), closest ? closest->missing.join(", ") : Text::tr("all"),
                              QString::fromLatin1(m_format.encoding))};
    return false;
}

void RecordReader::skipHeaderLines() {
    for (int left = m_format.headerLines; left > 0;) {
        const std::optional<Lines::Line> line = m_lines.next();
        if (!line)
            return;
        left -= records::trimmed(m_lines.text(line->raw)).empty() ? 0 : 1;
    }
}

void RecordReader::chooseDelimiter() {
    m_layout = CsvLayout::inOrder(m_form);
    const std::string delimiters = delimitersOf(m_format);
    const Position start = position();
    for (std::optional<Lines::Line> line; position().offset < MostTitleBytes && (line = m_lines.next());) {
        const std::string_view text = m_lines.text(line->raw);
        const auto fits = [&](char delimiter) {
            return m_row.emplace(delimiter, m_format.quote).start(text) == CsvRow::State::Whole &&
                   m_row->fields().size() == m_layout.fields;
        };
        if (m_format.delimiter != 0 || std::ranges::any_of(delimiters, fits))
            break;
        m_row.reset();
    }
    if (!m_row || m_format.delimiter != 0)
        m_row.emplace(delimiters.front(), m_format.quote);
    seek(start);
}

/// One decimal comma near the start shows that a point may stand for thousands.
void RecordReader::surveyNumbers() {
    records::Spelling& spelling = m_form.spelling;
    const Position start = position();
    for (int count = 0; spelling.decimalMark == 0 && !spelling.pointInDoubt && count < RecordsSurveyed &&
                        position().offset - start.offset < BytesSurveyed && next();
         ++count) {
        for (size_t index = 0; index < m_form.columns.size(); ++index) {
            const std::string cell = m_record.cells[index].value_or("");
            if (m_form.columns[index].type == records::Column::Type::Decimal && cell.find(',') != std::string::npos &&
                records::readNumber(cell, {.decimalMark = ','}) && !records::readNumber(cell, {.decimalMark = '.'}))
                spelling.pointInDoubt = true;
        }
    }
    seek(start);
}

const Record* RecordReader::next() {
    while (m_row || m_format.kind != Format::Kind::Csv) {
        m_record.position = position();
        const std::optional<Lines::Line> line =
            m_format.unbrokenLength > 0 ? m_lines.nextCharacters(m_format.unbrokenLength) : m_lines.next();
        if (!line)
            return nullptr;
        m_record.raw = line->raw;
        m_record.size = line->size;
        m_spoiled.reset();
        if (line->size > m_format.longestRecord)
            spoil(cause::TooLong,
                  Text::tr("The record has %1 bytes, and the setting max_record_bytes allows %2.")
                      .arg(countText(line->size), countText(m_format.longestRecord)),
                  std::string(m_lines.text(line->raw.first(std::min<qsizetype>(line->raw.size(), 200))))
                      .append(records::CutMark));
        else if (!cut(m_lines.text(line->raw)))
            continue;
        m_record.translation =
            m_spoiled ? records::Translation{.problems = {*m_spoiled}} : m_form.translate(m_record.cells);
        return &m_record;
    }
    return nullptr;
}

bool RecordReader::cut(std::string_view text) {
    if (records::trimmed(text).empty())
        return false;
    if (m_format.kind == Format::Kind::Csv)
        return cutCsvRecord(text);
    if (m_format.kind == Format::Kind::Fields)
        cutFields(text, m_format, m_record.cells);
    else if (const Result<> object = cutJson(text, m_form, m_record.cells); !object)
        spoil(cause::NotJson, object.error().message, text);
    return true;
}

bool RecordReader::cutCsvRecord(std::string_view text) {
    const CsvRow::State state = m_row->start(text);
    if (state == CsvRow::State::Malformed || (state == CsvRow::State::InQuotes && !closeQuotes())) {
        spoil(cause::Quoting, Text::tr("A quoted field is not closed, or has text after its closing quote."),
              m_lines.text(m_record.raw));
        return true;
    }
    const std::span<const std::string> fields = m_row->fields();
    // Files that were joined repeat their header.
    if (std::ranges::all_of(fields, &std::string::empty) || std::ranges::equal(fields, m_header))
        return false;
    cutCsv(fields, m_layout, m_row->delimiter(), m_record.cells);
    // Where only columns that we do not read are lacking, the others may still have moved.
    if (fields.size() < m_layout.fields && std::ranges::all_of(m_record.cells, &std::optional<std::string>::has_value))
        spoil(cause::TooFewFields,
              Text::tr("The record has %1 fields, and the header %2.")
                  .arg(countText(qint64(fields.size())), countText(qint64(m_layout.fields))),
              m_lines.text(m_record.raw));
    return true;
}

/// Reads on to the end of a quoted line break. If there is none, only the first line is bad.
bool RecordReader::closeQuotes() {
    m_joined = m_record.raw.toByteArray();
    const Position second = position();
    CsvRow::State state = CsvRow::State::InQuotes;
    while (state == CsvRow::State::InQuotes && position().line - second.line < MostLinesARecord) {
        const std::optional<Lines::Line> line = m_lines.next();
        if (!line || m_joined.size() + line->size > m_format.longestRecord)
            break;
        m_joined += line->raw;
        state = m_row->extend(m_lines.text(line->raw));
    }
    if (state != CsvRow::State::Whole) {
        m_joined.truncate(m_record.size);
        seek(second);
    }
    m_record.raw = m_joined;
    m_record.size = m_joined.size();
    return state == CsvRow::State::Whole;
}

void RecordReader::spoil(const char* code, const QString& message, std::string_view text) {
    m_record.cells.assign(m_record.cells.size(), std::nullopt);
    m_record.cells.back() = text;
    m_spoiled = {code, {}, message};
}

} // namespace redrive::engine::intake
