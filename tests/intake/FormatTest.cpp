#include "core/domain/PrivateFiles.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/intake/formats/RecordReader.h"
#include "tests/support/core/Mutations.h"
#include "tests/support/core/Suite.h"

#include <QBuffer>
#include <QDirIterator>
#include <QTemporaryDir>
#include <random>

namespace redrive::test {

using namespace engine::intake;

namespace {

const QByteArray FourColumns = "columns = { account = 'integer', amount = 'decimal', date = 'date', memo = 'text' }\n";
const QByteArray FixedColumns = FourColumns + "format = 'fixed'\nwidths = [4, 10, 10, 8]\n";
const QByteArray JsonColumns = FourColumns + "format = 'jsonl'\n";
const QByteArray Header = "account,amount,date,memo\n";

Result<Format> formatOf(const QByteArray& settings, const QByteArray& schema = {}) {
    const QTemporaryDir folder;
    must(writePrivateFile(folder.filePath("s.xsd"), schema));
    must(writePrivateFile(folder.filePath("r.toml"),
                          "[[flow]]\nname = 'f'\n[[flow.step]]\nname = 's'\nurl = 'http://127.0.0.1:1/'\n"
                          "[flow.inbox]\nfolder = 'in'\n" +
                              settings));
    return engine::readConfiguration(folder.filePath("r.toml")).transform([](const engine::Configuration& read) {
        return read.inboxes.at(0).format;
    });
}

/// A line for each record: its payload's values, or "LINE COLUMN CAUSE".
QStringList readAll(QByteArray content, const Format& format) {
    QBuffer buffer(&content);
    buffer.open(QIODevice::ReadOnly);
    RecordReader reader(buffer, format);
    QStringList lines = reader.problem() ? QStringList{reader.problem()->code} : QStringList();
    while (const Record* record = reader.next()) {
        QStringList parts;
        if (const auto& problems = record->translation.problems; !problems.empty())
            parts << QString::number(record->position.line) << problems[0].column << problems[0].code;
        else
            std::ranges::transform(must(Json::parse(record->translation.payload)).children(), std::back_inserter(parts),
                                   &Json::text);
        lines << parts.join(' ');
    }
    return lines;
}

QByteArray schemaOf(const QByteArray& top, const QByteArray& record, const QByteArray& fields) {
    return "<x:schema xmlns:x='http://www.w3.org/2001/XMLSchema' xmlns:n='http://xmlns.oracle.com/pcbpel/nxsd' " + top +
           "><x:element name='All'><x:complexType><x:sequence><x:element name='One' maxOccurs='unbounded' " + record +
           "><x:complexType><x:sequence>" + fields +
           "</x:sequence></x:complexType></x:element></x:sequence></x:complexType></x:element></x:schema>";
}

QByteArray fieldOf(const QByteArray& name, const QByteArray& type, const QByteArray& how) {
    return "<x:element name='" + name + "' type='x:" + type + "' " + how + "/>";
}

QByteArray endedBy(const QByteArray& terminator) {
    return "n:style='terminated' n:quotedBy='&quot;' n:terminatedBy='" + terminator + "'";
}

} // namespace

class FormatTest : public QObject {
    Q_OBJECT

private slots:
    void readsFilesAsPeopleSaveThem_data() {
        QTest::addColumn<QByteArray>("settings");
        QTest::addColumn<QByteArray>("content");
        const auto add = [](const char* name, const QByteArray& content, const QByteArray& settings = FourColumns) {
            QTest::newRow(name) << settings << content;
        };
        const QByteArray rows = "7,1234.50,2027-01-20,Zoë\n8,-5.25,2027-02-02,\n";
        const QByteArray clean = Header + rows;
        add("clean", clean);
        add("no last line break", clean.chopped(1));
        add("byte-order mark and CRLF", "\xEF\xBB\xBF" + QByteArray(clean).replace("\n", "\r\n"));
        add("CR alone", QByteArray(clean).replace('\n', '\r'));
        add("tabs", QByteArray(clean).replace(',', '\t'));
        add("semicolons and decimal commas",
            "account;amount;date;memo\n7;1.234,50;20.01.2027;Zoë\n8;-5,25;2.2.2027;\n");
        add("another header",
            " Memo ,DATE,branch, Amount,AC_COUNT\nZoë,2027-01-20,x,1234.50,7\n,2027-02-02,y,-5.25,8\n");
        add("title and empty rows", "Deposits, January\n\nsep=,\n" + Header + ",,,\n\n" + rows + "\n,,,\n\x1A");
        add("joined files", Header + "7,1234.50,2027-01-20,Zoë\n" + Header + "8,-5.25,2027-02-02,\n");
        add("quotes and spaces",
            Header + "\"7\", \"1,234.50\" ,\"Jan 20, 2027\", Zoë\n008.0 ,(5.25),2nd February 2027,\"\",\n");
        add("a spreadsheet's times", Header + "7,1 234.50,1/20/2027 0:00,Zoë\n8,5.25-,2027-02-02T00:00:00Z,\n");
        add("its own currency's sign", Header + "7,\"$1,234.50\",20-Jan-2027,Zoë\n8,-$5.25,20270202,\n",
            FourColumns + "currency = 'USD'");
        add("exponents and full-width digits", Header + "７,1.23450E+03,2027-01-20,Zoë\n8,-5.25e0,2027-02-02,\n");
        add("UTF-16",
            QStringEncoder(QStringEncoder::Utf16BE, QStringEncoder::Flag::WriteBom)(QString::fromUtf8(clean)));
        add("windows-1252", QString::fromUtf8(clean).toLatin1(), FourColumns + "encoding = 'windows-1252'");
        add("no header", QByteArray(rows).replace(',', ';'), FourColumns + "header = false");
        add("stated forms", Header + "7,\"1.234,50\",20/01/27,Zoë\n8,\"-5,25\",020227,\n",
            FourColumns + "decimal_mark = ','\ndate_format = 'dd/MM/yy'");
        add("fixed", "TITLE\r\n0007   1234.502027-01-20Zoë     \r\n\r\n   8     -5.252027-02-02\r\n",
            FixedColumns + "header_lines = 1");
        add("JSON Lines",
            "\xEF\xBB\xBF{\"account\":7,\"amount\":1234.50,\"date\":\"2027-01-20\",\"memo\":\"Zo\\u00eb\"}\r\n\n"
            "{\"Date\":\"2 Feb 2027\",\"AMOUNT\":\"-5.25\",\"account\":\"8\",\"more\":[1]}",
            JsonColumns);
    }

    void readsFilesAsPeopleSaveThem() {
        QFETCH(QByteArray, settings);
        QFETCH(QByteArray, content);
        QCOMPARE(readAll(content, must(formatOf(settings))),
                 QStringList({"7 1234.50 2027-01-20 Zoë", "8 -5.25 2027-02-02 "}));
    }

    void rejectsOneRecordAndGoesOn_data() {
        QTest::addColumn<QByteArray>("row");
        QTest::addColumn<QString>("expected");
        const std::vector<std::pair<QByteArray, QString>> cases{
            {"7,5,03/04/2027,x", "2 date record.date.ambiguous"},
            {"7,5,03-Apr-27,x", "2 date record.date.ambiguous"},
            {"7,5,2027-02-30,x", "2 date record.date.invalid"},
            {"7,5,46000,x", "2 date record.date.invalid"},
            {"7,5,2027-01-02T23:30:00-05:00,x", "2 date record.date.invalid"},
            {"7,\"1,234\",2027-01-02,x", "2 amount record.number.ambiguous"},
            {"1.000,5,2027-01-02,x", "2 account record.number.ambiguous"},
            {"1.23E+11,5,2027-01-02,x", "2 account record.number.invalid"},
            {"7.5,5,2027-01-02,x", "2 account record.number.invalid"},
            {"7,€5,2027-01-02,x", "2 amount record.number.invalid"},
            {"7,12 34,2027-01-02,x", "2 amount record.number.invalid"},
            {"7,0.1234567,2027-01-02,x", "2 amount record.number.invalid"},
            {"7,,2027-01-02,x", "2 amount record.value.missing"},
            {"7,5,2027-01-02,Zo\xEB", "2 memo record.encoding"},
            {"7,5,2027-01-02", "2 memo record.fields.too.few"},
            {"7,1,234.50,2027-01-02,x", "2 (surplus) record.fields.too.many"},
            {"7,5,2027-01-02,\"open", "2  record.quoting"},
            {"7,5,2027-01-02," + QByteArray(200, 'x'), "2  record.too.long"},
            {"7,5,2027-01-02,5\" pipe", "7 5 2027-01-02 5\" pipe"},
            {"7,5,2027-01-02,\"two\r\n\r\n\"\"lines\"\"\"", "7 5 2027-01-02 two\n\n\"lines\""},
            {"7,1234567890123.123456,2027-01-02,x", "7 1234567890123.123456 2027-01-02 x"}};
        for (const auto& [row, expected] : cases)
            QTest::newRow(row.left(40).toPercentEncoding(" ,/\":").constData()) << row << expected;
    }

    void rejectsOneRecordAndGoesOn() {
        QFETCH(QByteArray, row);
        QFETCH(QString, expected);
        QCOMPARE(readAll(Header + row + "\n8,1,2027-01-03,a\n9,2,2027-01-04,\"b\"\n",
                         must(formatOf(FourColumns + "max_record_bytes = 200"))),
                 QStringList({expected, "8 1 2027-01-03 a", "9 2 2027-01-04 b"}));
    }

    void doubtsThePointWhereCommasAreDecimal() {
        const Format format = must(formatOf(FourColumns));
        const QByteArray row = "7,1.234,2027-01-02,x\n";
        QCOMPARE(readAll(Header + row, format).first(), "7 1.234 2027-01-02 x");
        QCOMPARE(readAll(Header + row + "8,\"5,50\",2027-01-02,y\n", format).first(),
                 "2 amount record.number.ambiguous");
        QCOMPARE(readAll(QByteArray(Header + row).replace(',', ';'), format).first(),
                 "2 amount record.number.ambiguous");
    }

    void refusesAHeaderThatDoesNotFit() {
        const Format format = must(formatOf(FourColumns));
        QCOMPARE(readAll("7,5,2027-01-02,x\n", format), QStringList{"file.header"});
        QCOMPARE(readAll("account,amount,Amount,date,memo\n7,5,6,2027-01-02,x\n", format), QStringList{"file.header"});
        QCOMPARE(readAll("\n\n", format), QStringList());
    }

    void rejectsCutAndDoubledValues() {
        QCOMPARE(readAll("0007   123\n", must(formatOf(FixedColumns))), QStringList{"1 amount record.fields.too.few"});
        QCOMPARE(readAll("{\"amount\":1,\"amount\":2}\n[1]\n{\"account\":", must(formatOf(JsonColumns))),
                 QStringList({"1  record.json.invalid", "2  record.json.invalid", "3  record.json.invalid"}));
        QCOMPARE(readAll("{\"a\":10.10}\nno\n", must(formatOf("format = 'jsonl'"))),
                 QStringList({"10.10", "2 record record.json.invalid"}));
    }

    void readsFlatSchemas() {
        const QByteArray settings = "format = 'nxsd'\nschema = 's.xsd'\n";
        const QByteArray last = fieldOf("name", "string", endedBy("${eol}"));
        const Format delimited =
            must(formatOf(settings, schemaOf("n:hasHeader='true'", {}, fieldOf("id", "int", endedBy("|")) + last)));
        QCOMPARE(readAll("Nr|Who\n7|\"a|b\"\nx|c\n", delimited), QStringList({"7 a|b", "3 id record.number.invalid"}));
        QCOMPARE(readAll("NAME;ID\nc;8\n", delimited), QStringList{"8 c"});
        QCOMPARE(readAll("7!##!\"a, b\"\n",
                         must(formatOf(settings, schemaOf({}, {}, fieldOf("id", "int", endedBy("!##!")) + last)))),
                 QStringList{"7 a, b"});
        const QByteArray fixed =
            fieldOf("code", "string", "n:style='fixedLength' n:length='4' n:padStyle='head' n:paddedBy='0'") +
            fieldOf("name", "string", "n:style='fixedLength' n:length='3' n:padStyle='tail' n:paddedBy='*'");
        const QStringList expected{"70 é", "801 abc"};
        QCOMPARE(readAll("0070é**\n0801abc\n",
                         must(formatOf(settings, schemaOf({}, "n:style='array' n:cellSeparatedBy='${eol}'", fixed)))),
                 expected);
        QCOMPARE(readAll("0070é**0801abc\n", must(formatOf(settings, schemaOf({}, {}, fixed)))), expected);

        QVERIFY_CONTAINS(errorOf(formatOf(settings, schemaOf({}, "n:startsWith='H'", last))),
                         "Not supported: startsWith");
        QVERIFY_CONTAINS(errorOf(formatOf(settings, schemaOf("n:stream='bytes'", {}, last))), "stream=\"bytes\"");
        QVERIFY_CONTAINS(errorOf(formatOf(settings, schemaOf({}, {}, last + last))), "a record of several lines");
    }

    void readsOrRefusesByNameEveryRealSchema() {
        const QString folder = qEnvironmentVariable("REDRIVE_ORACLE_SAMPLES");
        if (folder.isEmpty())
            QSKIP("Set REDRIVE_ORACLE_SAMPLES to a folder of Oracle SOA projects.");
        int read = 0;
        for (QDirIterator file(folder, {"*.xsd"}, QDir::Files, QDirIterator::Subdirectories); file.hasNext();) {
            const Result<Format> format = readNxsd(file.next());
            qInfo("%s: %s", qPrintable(file.fileName()), qPrintable(errorOf(format)));
            if (!format)
                QVERIFY_CONTAINS(errorOf(format), "Not supported: ");
            read += format ? 1 : 0;
        }
        QVERIFY(read > 0);
    }

    void namesEachMistakeOfTheSettings() {
        const QString mistakes = errorOf(formatOf(
            "format = 'fixed'\ncolumns = { a = 'money' }\nencoding = 'IBM037'\ndate_format = 'iso'\narchive = 'in'"));
        for (const char* part : {"A column is one of", "\"widths\"", "IBM037", "\"date_format\"", "An archive cannot"})
            QVERIFY_CONTAINS(mistakes, part);
    }

    /// Whatever the bytes: records are in order and are the file's own bytes, a payload is JSON, and reading on from
    /// any record's position, as after a crash, gives the same record.
    void survivesDamagedFiles() {
        const QByteArray schema = schemaOf({}, {},
                                           fieldOf("id", "int", "n:style='fixedLength' n:length='3'") +
                                               fieldOf("b", "date", "n:style='fixedLength' n:length='8'"));
        const QByteArray mixed =
            schemaOf({}, {}, fieldOf("id", "decimal", endedBy("::")) + fieldOf("b", "string", endedBy("${eol}")));
        const QByteArray nxsd = "format = 'nxsd'\nschema = 's.xsd'";
        const QByteArray rows = "7,\"1,234.50\",3 Apr 2027,\"a\nb\"\n8,(5.25),2027-02-02 10:00,é\n";
        const std::vector<std::pair<Format, QByteArray>> seeds{
            {must(formatOf(FourColumns + "max_record_bytes = 90")), Header + rows + rows},
            {must(formatOf(FourColumns + "header = false\nencoding = 'UTF-16'")),
             QStringEncoder(QStringEncoder::Utf16LE)(QString::fromUtf8(rows))},
            {must(formatOf(FixedColumns)), QByteArray("0007   1234.502027-01-20Zoë 😀  \n").repeated(3)},
            {must(formatOf(JsonColumns)),
             QByteArray("{\"account\":7,\"amount\":1e3,\"date\":\"2027-01-20\",\"memo\":[]}\n").repeated(2)},
            {must(formatOf(nxsd, schema)), "00720270120008é0270120\n"},
            {must(formatOf(nxsd, mixed)), "\"1,5\"::\"a\"\"b\"\n2::c\n"}};
        const QByteArray alphabet = QByteArrayLiteral("\"\",,;:\n\r \t.-(){}09eT\0\xFF\xFE\xC3\x1A");
        std::mt19937 random(6);
        for (int round = 0; round < fuzzRounds(6000); ++round) {
            auto [format, content] = seeds[size_t(round) % seeds.size()];
            for (auto damage = random() % 6; damage > 0; --damage)
                content.replace(qsizetype(random() % (content.size() + 1)), qsizetype(random() % 3),
                                QByteArray(qsizetype(random() % 3), alphabet[qsizetype(random() % alphabet.size())]));
            QBuffer buffer(&content);
            QBuffer again(&content);
            QVERIFY(buffer.open(QIODevice::ReadOnly) && again.open(QIODevice::ReadOnly));
            RecordReader reader(buffer, format);
            RecordReader resumed(again, format);
            for (Position before = reader.position(); const Record* record = reader.next();
                 before = reader.position()) {
                const QByteArray shown = content.toPercentEncoding();
                QVERIFY2(record->position.offset >= before.offset && !record->raw.isEmpty(), shown);
                QVERIFY2(content.first(reader.position().offset).endsWith(record->raw), shown);
                const bool good = record->translation.problems.empty();
                QVERIFY2(Json::parseOrMissing(good ? record->translation.payload : reader.form().show(record->cells))
                             .isObject(),
                         shown);
                resumed.seek(before);
                const Record* same = resumed.next();
                QVERIFY2(same && same->cells == record->cells && same->position.line == record->position.line, shown);
            }
        }
    }
};

REDRIVE_SUITE(FormatTest)

} // namespace redrive::test

#include "FormatTest.moc"
