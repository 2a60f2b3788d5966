#include "core/desk/export/TableWriter.h"
#include "core/domain/Text.h"

#include <QTemporaryFile>
#include <xlsxwriter.h>

namespace redrive::desk {

namespace {

/// Whether a character must be spelled _xHHHH_ to come back as it is.
bool needsSpelling(QStringView text, qsizetype position, bool startsCell) {
    const char16_t unit = text[position].unicode();
    if (unit == '_')
        return text.sliced(position + 1).startsWith('x') && position + 6 < text.size() && text[position + 6] == '_';
    // The library takes a string that starts with <r> for ready-made markup.
    if (unit == '<')
        return startsCell && text.sliced(position).startsWith(u"<r>");
    return (unit < ' ' && unit != '\n' && unit != '\t') || unit >= 0xFFFE;
}

/// A text in pieces that each fit a cell, with room for a remark.
QStringList cellPieces(const QString& text) {
    constexpr qsizetype LongestPiece = 32'000;
    QStringList pieces{QString()};
    for (qsizetype position = 0; position < text.size(); ++position) {
        if (pieces.last().size() >= LongestPiece && !text[position].isLowSurrogate())
            pieces << QString();
        if (needsSpelling(text, position, pieces.last().isEmpty()))
            pieces.last() += QString::asprintf("_x%04X_", text[position].unicode());
        else
            pieces.last() += text[position];
    }
    return pieces;
}

class XlsxWriter final : public TableWriter {
public:
    XlsxWriter(QIODevice& out, const QStringList& columns, int rowsInASheet)
        : m_out(out), m_rowsInASheet(rowsInASheet), m_data{"Data", columns},
          m_longTexts{"Long text", {"sheet", "row", "column", "part", "text"}} {
        check(m_scratch.open() ? LXW_NO_ERROR : LXW_ERROR_CREATING_TMPFILE);
        lxw_workbook_options options{.constant_memory = LXW_TRUE};
        m_book = workbook_new_opt(QFile::encodeName(m_scratch.fileName()), &options);
        m_heading = workbook_add_format(m_book);
        format_set_bold(m_heading);
        // In the format "Text", a cell stays text even when somebody edits it.
        m_text = workbook_add_format(m_book);
        format_set_num_format(m_text, "@");
        m_amount = workbook_add_format(m_book);
        format_set_align(m_amount, LXW_ALIGN_RIGHT);
        startSheet(m_data);
    }
    ~XlsxWriter() override {
        // Only closing frees the library's scratch files.
        if (m_book)
            workbook_close(m_book);
    }

    void add(const Cells& row) override { write(m_data, row); }

    Result<> finish() override {
        check(workbook_close(std::exchange(m_book, nullptr)));
        if (m_error != LXW_NO_ERROR)
            return fail(ErrorCode::Storage, Text::tr("Cannot make the workbook: %1").arg(lxw_strerror(m_error)));
        constexpr qint64 Chunk = 1 << 20;
        for (QByteArray bytes; !(bytes = m_scratch.read(Chunk)).isEmpty();)
            m_out.write(bytes);
        return {};
    }

private:
    /// A table that goes on over as many sheets as it needs.
    struct Sheets {
        QString name;
        QStringList columns;
        lxw_worksheet* sheet = nullptr;
        int count = 0;
        int row = 0;
    };

    void check(lxw_error error) { m_error = m_error == LXW_NO_ERROR ? error : m_error; }

    void startSheet(Sheets& table) {
        constexpr double ColumnWidth = 20;
        const QString name = ++table.count == 1 ? table.name : table.name + ' ' + QString::number(table.count);
        table.sheet = workbook_add_worksheet(m_book, name.toUtf8());
        table.row = 0;
        if (!table.sheet)
            return check(LXW_ERROR_CREATING_TMPFILE);
        worksheet_freeze_panes(table.sheet, 1, 0);
        check(worksheet_set_column(table.sheet, 0, table.columns.size() - 1, ColumnWidth, nullptr));
        for (int column = 0; column < table.columns.size(); ++column)
            check(worksheet_write_string(table.sheet, 0, column, table.columns[column].toUtf8(), m_heading));
    }

    /// `spelled` rows hold pieces that are ready for a cell.
    void write(Sheets& table, const Cells& row, bool spelled = false) {
        if (table.count == 0 || table.row + 1 == m_rowsInASheet)
            startSheet(table);
        if (m_error != LXW_NO_ERROR)
            return;
        ++table.row;
        for (int column = 0; column < std::ssize(row); ++column) {
            if (const auto* text = std::get_if<QString>(&row[column]); text && !text->isEmpty())
                check(worksheet_write_string(table.sheet, table.row, column,
                                             (spelled ? *text : fitted(*text, column)).toUtf8(), m_text));
            else if (const auto* number = std::get_if<qint64>(&row[column]))
                check(worksheet_write_number(table.sheet, table.row, column, double(*number), nullptr));
            else if (const auto* amount = std::get_if<Amount>(&row[column]))
                check(worksheet_write_string(table.sheet, table.row, column, amount->text().toUtf8(), m_amount));
        }
    }

    /// What stands in a cell of the current row. A longer text is written whole to its own sheet.
    QString fitted(const QString& text, int column) {
        const QStringList pieces = cellPieces(text);
        if (pieces.size() == 1)
            return pieces.first();
        for (qint64 part = 0; const QString& piece : pieces)
            write(
                m_longTexts,
                {QString::fromUtf8(m_data.sheet->name), qint64(m_data.row + 1), m_data.columns[column], ++part, piece},
                true);
        return pieces.first() + Text::tr("… [the whole text is in the sheet \"%1\"]").arg(m_longTexts.name);
    }

    QIODevice& m_out;
    int m_rowsInASheet;
    /// The library writes only to a named file.
    QTemporaryFile m_scratch;
    lxw_workbook* m_book = nullptr;
    lxw_format* m_heading = nullptr;
    lxw_format* m_text = nullptr;
    lxw_format* m_amount = nullptr;
    lxw_error m_error = LXW_NO_ERROR;
    Sheets m_data;
    Sheets m_longTexts;
};

} // namespace

std::unique_ptr<TableWriter> xlsxWriter(QIODevice& out, const QStringList& columns, int rowsInASheet) {
    return std::make_unique<XlsxWriter>(out, columns, rowsInASheet);
}

} // namespace redrive::desk
