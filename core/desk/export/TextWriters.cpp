#include "core/desk/export/TableWriter.h"
#include "core/domain/JsonWriter.h"

#include <QIODevice>

namespace redrive::desk {

namespace {

QByteArray csvText(const QString& text) {
    const QStringView start = QStringView(text).trimmed().left(1);
    // Some spreadsheets take the full-width signs too.
    const bool couldRun = text.startsWith('\t') || text.startsWith('\r') ||
                          (!start.isEmpty() && QStringView(u"=+-@＝＋－＠").contains(start));
    // Always quoted, so that no other separator, such as a semicolon, can start a cell.
    return (couldRun ? "\"'" : "\"") + text.toUtf8().replace('"', "\"\"") + '"';
}

class CsvWriter final : public TableWriter {
public:
    CsvWriter(QIODevice& out, const QStringList& columns) : m_out(out) {
        m_out.write("\xEF\xBB\xBF" + columns.join(',').toUtf8() + "\r\n");
    }

    void add(const Cells& row) override {
        QByteArrayList fields;
        for (const Cell& cell : row) {
            if (const auto* text = std::get_if<QString>(&cell); text && !text->isEmpty())
                fields << csvText(*text);
            else if (const auto* number = std::get_if<qint64>(&cell))
                fields << QByteArray::number(*number);
            else if (const auto* amount = std::get_if<Amount>(&cell))
                fields << amount->text().toLatin1();
            else
                fields << QByteArray();
        }
        m_out.write(fields.join(',') + "\r\n");
    }

    Result<> finish() override { return {}; }

private:
    QIODevice& m_out;
};

class JsonTableWriter final : public TableWriter {
public:
    JsonTableWriter(QIODevice& out, const QStringList& columns) : m_out(out) {
        for (const QString& column : columns)
            m_names << column.toUtf8();
        m_out.write("[");
    }

    void add(const Cells& row) override {
        JsonObject object;
        for (int column = 0; const Cell& cell : row) {
            const QByteArray& name = m_names[column++];
            if (const auto* text = std::get_if<QString>(&cell))
                object.add(name, *text);
            else if (const auto* number = std::get_if<qint64>(&cell))
                object.add(name, *number);
            else if (const auto* amount = std::get_if<Amount>(&cell))
                object.add(name, amount->text());
            else
                object.add(name, RawJson{"null"});
        }
        m_out.write(std::exchange(m_separator, ",\n") + object.text());
    }

    Result<> finish() override {
        m_out.write("\n]\n");
        return {};
    }

private:
    QIODevice& m_out;
    QByteArrayList m_names;
    const char* m_separator = "\n";
};

} // namespace

std::unique_ptr<TableWriter> csvWriter(QIODevice& out, const QStringList& columns) {
    return std::make_unique<CsvWriter>(out, columns);
}

std::unique_ptr<TableWriter> jsonWriter(QIODevice& out, const QStringList& columns) {
    return std::make_unique<JsonTableWriter>(out, columns);
}

} // namespace redrive::desk
