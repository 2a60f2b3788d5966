#include "core/desk/team/HandoverReport.h"

#include "core/domain/Text.h"

#include <QLocale>

namespace redrive::desk {

namespace {

ReportTable balanceTable(const QString& title, const QString& heading, const std::vector<HandoverLine>& lines,
                         bool namesQueue) {
    ReportTable table{title, {heading}};
    for (const QString& figure : {Text::tr("Opening"), Text::tr("New"), Text::tr("Reopened"), Text::tr("Resolved"),
                                  Text::tr("Dismissed"), Text::tr("Closing"), Text::tr("Amount open")})
        table.headings << figure + ' ';
    for (const HandoverLine& line : lines) {
        QStringList row{namesQueue ? titleOf(line.queue) + " · " + line.title : line.title};
        for (const int figure : line.balance.figures())
            row << countText(figure);
        table.rows << (row << moneyText(line.balance.heldUp));
    }
    return table;
}

QString runResult(const Run& run) {
    QStringList parts{titleOf(run.state)};
    for (const Outcome outcome :
         {Outcome::Succeeded, Outcome::Failed, Outcome::AwaitingApproval, Outcome::Unknown, Outcome::Waiting}) {
        if (run.count(outcome) > 0)
            parts << countText(run.count(outcome)) + ' ' + titleOf(outcome).toLower();
    }
    return parts.join(", ");
}

QString htmlRow(const QString& tag, const QStringList& cells, const QStringList& headings, bool shaded) {
    QString row = shaded ? "<tr class='shaded'>" : "<tr>";
    for (int column = 0; column < cells.size(); ++column) {
        const bool isFigure = headings[column].endsWith(' ');
        QString text = cells[column].trimmed().toHtmlEscaped().replace('\n', "<br>");
        if (isFigure)
            text.replace(" + ", "<br>").replace(' ', "&nbsp;");
        row += QString("<%1 align='%2'>%3</%1>").arg(tag, isFigure ? "right" : "left", text);
    }
    return row + "</tr>";
}

} // namespace

HandoverReport::HandoverReport(const Handover& handover) : title(Text::tr("Handover · %1").arg(handover.server)) {
    const auto when = [&](Instant at) {
        return QLocale::c().toString(wallTime(at, handover.zone), u"d MMM HH:mm").replace(' ', QChar::Nbsp);
    };
    period = Text::tr("%1 to %2, %3 time · business date %4 · made by %5")
                 .arg(when(handover.since), when(handover.until), QString::fromUtf8(handover.zone.id()),
                      dateText(handover.businessDate), handover.user);
    const Balance& total = handover.total;
    sum = Text::tr("%1 opening + %2 new + %3 reopened − %4 resolved − %5 dismissed = %6 closing")
              .arg(countText(total.opening), countText(total.fresh), countText(total.reopened),
                   countText(total.resolved), countText(total.dismissed), countText(total.closing));

    ReportTable notes{Text::tr("Notes"), {Text::tr("When"), Text::tr("By"), Text::tr("On"), Text::tr("Note")}};
    for (const auto& [note, about] : handover.notes)
        notes.rows << QStringList{when(note.at), note.user, about, note.text};
    ReportTable runs{Text::tr("Runs"),
                     {Text::tr("When"), Text::tr("By"), Text::tr("Run"), Text::tr("Result"), Text::tr("Reason")}};
    for (const Run& run : handover.runs)
        runs.rows.prepend({when(run.startedAt), run.user, run.title, runResult(run), run.options.reason});
    ReportTable changes{Text::tr("Changes on the server"), {Text::tr("When"), Text::tr("By"), Text::tr("Change")}};
    for (const ServerChange& change : handover.changes)
        changes.rows << QStringList{when(change.at), change.user, change.title};

    tables = {notes, balanceTable(Text::tr("By cause"), Text::tr("Cause"), handover.byCause, true),
              balanceTable(Text::tr("By owner"), Text::tr("Owner"), handover.byOwner, false), runs, changes};
    std::erase_if(tables, [](const ReportTable& table) { return table.rows.isEmpty(); });
}

QString HandoverReport::html() const {
    QString page = QString("<h1>%1</h1><p class='period'>%2</p><p class='sum'>%3</p>")
                       .arg(title.toHtmlEscaped(), period.toHtmlEscaped(), sum.toHtmlEscaped());
    for (const ReportTable& table : tables) {
        page += "<h2>" + table.title.toHtmlEscaped() + "</h2><table width='100%' cellspacing='0'><thead>" +
                htmlRow("th", table.headings, table.headings, false) + "</thead>";
        for (int number = 0; const QStringList& row : table.rows)
            page += htmlRow("td", row, table.headings, number++ % 2 == 0);
        page += "</table>";
    }
    return page;
}

} // namespace redrive::desk
