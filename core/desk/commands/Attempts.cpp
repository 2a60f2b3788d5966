#include "core/desk/commands/Attempts.h"

#include "core/desk/commands/Causes.h"
#include "core/domain/Text.h"
#include "core/sql/Database.h"

namespace redrive::desk {

namespace {

Attempt readAttempt(sql::Rows& rows) {
    const qint64 id = rows.integer();
    Attempt attempt{rows.as<CaseRef>(), {.id = id}};
    client::CommandRow& row = attempt.row;
    row.status = rows.as<CommandStatus>();
    row.action = rows.text();
    row.entity = rows.text();
    row.keyState = rows.as<client::KeyState>();
    row.key = rows.text();
    row.originalKey = rows.text();
    row.method = rows.bytes();
    row.path = rows.text();
    row.maker = rows.text();
    row.checker = rows.text();
    row.madeAt = rows.instant();
    row.checkedAt = rows.optionalInstant();
    row.statusCode = rows.number();
    row.result = rows.bytes();
    row.payload = rows.bytes();
    return attempt;
}

Moment momentOf(const client::CommandRow& row) {
    Moment moment{.at = row.madeAt, .user = row.maker, .attempt = row.id, .statusCode = row.statusCode, .key = row.key};
    const auto say = [&](const char* status, Tone tone, const QString& title, const QString& details = {}) {
        moment.status = status;
        moment.tone = tone;
        moment.title = title;
        moment.details = details;
        return moment;
    };
    const auto byChecker = [&](const QString& text) {
        return row.checker.isEmpty() ? QString() : text.arg(row.checker);
    };
    switch (row.status) {
    case CommandStatus::Processed:
        return say("processed", Tone::Good, Text::tr("Succeeded"), byChecker(Text::tr("Approved by %1.")));
    case CommandStatus::AwaitingApproval:
        return say("awaiting-approval", Tone::Info, Text::tr("Awaiting approval"));
    case CommandStatus::Rejected:
        return say("rejected", Tone::Neutral, Text::tr("Rejected"), byChecker(Text::tr("Rejected by %1.")));
    case CommandStatus::UnderProcessing:
        return say("under-processing", Tone::Warning, Text::tr("Under processing"));
    default:
        const Cause cause = causeOf(row.statusCode, row.result);
        return say("error", Tone::Bad, cause.title, cause.message);
    }
}

} // namespace

void saveAttempt(sql::Database& database, CaseRef ref, const client::CommandRow& row) {
    database.run("INSERT OR REPLACE INTO attempts VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)", row.id, ref, row.status,
                 row.action, row.entity, row.keyState, row.key, row.originalKey, row.method, row.path, row.maker,
                 row.checker, row.madeAt, row.checkedAt, row.statusCode, row.result, row.payload);
}

void dropAttempt(sql::Database& database, qint64 id) {
    database.run("DELETE FROM attempts WHERE id = ?", id);
}

std::optional<Attempt> findAttempt(sql::Database& database, qint64 id) {
    sql::Rows rows = database.select("SELECT * FROM attempts WHERE id = ?", id);
    return rows.next() ? std::optional(readAttempt(rows)) : std::nullopt;
}

client::CommandRow lastAttemptOf(sql::Database& database, const Case& subject) {
    return findAttempt(database, subject.lastAttempt).value_or(Attempt{}).row;
}

QStringList describeAttempts(sql::Database& database, CaseRef ref, Detail& detail) {
    QStringList offending;
    sql::Rows rows = database.select("SELECT * FROM attempts WHERE case_ref = ? ORDER BY id", ref);
    while (rows.next()) {
        const client::CommandRow row = readAttempt(rows).row;
        detail.timeline.push_back(momentOf(row));
        detail.requestLine = QString(QString::fromLatin1(row.method) + ' ' + row.path).trimmed();
        offending = row.status == CommandStatus::Error ? causeOf(row.statusCode, row.result).fields : QStringList{};
    }
    return offending;
}

} // namespace redrive::desk
