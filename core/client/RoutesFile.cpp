#include "core/client/Routes.h"
#include "core/domain/Text.h"

#include <QRegularExpression>
#include <QTextStream>
#include <csv.h>

namespace redrive::client {

namespace {

constexpr qsizetype MaxRoutesBytes = 1 << 20;

/// Rows of trimmed cells, empty rows included, so that a row's number is the one a spreadsheet shows.
Result<QList<QStringList>> readCells(const QByteArray& utf8, char delimiter) {
    QList<QStringList> rows{QStringList()};
    const auto endCell = [](void* text, size_t size, void* data) {
        static_cast<QList<QStringList>*>(data)->last()
            << QString::fromUtf8(static_cast<const char*>(text), qsizetype(size)).trimmed();
    };
    const auto endRow = [](int, void* data) { static_cast<QList<QStringList>*>(data)->emplace_back(); };
    csv_parser parser{};
    csv_init(&parser, CSV_STRICT | CSV_STRICT_FINI | CSV_REPALL_NL);
    csv_set_delim(&parser, delimiter);
    csv_set_space_func(&parser, [](unsigned char character) { return int(character == ' '); });
    const bool sound =
        csv_parse(&parser, utf8.constData(), size_t(utf8.size()), endCell, endRow, &rows) == size_t(utf8.size()) &&
        csv_fini(&parser, endCell, endRow, &rows) == 0;
    csv_free(&parser);
    if (!sound)
        return fail(ErrorCode::InvalidInput, Text::tr("Row %1 has a stray or unclosed quote.").arg(rows.size()));
    return rows;
}

/// "Action name" and Fineract's own action_name both mean action.
QStringList asHeadings(QStringList cells) {
    for (QString& cell : cells)
        cell = cell.toLower().replace(' ', '_').remove("_name");
    return cells;
}

/// Empty for a route that is safe to use.
QString faultOf(const Route& route) {
    static const QRegularExpression word(QRegularExpression::anchoredPattern("[A-Za-z0-9_ -]+"));
    static const QRegularExpression pattern(QRegularExpression::anchoredPattern(
        R"((/([\w-][\w.-]*|\{\w+\}))+(\?[\w-]+=([\w.-]+|\{\w+\})(&[\w-]+=([\w.-]+|\{\w+\}))*)?)"));
    static const QRegularExpression placeholder(R"(\{\w+\})");
    if (!word.match(route.action).hasMatch() || !word.match(route.entity).hasMatch())
        return Text::tr("it needs an action and an entity, such as DEPOSIT and SAVINGSACCOUNT");
    if (route.method != "POST" && route.method != "PUT" && route.method != "DELETE")
        return Text::tr("the method \"%1\" is not POST, PUT or DELETE").arg(QString::fromUtf8(route.method));
    for (const QString& text : {route.target, route.storedUrl}) {
        if (!pattern.match(text).hasMatch())
            return Text::tr("\"%1\" is not a path such as /loans/{loan_id}?command=approve").arg(text);
    }
    for (const QRegularExpressionMatch& name : placeholder.globalMatch(route.target)) {
        if (name.captured() != "{resource_id}" && !route.storedUrl.contains(name.captured()))
            return Text::tr("%1 is not in its stored_url").arg(name.captured());
    }
    return {};
}

} // namespace

Result<std::vector<Route>> parseRoutes(const QByteArray& csv) {
    const auto wrong = [](const QString& message) { return fail(ErrorCode::InvalidInput, message); };
    if (csv.size() > MaxRoutesBytes)
        return wrong(Text::tr("The file is larger than 1 MB."));
    const QString text = QTextStream(csv).readAll().replace("\r\n", "\n");
    static const QRegularExpression afterHeading(R"((?:action|entity)(?:[_ ]name)?"? *([,;\t|]))",
                                                 QRegularExpression::CaseInsensitiveOption);
    const QString delimiter = afterHeading.match(text).captured(1);
    const Result<QList<QStringList>> rows =
        readCells(text.toUtf8(), delimiter.isEmpty() ? ',' : delimiter[0].toLatin1());
    if (!rows)
        return fail(rows.error());

    const auto header = std::find_if(rows->begin(), rows->end(),
                                     [](const QStringList& row) { return asHeadings(row).contains("action"); });
    const QStringList headings = header == rows->end() ? QStringList() : asHeadings(*header);
    for (const char* needed : {"action", "entity", "method", "path", "stored_url"}) {
        if (headings.count(needed) != 1)
            return wrong(Text::tr("The heading row needs one column named %1.").arg(needed));
    }
    std::vector<Route> routes;
    for (auto row = header + 1; row != rows->end(); ++row) {
        if (row->join(QString()).isEmpty() || asHeadings(*row) == headings)
            continue;
        const auto cell = [&](const char* heading) { return row->value(headings.indexOf(heading)); };
        const QString query = cell("query");
        const Route route{cell("action"), cell("entity"), cell("method").toUpper().toUtf8(),
                          cell("path") + (query.isEmpty() ? query : '?' + query), cell("stored_url")};
        if (const QString fault = faultOf(route); !fault.isEmpty())
            return wrong(Text::tr("Row %1: %2.").arg(QString::number(row - rows->begin() + 1), fault));
        routes.push_back(route);
    }
    return routes;
}

} // namespace redrive::client
