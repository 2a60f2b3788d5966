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
    const RunId id =
        run.id != RunId::None
            ? run.id
            : RunId(m_database.integer("SELECT max(id) FROM runs WHERE id < ?", FirstTeamRun).value_or(0) + 1);
    m_database.run("INSERT INTO runs (id, queue, title, user, reason, terms, state, live, stop_reason, started_at, "
                   "outcomes) VALUES (?, ?, ?, ?, ?, ?, ?, 1, '', ?, '[]')",
                   id, run.queue, run.title, run.user, run.options.reason, termsOf(run), run.state, run.startedAt);
    return id;
}

std::vector<Run> RunStore::runsBetween(RunId first, RunId last) {
    std::vector<Run> runs;
    sql::Rows rows = m_database.select(
        "SELECT id, queue, title, user, reason, state, live, stop_reason, started_at, ended_at, "
        "elsewhere, terms, outcomes FROM runs WHERE id BETWEEN ? AND ? ORDER BY started_at DESC, id DESC",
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
                .endedAt = rows.optionalInstant(),
                .elsewhere = rows.boolean()};
        readTerms(run, Json::parseOrMissing(rows.bytes()));
        for (size_t outcome = 0; const Json& count : Json::parseOrMissing(rows.bytes()).children())
            run.outcomes.at(outcome++) = int(count.integer().value_or(0));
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
    m_database.run("UPDATE runs SET changes = changes + 1, state = ?, stop_reason = ? WHERE id = ?", state, stopReason,
                   id);
}

void RunStore::setLive(RunId id, bool live, std::optional<Instant> endedAt) {
    m_database.run("UPDATE runs SET changes = changes + 1, stints = stints + 1, live = ?, ended_at = ? WHERE id = ?",
                   live, endedAt, id);
}

void RunStore::count(RunId id, const OutcomeCounts& more) {
    OutcomeCounts counts = find(id)->outcomes;
    std::ranges::transform(counts, more, counts.begin(), std::plus{});
    m_database.run("UPDATE runs SET changes = changes + 1, outcomes = ? WHERE id = ?", JsonArray::of(counts).text(),
                   id);
}

} // namespace redrive::desk
