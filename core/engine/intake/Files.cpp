#include "core/engine/intake/Files.h"

#include "core/domain/Text.h"
#include "core/engine/intake/Inbox.h"
#include "core/engine/store/WriteScope.h"

namespace redrive::engine::intake {
namespace {

const QString FileColumns =
    QStringLiteral("id, inbox, name, stored_name, size, received_at, state, finished_at, fingerprint, allowed_twice, "
                   "read_to, next_line, tries, due_at, trouble, settings, form, tally");

JsonObject shareJson(const Share& share) {
    JsonObject amounts;
    for (const auto& [currency, amount] : share.amounts.asKeyValueRange())
        amounts.add(currency.toUtf8(), amount.text());
    return JsonObject().add("records", share.records).add("amounts", amounts).add("withoutAmount", share.withoutAmount);
}

Share shareIn(const Json& json) {
    Share share{json["records"].integer().value_or(0), {}, json["withoutAmount"].integer().value_or(0)};
    for (const Json& each : json["amounts"].children())
        share.amounts[QString::fromUtf8(each.name())] =
            Amount::parse(each.utf8(), Amount::WholeDigitsOfTotals).value_or(Amount());
    return share;
}

JsonObject withTally(JsonObject json, const Tally& tally) {
    return json.add("accepted", shareJson(tally.accepted))
        .add("rejected", shareJson(tally.rejected))
        .add("resubmitted", shareJson(tally.resubmitted));
}

File fileInRow(sql::Rows& row) {
    File file{row.integer(),
              row.text(),
              row.text(),
              row.text(),
              row.integer(),
              row.instant(),
              row.as<File::State>(),
              row.optionalInstant(),
              row.text(),
              row.boolean(),
              {row.integer(), row.integer()},
              row.number(),
              row.optionalInstant(),
              row.text(),
              row.integer(),
              row.bytes()};
    const Json tally = Json::parseOrMissing(row.bytes());
    file.tally = {shareIn(tally["accepted"]), shareIn(tally["rejected"]), shareIn(tally["resubmitted"])};
    return file;
}

JsonObject describeFile(sql::Rows& row) {
    constexpr std::array States{"waiting", "reading", "done", "rejected"};
    const File file = fileInRow(row);
    return withTally(
        JsonObject()
            .add("id", file.id)
            .add("inbox", file.inbox)
            .add("name", file.name)
            .add("archivedAs", file.storedName)
            .add("size", file.size)
            .add("state", States.at(size_t(file.state)))
            .add("receivedAt", epochMs(file.receivedAt))
            .addPresent("finishedAt", file.finishedAt ? std::optional(epochMs(*file.finishedAt)) : std::nullopt)
            .add("tries", file.tries)
            .addPresent("trouble", file.trouble)
            .add("received", shareJson(Share(file.tally.accepted) += file.tally.rejected)),
        file.tally);
}

} // namespace

void Share::add(const records::Translation& record) {
    ++records;
    if (record.amount)
        amounts[record.currency] += *record.amount;
    else
        ++withoutAmount;
}

Share& Share::operator+=(const Share& other) {
    records += other.records;
    withoutAmount += other.withoutAmount;
    for (const auto& [currency, amount] : other.amounts.asKeyValueRange())
        amounts[currency] += amount;
    return *this;
}

QString File::sourceOf(qint64 line) const {
    return name + ':' + QString::number(line);
}

bool holdInbox(WriteScope& scope, const Inbox& inbox) {
    sql::Database& database = scope.database();
    if (const auto holder = database.integer(
            "SELECT e.id FROM inboxes i JOIN engines e ON e.id = i.engine_id WHERE i.name = ?", inbox.name))
        return holder == scope.engine();
    database.run("INSERT INTO inboxes (name, flow, folder, engine_id) VALUES (?, ?, ?, ?) ON CONFLICT (name) DO UPDATE "
                 "SET flow = excluded.flow, folder = excluded.folder, engine_id = excluded.engine_id",
                 inbox.name, inbox.flow, inbox.folder, scope.engine());
    return true;
}

File loadFile(sql::Database& database, qint64 id) {
    static const QString statement = "SELECT " + FileColumns + " FROM intake_files WHERE id = ?";
    sql::Rows row = database.select(statement, id);
    if (!row.next())
        throw sql::Failure(sql::Failure::Kind::Other, Text::tr("The store has lost file %1.").arg(id));
    return fileInRow(row);
}

void saveFile(sql::Database& database, const File& file) {
    database.run("UPDATE intake_files SET size = ?, state = ?, finished_at = ?, fingerprint = ?, allowed_twice = ?, "
                 "read_to = ?, next_line = ?, tries = ?, due_at = ?, trouble = ?, settings = ?, form = ?, tally = ? "
                 "WHERE id = ?",
                 file.size, file.state, file.finishedAt, file.fingerprint, file.allowedTwice, file.next.offset,
                 file.next.line, file.tries, file.dueAt, file.trouble, file.settings, file.form,
                 withTally({}, file.tally).text(), file.id);
}

QByteArray headOf(sql::Database& database, qint64 fileId) {
    sql::Rows row = database.select("SELECT head FROM intake_files WHERE id = ?", fileId);
    return row.next() ? row.bytes() : QByteArray();
}

std::optional<qint64> globalRetryCount(sql::Database& database) {
    return database.integer("SELECT number_value FROM settings WHERE name = ? AND enabled = 1",
                            records::InboundRetriesSetting);
}

Listing fileListing() {
    return {FileColumns, "intake_files", {}, "id DESC", describeFile};
}

} // namespace redrive::engine::intake
