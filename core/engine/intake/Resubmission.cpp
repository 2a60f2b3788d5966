#include "core/engine/intake/Resubmission.h"

#include "core/domain/Text.h"
#include "core/engine/config/Configuration.h"
#include "core/engine/flows/Monitor.h"
#include "core/engine/flows/TransactionStore.h"
#include "core/engine/intake/formats/RecordReader.h"

#include <QBuffer>

namespace redrive::engine::intake {
namespace {

struct Reread {
    records::Form form;
    records::Cells cells;
    records::Translation translation;
};

/// The record as the inbox would read it today, behind its file's own header.
Reread reread(sql::Database& database, const Inbox& inbox, const File& file, const Rejection& rejection) {
    QByteArray content = headOf(database, file.id);
    const qsizetype start = content.size();
    content += bytesOf(database, rejection.id);
    QBuffer buffer(&content);
    buffer.open(QIODevice::ReadOnly);
    RecordReader reader(buffer, inbox.format, Json::parseOrMissing(file.form)["pointInDoubt"].boolean() == true);
    reader.seek({start, rejection.line});
    const Record* record = reader.next();
    if (record && record->size == rejection.size)
        return {reader.form(), record->cells, record->translation};
    // It was stored only in part, or today's settings cut it otherwise.
    records::Cells cells(reader.form().columns.size());
    cells.emplace_back(rejection.preview.toStdString());
    return {reader.form(), cells, {.problems = {reader.problem().value_or(rejection.problem)}}};
}

Answer conflictOf(const char* code, const QString& message) {
    return Answer::of(ApiError::plain(409, {QString("error.msg.rejection.") + code, message}));
}

Answer refusalOf(const std::vector<records::Problem>& problems) {
    std::vector<ApiProblem> listed;
    listed.reserve(problems.size());
    for (const records::Problem& problem : problems)
        listed.push_back({problem.code,
                          (problem.column.isEmpty() ? QString() : problem.column + ": ") + problem.message,
                          problem.column});
    return Answer::of(ApiError::validation(std::move(listed)));
}

Answer progressAnswer(const Rejection& rejection, const File& file) {
    return {rejection.state == Rejection::State::Rereading ? 202 : 200,
            describe(rejection, file.inbox, file.name).text()};
}

} // namespace

Answer resubmit(WriteScope& scope, const Configuration& configuration, flows::Monitor& monitor,
                const Resubmission& request) {
    sql::Database& database = scope.database();
    std::optional<Rejection> rejection = findRejection(database, request.id);
    if (!rejection)
        return Answer::of(unknownRejection(request.id));
    File file = loadFile(database, rejection->fileId);
    const bool repeated = !request.key.isEmpty() && request.key == rejection->requestKey;
    if (rejection->state != Rejection::State::Open && repeated) {
        Answer earlier = progressAnswer(*rejection, file);
        earlier.replayed = true;
        return earlier;
    }
    if (rejection->state != Rejection::State::Open)
        return conflictOf("resubmitted", Text::tr("%1 has resubmitted it already.").arg(rejection->resubmittedBy));
    if (repeated)
        return conflictOf("rejected.again", rejection->problem.message);
    const auto inbox = std::ranges::find(configuration.inboxes, file.inbox, &Inbox::name);
    if (inbox == configuration.inboxes.end())
        return conflictOf("inbox.unknown",
                          Text::tr("The configuration no longer has the inbox \"%1\".").arg(file.inbox));
    if (rejection->returnedAt && !request.evenIfReturned)
        return conflictOf("returned",
                          Text::tr("%1 returned it to the partner, who may send it again.").arg(rejection->returnedBy));
    if (rejection->problem.code == records::cause::Duplicate && !request.evenIfDuplicate)
        return conflictOf("duplicate", rejection->problem.message);

    if (rejection->isWholeFile()) {
        if (!request.cells.children().empty())
            return refusalOf({{"file.not.editable", {}, Text::tr("A whole file has no cells to change.")}});
        rejection->state = Rejection::State::Rereading;
        file.state = file.fingerprint.isEmpty() ? File::State::Waiting : File::State::Reading;
        file.allowedTwice = file.allowedTwice || rejection->problem.code == records::cause::Duplicate;
        file.tries = 0;
        file.finishedAt.reset();
        file.trouble.clear();
    } else {
        const Reread original = reread(database, *inbox, file, *rejection);
        const Result<records::Cells> cells = original.form.overlay(original.cells, request.cells);
        if (!cells)
            return refusalOf({{"record.edit.invalid", {}, cells.error().message}});
        const records::Translation sent =
            *cells == original.cells ? original.translation : original.form.translate(*cells);
        if (!sent.problems.empty())
            return refusalOf(sent.problems);
        const flows::Input input{sent.payload, file.sourceOf(rejection->line), request.user};
        rejection->transaction = monitor.start(scope, *configuration.flow(inbox->flow), {&input, 1});
        rejection->state = Rejection::State::Resubmitted;
        rejection->corrected = original.form.show(*cells);
        file.tally.resubmitted.add(sent);
    }
    rejection->resubmittedAt = scope.now();
    rejection->resubmittedBy = request.user;
    rejection->requestKey = request.key;
    RejectionStore store(database);
    store.save(*rejection);
    store.flush();
    saveFile(database, file);
    return progressAnswer(*rejection, file);
}

std::vector<qint64> markReturned(WriteScope& scope, qint64 fileId, const std::vector<qint64>& ids,
                                 const QString& user) {
    RejectionStore store(scope.database());
    std::vector<qint64> marked;
    for (const qint64 id : ids) {
        std::optional<Rejection> rejection = findRejection(scope.database(), id);
        if (!rejection || rejection->fileId != fileId || rejection->state != Rejection::State::Open)
            continue;
        marked.push_back(id);
        if (rejection->returnedAt)
            continue;
        rejection->returnedAt = scope.now();
        rejection->returnedBy = user;
        store.save(*rejection);
    }
    store.flush();
    return marked;
}

void reconsider(WriteScope& scope, const Inbox& inbox) {
    sql::Database& database = scope.database();
    std::vector<qint64> ids;
    for (sql::Rows rows = database.select("SELECT r.id FROM intake_files f JOIN rejections r ON r.file_id = f.id "
                                          "WHERE f.inbox = ? AND f.settings <> ? AND r.state = 0",
                                          inbox.name, inbox.settingsPrint());
         rows.next();)
        ids.push_back(rows.integer());
    RejectionStore store(database);
    for (const qint64 id : ids) {
        Rejection rejection = findRejection(database, id).value();
        File file = loadFile(database, rejection.fileId);
        rejection.passesNow = true;
        if (!rejection.isWholeFile()) {
            const Reread today = reread(database, inbox, file, rejection);
            rejection.passesNow = today.translation.problems.empty();
            if (!rejection.passesNow)
                rejection.problem = today.translation.problems.front();
            rejection.cells = today.form.show(today.cells);
            rejection.amount = today.translation.amount;
            rejection.currency = today.translation.currency;
            file.form = today.form.toJson().text();
        }
        file.settings = inbox.settingsPrint();
        saveFile(database, file);
        store.save(rejection);
    }
    store.flush();
}

} // namespace redrive::engine::intake
