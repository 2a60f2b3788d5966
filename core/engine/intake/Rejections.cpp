#include "core/engine/intake/Rejections.h"

#include "core/domain/Text.h"

namespace redrive::engine::intake {
namespace {

constexpr auto RejectionChanges = "rejection change";

const QString RejectionColumns = QStringLiteral(
    "id, file_id, byte_offset, line, size, cause, column_name, reason, amount, currency, rejected_at, state, rounds, "
    "passes_now, returned_at, returned_by, resubmitted_at, resubmitted_by, request_key, transaction_id, handler, "
    "handler_tries, handler_due_at, handler_trouble, corrected, cells, preview");

Rejection rejectionInRow(sql::Rows& row) {
    return {row.integer(),
            row.integer(),
            row.optionalInteger(),
            row.integer(),
            row.integer(),
            {row.text(), row.text(), row.text()},
            row.optionalAmount(),
            row.text(),
            row.instant(),
            row.as<Rejection::State>(),
            row.number(),
            row.boolean(),
            row.optionalInstant(),
            row.text(),
            row.optionalInstant(),
            row.text(),
            row.text(),
            row.optionalInteger(),
            row.text(),
            row.number(),
            row.optionalInstant(),
            row.text(),
            row.bytes(),
            row.bytes(),
            row.bytes()};
}

std::optional<Rejection> rejectionWhere(sql::Database& database, const char* condition, qint64 value) {
    sql::Rows row = database.select("SELECT " + RejectionColumns + " FROM rejections WHERE " + condition, value);
    return row.next() ? std::optional(rejectionInRow(row)) : std::nullopt;
}

std::optional<RawJson> jsonIfAny(const QByteArray& json) {
    return json.isEmpty() ? std::nullopt : std::optional(RawJson{json});
}

std::optional<JsonObject> deedIfAny(std::optional<Instant> at, const QString& user) {
    return at ? std::optional(JsonObject().add("at", epochMs(*at)).add("by", user)) : std::nullopt;
}

/// PostgreSQL's text cannot hold a NUL, which a reason may quote.
QString storableText(QString text) {
    return text.replace(QChar::Null, QChar::ReplacementCharacter);
}

} // namespace

std::optional<Rejection> findRejection(sql::Database& database, qint64 id) {
    return rejectionWhere(database, "id = ?", id);
}

std::optional<Rejection> rejectionOfFile(sql::Database& database, qint64 fileId) {
    return rejectionWhere(database, "file_id = ? AND byte_offset IS NULL", fileId);
}

QByteArray bytesOf(sql::Database& database, qint64 id) {
    sql::Rows row = database.select("SELECT bytes FROM rejection_bytes WHERE rejection_id = ?", id);
    return row.next() ? row.bytes() : QByteArray();
}

ApiError unknownRejection(qint64 id) {
    return ApiError::notFound(
        {"error.msg.rejection.unknown", Text::tr("There is no rejected message %1.").arg(id), "id"});
}

RejectionStore::RejectionStore(sql::Database& database) : m_database(database), m_changes(database, RejectionChanges) {}

void RejectionStore::add(const Rejection& rejection, const QByteArray& bytes) {
    const std::optional<qint64> id = m_database.insert(
        QStringLiteral("INSERT INTO rejections (change_number, file_id, byte_offset, line, size, cause, column_name, "
                       "reason, amount, currency, rejected_at, passes_now, handler_due_at, cells, preview) "
                       "VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)"),
        m_changes.next(), rejection.fileId, rejection.offset, rejection.line, rejection.size, rejection.problem.code,
        rejection.problem.column, storableText(rejection.problem.message), rejection.amount, rejection.currency,
        rejection.rejectedAt, rejection.passesNow, rejection.rejectedAt, rejection.cells, rejection.preview);
    m_database.run(QStringLiteral("INSERT INTO rejection_bytes (rejection_id, bytes) VALUES (?, ?)"), id, bytes);
}

void RejectionStore::save(const Rejection& rejection) {
    m_database.run(
        QStringLiteral("UPDATE rejections SET change_number = ?, line = ?, cause = ?, column_name = ?, reason = ?, "
                       "amount = ?, currency = ?, state = ?, rounds = ?, passes_now = ?, returned_at = ?, "
                       "returned_by = ?, resubmitted_at = ?, resubmitted_by = ?, request_key = ?, transaction_id = ?, "
                       "handler = ?, handler_tries = ?, handler_due_at = ?, handler_trouble = ?, corrected = ?, "
                       "cells = ? WHERE id = ?"),
        m_changes.next(), rejection.line, rejection.problem.code, rejection.problem.column,
        storableText(rejection.problem.message), rejection.amount, rejection.currency, rejection.state,
        rejection.rounds, rejection.passesNow, rejection.returnedAt, rejection.returnedBy, rejection.resubmittedAt,
        rejection.resubmittedBy, rejection.requestKey, rejection.transaction, rejection.handler, rejection.handlerTries,
        rejection.handlerDueAt, storableText(rejection.handlerTrouble), rejection.corrected, rejection.cells,
        rejection.id);
}

JsonObject describe(const Rejection& rejection, const QString& inbox, const QString& fileName) {
    constexpr std::array States{"open", "rereading", "resubmitted"};
    return JsonObject()
        .add("id", rejection.id)
        .add("state", States.at(size_t(rejection.state)))
        .add("inbox", inbox)
        .add("fileId", rejection.fileId)
        .add("file", fileName)
        .add("wholeFile", rejection.isWholeFile())
        .add("line", rejection.line)
        .addPresent("offset", rejection.offset)
        .add("size", rejection.size)
        .addPresent("column", rejection.problem.column)
        .add("cause", rejection.problem.code)
        .add("reason", rejection.problem.message)
        .addPresent("amount", rejection.amount ? rejection.amount->text() : QString())
        .addPresent("currency", rejection.currency)
        .add("rejectedAt", epochMs(rejection.rejectedAt))
        .add("rounds", rejection.rounds)
        .add("passesNow", rejection.passesNow)
        .add("preview", rejection.preview)
        .addPresent("cells", jsonIfAny(rejection.cells))
        .addPresent("returned", deedIfAny(rejection.returnedAt, rejection.returnedBy))
        .addPresent("resubmitted", deedIfAny(rejection.resubmittedAt, rejection.resubmittedBy))
        .addPresent("key", rejection.requestKey)
        .addPresent("corrected", jsonIfAny(rejection.corrected))
        .addPresent("transactionId", rejection.transaction)
        .add("handler", JsonObject()
                            .add("done", !rejection.handlerDueAt)
                            .addPresent("target", rejection.handler)
                            .add("tries", rejection.handlerTries)
                            .addPresent("trouble", rejection.handlerTrouble));
}

Feed rejectionFeed() {
    QString columns = RejectionColumns;
    for (const char* column : {"inbox", "name", "form"})
        columns += QString(", (SELECT f.%1 FROM intake_files f WHERE f.id = file_id)").arg(column);
    const auto describeRow = [](sql::Rows& row) {
        const Rejection rejection = rejectionInRow(row);
        const QString inbox = row.text();
        JsonObject described = describe(rejection, inbox, row.text());
        return described.addPresent("form", jsonIfAny(row.bytes()));
    };
    return {"rejections", columns, "cells", describeRow, RejectionChanges};
}

} // namespace redrive::engine::intake
