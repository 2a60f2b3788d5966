#include "core/desk/runs/RunStore.h"

#include "core/domain/Json.h"
#include "core/domain/JsonWriter.h"
#include "core/sql/Database.h"

namespace redrive::desk {

namespace {

QByteArray termsOf(const Run& run) {
    JsonArray edits;
    for (const Edit& edit : run.edits)
        edits.add(JsonObject().add("field", edit.field).add("value", edit.value));
    return JsonObject()
        .add("rate", QString::number(run.options.rate))
        .add("trial", run.options.trial)
        .add("newKey", run.decisions.newKey)
        .add("evenIfAlike", run.decisions.evenIfAlike)
        .add("withoutChecker", run.decisions.withoutChecker)
        .add("repeatEffects", run.decisions.repeatEffects)
        .add("evenIfUnknown", run.decisions.evenIfUnknown)
        .add("from", run.from)
        .add("edits", edits)
        .add("plan", JsonArray::of(run.plan.counts))
        .text();
}

void readTerms(Run& run, const Json& terms) {
    const auto flag = [&](const char* name) { return terms[name].boolean() == true; };
    run.options.rate = terms["rate"].text().toDouble();
    run.options.trial = flag("trial");
    run.decisions = {.newKey = flag("newKey"),
                     .evenIfAlike = flag("evenIfAlike"),
                     .withoutChecker = flag("withoutChecker"),
                     .repeatEffects = flag("repeatEffects"),
                     .evenIfUnknown = flag("evenIfUnknown")};
    run.from = terms["from"].text();
    for (const Json& edit : terms["edits"].children())
        run.edits.push_back(
            {edit["field"].text(), edit["value"].hasValue() ? std::optional(edit["value"].text()) : std::nullopt});
    for (size_t verdict = 0; const Json& count : terms["plan"].children())
        run.plan.counts.at(verdict++) = int(count.integer().value_or(0));
}

} // namespace

RunId RunStore::add(const Run& run) {
    return RunId(*m_database.insert("INSERT INTO runs (queue, title, user, reason, terms, state, live, stop_reason, "
                                    "started_at) VALUES (?, ?, ?, ?, ?, ?, 1, '', ?)",
                                    run.queue, run.title, run.user, run.options.reason, termsOf(run), run.state,
                                    run.startedAt));
}

std::vector<Run> RunStore::runsBetween(RunId first, RunId last) {
    std::vector<Run> runs;
    sql::Rows rows =
        m_database.select("SELECT id, queue, title, user, reason, state, live, stop_reason, started_at, ended_at, "
                          "terms FROM runs WHERE id BETWEEN ? AND ? ORDER BY id DESC",
                          first, last);
    while (rows.next()) {
        Run run{.id = rows.as<RunId>(),
                .queue = rows.as<Queue>(),
                .title = rows.text(),
                .user = rows.text(),
                .options = {.reason = rows.text()},
                .state = rows.as<RunState>(),
                .live = rows.boolean(),
                .stopReason = rows.text(),
                .startedAt = rows.instant(),
                .endedAt = rows.optionalInstant()};
        readTerms(run, Json::parseOrMissing(rows.bytes()));
        for (sql::Rows counts = m_database.select("SELECT outcome, items FROM run_counts WHERE run = ?", run.id);
             counts.next();) {
            const size_t outcome = counts.integer();
            run.outcomes.at(outcome) = counts.number();
        }
        runs.push_back(std::move(run));
    }
    return runs;
}

std::optional<Run> RunStore::find(RunId id) {
    const std::vector<Run> runs = runsBetween(id, id);
    return runs.empty() ? std::nullopt : std::optional(runs.front());
}

std::vector<Run> RunStore::all() {
    return runsBetween(RunId::None, RunId(std::numeric_limits<qint64>::max()));
}

RunState RunStore::stateOf(RunId id) {
    return RunState(*m_database.integer("SELECT state FROM runs WHERE id = ?", id));
}

std::vector<RunId> RunStore::live() {
    std::vector<RunId> ids;
    for (sql::Rows rows = m_database.select("SELECT id FROM runs WHERE live = 1"); rows.next();)
        ids.push_back(rows.as<RunId>());
    return ids;
}

void RunStore::setState(RunId id, RunState state, const QString& stopReason) {
    m_database.run("UPDATE runs SET state = ?, stop_reason = ? WHERE id = ?", state, stopReason, id);
}

void RunStore::setLive(RunId id, bool live, std::optional<Instant> endedAt) {
    m_database.run("UPDATE runs SET live = ?, ended_at = ? WHERE id = ?", live, endedAt, id);
}

ItemId RunStore::add(const StoredItem& item) {
    return ItemId(*m_database.insert("INSERT INTO run_items (run, case_ref, action, reason, outcome, request, alikes, "
                                     "edited_look, edited_target, note) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                                     item.run, item.ref, item.action, item.reason, item.outcome, item.request,
                                     item.alikes, item.editedLook, item.editedTarget, item.note));
}

void RunStore::save(const StoredItem& item) {
    // An item that was read without its payload keeps the stored one.
    m_database.run("UPDATE run_items SET reason = ?, outcome = ?, key = ?, basis = ?, note = ?, "
                   "payload = coalesce(nullif(?, x''), payload) WHERE id = ?",
                   item.reason, item.outcome, item.key, item.basis, item.note, item.payload, item.id);
}

template <class... Values> std::vector<StoredItem> RunStore::select(const QString& rest, const Values&... values) {
    std::vector<StoredItem> items;
    sql::Rows rows =
        m_database.select("SELECT id, run, case_ref, action, reason, outcome, request, alikes, edited_look, "
                          "edited_target, key, basis, note, " +
                              rest,
                          values...);
    while (rows.next())
        items.push_back({rows.as<ItemId>(), rows.as<RunId>(), rows.as<CaseRef>(), rows.as<Action>(), rows.as<Reason>(),
                         rows.as<Outcome>(), rows.as<Print>(), rows.integer(), rows.as<Print>(), rows.as<Print>(),
                         rows.text(), rows.integer(), rows.text(), rows.bytes()});
    return items;
}

StoredItem RunStore::item(ItemId id) {
    return select("payload FROM run_items WHERE id = ?", id).at(0);
}

std::vector<StoredItem> RunStore::items(RunId id) {
    return select("NULL FROM run_items WHERE run = ? ORDER BY id", id);
}

std::vector<StoredItem> RunStore::unfinishedItems(RunId id) {
    return select("NULL FROM run_items WHERE run = ? AND outcome IN (?, ?, ?) ORDER BY id", id, Outcome::Waiting,
                  Outcome::Sent, Outcome::Unknown);
}

std::vector<StoredItem> RunStore::unsettledItems() {
    // The numbers are written out, as in the partial index.
    static_assert(int(Outcome::AwaitingApproval) == 4 && int(Outcome::Unknown) == 5);
    return select("payload FROM run_items WHERE outcome IN (4, 5) "
                  "AND (outcome = 4 OR run NOT IN (SELECT id FROM runs WHERE live = 1))");
}

} // namespace redrive::desk
