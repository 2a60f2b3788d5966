#include "tests/support/desk/Spreadsheets.h"

#include "core/domain/Json.h"
#include "tests/support/core/Suite.h"

#include <QProcess>

namespace redrive::test {

namespace {

constexpr auto SheetReader = R"python(
import csv, json, re, sys, zipfile
from xml.etree import ElementTree

def cells(row: ElementTree.Element) -> list[str]:
    found: list[str] = []
    for cell in row:
        assert cell.find("{*}f") is None, "a formula"
        found += [""] * (ord(cell.attrib["r"][0]) - ord("A") - len(found))
        found.append(re.sub("_x([0-9A-F]{4})_", lambda code: chr(int(code[1], 16)), "".join(cell.itertext())))
    return found

if sys.argv[1].endswith(".csv"):
    csv.field_size_limit(1 << 30)
    print(json.dumps({"Data": list(csv.reader(open(sys.argv[1], encoding="utf-8-sig", newline="")))}))
else:
    book = zipfile.ZipFile(sys.argv[1])
    def find(part: str, tag: str) -> list[ElementTree.Element]:
        return ElementTree.fromstring(book.read(f"xl/{part}.xml")).findall(".//{*}" + tag)
    print(json.dumps({sheet.get("name"): [cells(row) for row in find(f"worksheets/sheet{number}", "row")]
                      for number, sheet in enumerate(find("workbook", "sheet"), 1)}))
)python";

} // namespace

QMap<QString, QList<QStringList>> readSheets(const QString& path) {
    QProcess python;
    python.start("python3", {"-c", SheetReader, path});
    if (!python.waitForFinished(-1) || python.exitCode() != 0)
        must<void>(fail(ErrorCode::InvalidInput, python.readAllStandardError()));
    QMap<QString, QList<QStringList>> sheets;
    for (const Json& sheet : must(Json::parse(python.readAllStandardOutput())).children()) {
        for (const Json& row : sheet.children()) {
            QStringList& cells = sheets[QString::fromUtf8(sheet.name())].emplace_back();
            for (const Json& cell : row.children())
                cells << cell.text();
        }
    }
    return sheets;
}

} // namespace redrive::test
