#include "core/desk/export/Export.h"

#include "core/desk/Desk.h"
#include "core/desk/Judge.h"
#include "core/desk/QueueRules.h"
#include "core/desk/export/TableWriter.h"
#include "core/desk/index/Index.h"
#include "core/desk/team/Notes.h"
#include "core/domain/PrivateFiles.h"
#include "core/domain/Text.h"

#include <QFileInfo>

namespace redrive::desk {

namespace {

using RowAt = std::function<Cells(const Judge&, qint64 position)>;

/// Small enough to keep memory flat, and to let screens use the index in between.
std::vector<Cells> nextRows(Index& index, const RowAt& rowAt, qint64 from, qint64 count) {
    constexpr size_t MostRows = 500;
    constexpr qsizetype MostCharacters = 1 << 20;
    const Judge judge(index);
    std::vector<Cells> rows;
    for (qsizetype characters = 0; from < count && rows.size() < MostRows && characters < MostCharacters; ++from) {
        for (const Cell& cell : rows.emplace_back(rowAt(judge, from)))
            characters += std::holds_alternative<QString>(cell) ? std::get<QString>(cell).size() : 0;
    }
    return rows;
}

Result<qint64> exportRows(Desk& desk, const QString& path, const QStringList& columns, qint64 count,
                          const RowAt& rowAt) {
    const QString format = QFileInfo(path).suffix().toLower();
    if (format != "csv" && format != "xlsx" && format != "json")
        return fail(ErrorCode::InvalidInput,
                    Text::tr("Cannot tell the format of %1: end its name in .csv, .xlsx or .json.").arg(path));
    return writePrivateFile(path,
                            [&](QIODevice& file) -> Result<> {
                                const auto writer = format == "csv"    ? csvWriter(file, columns)
                                                    : format == "json" ? jsonWriter(file, columns)
                                                                       : xlsxWriter(file, columns);
                                for (qint64 done = 0; done < count;) {
                                    if (desk.isInterrupted())
                                        return fail(ErrorCode::Unavailable, Text::tr("Redrive is closing."));
                                    const auto rows =
                                        desk.read([&](Index& index) { return nextRows(index, rowAt, done, count); });
                                    if (!rows)
                                        return fail(rows.error());
                                    for (const Cells& row : *rows)
                                        writer->add(row);
                                    done += std::ssize(*rows);
                                }
                                return writer->finish();
                            })
        .transform([&] { return count; });
}

Cell amountCell(const Case& subject) {
    return subject.amount ? Cell(*subject.amount) : Cell();
}

QString notesText(Index& index, const Case& subject) {
    QStringList lines;
    for (const Note& note : notesOn(index, {subject.queue, subject.ref}))
        lines << note.user + ": " + note.text;
    return lines.join('\n');
}

} // namespace

Result<qint64> exportCases(Desk& desk, const CaseRefs& refs, const QString& path) {
    const QStringList columns{"id",       "state",   "cause",    "causeTitle", "attempts", "amount",   "currency",
                              "command",  "subject", "customer", "maker",      "owner",    "openedAt", "lastAttemptAt",
                              "closedAt", "verdict", "outlook",  "notes",      "payload"};
    return exportRows(desk, path, columns, std::ssize(refs), [&](const Judge& judge, qint64 position) -> Cells {
        const Case& item = judge.index.cases()[refs[position]];
        const Reason outlook = judge.outlook(item);
        const std::optional<Instant> end = item.endedAt();
        return {item.id,
                nameOf(item.state(judge.now)),
                item.cause,
                item.causeTitle,
                qint64(item.attempts),
                amountCell(item),
                item.currency,
                item.command,
                item.subject,
                item.customer,
                item.maker,
                item.owner,
                isoText(item.firstAt),
                isoText(item.lastAt),
                end ? Cell(isoText(*end)) : Cell(),
                nameOf(verdictOf(outlook)),
                labelOf(outlook),
                notesText(judge.index, item),
                QString::fromUtf8(rulesOf(item.queue).payload(judge.index, item))};
    });
}

Result<qint64> exportRun(Desk& desk, RunId id, const QString& path) {
    const QStringList columns{"run",     "id",     "subject", "amount", "currency", "action",
                              "verdict", "reason", "outcome", "key",    "note"};
    return findRun(desk, id)
        .and_then([&](const Run&) { return runItems(desk, id); })
        .and_then([&](const std::vector<RunItem>& items) {
            return exportRows(desk, path, columns, std::ssize(items),
                              [&](const Judge& judge, qint64 position) -> Cells {
                                  const RunItem& item = items[position];
                                  const Case& subject = judge.index.cases()[item.ref];
                                  return {QString::number(qint64(id)),
                                          item.caseId,
                                          item.subject,
                                          amountCell(subject),
                                          subject.currency,
                                          nameOf(item.action),
                                          nameOf(verdictOf(item.reason)),
                                          labelOf(item.reason),
                                          nameOf(item.outcome),
                                          item.key,
                                          item.note};
                              });
        });
}

Result<qint64> exportJournal(Desk& desk, const std::vector<EntryId>& ids, const QString& path) {
    const QStringList columns{"at",     "user",   "action", "queue",   "case",   "run",
                              "reason", "before", "after",  "outcome", "details"};
    return exportRows(desk, path, columns, std::ssize(ids), [&](const Judge& judge, qint64 position) -> Cells {
        const JournalEntry entry = entryWithId(judge.index, ids[position]);
        return {isoText(entry.at), entry.user,
                entry.action,      entry.queue,
                entry.caseId,      entry.run == RunId::None ? Cell() : Cell(QString::number(qint64(entry.run))),
                entry.reason,      entry.before,
                entry.after,       entry.outcome,
                entry.details};
    });
}

} // namespace redrive::desk
