-- The server as last seen, the feed's cursor and the revision, by name.
CREATE TABLE facts (name TEXT PRIMARY KEY, value BLOB NOT NULL) WITHOUT ROWID;

-- `summary` is derived from the server's log and can be read from there again. The other columns are this desk's own.
CREATE TABLE cases (
    ref INTEGER PRIMARY KEY,
    queue INTEGER NOT NULL,
    id TEXT NOT NULL,
    first_at INTEGER NOT NULL,
    owner TEXT NOT NULL,
    dismissed_at INTEGER,
    confirmed_at INTEGER,
    edited_look INTEGER NOT NULL,
    edited_target INTEGER NOT NULL,
    doubt_item INTEGER NOT NULL,
    doubt_attempt INTEGER NOT NULL,
    doubt_at INTEGER NOT NULL,
    summary BLOB NOT NULL
);

-- The cases that each revision wrote, and the holds that it took or let go. Other processes follow these.
CREATE TABLE case_changes (revision INTEGER PRIMARY KEY, refs BLOB NOT NULL);
CREATE TABLE hold_changes (revision INTEGER PRIMARY KEY, changes BLOB NOT NULL);

CREATE TABLE case_texts (id {ID}, case_ref INTEGER NOT NULL, large INTEGER NOT NULL, text BLOB NOT NULL);
CREATE INDEX large_case_texts ON case_texts (id) WHERE large = 1;

-- The command-log rows that belong to a case.
CREATE TABLE attempts (
    id INTEGER PRIMARY KEY,
    case_ref INTEGER NOT NULL,
    status INTEGER NOT NULL,
    action TEXT NOT NULL,
    entity TEXT NOT NULL,
    key_state INTEGER NOT NULL,
    key TEXT NOT NULL,
    original_key TEXT NOT NULL,
    method BLOB NOT NULL,
    path TEXT NOT NULL,
    maker TEXT NOT NULL,
    checker TEXT NOT NULL,
    made_at INTEGER NOT NULL,
    checked_at INTEGER,
    status_code INTEGER NOT NULL,
    result BLOB NOT NULL,
    payload BLOB NOT NULL
);
CREATE INDEX attempts_by_case ON attempts (case_ref);

-- Of every success only hashes are kept. New ones are matched in memory, so appending needs no further index.
CREATE TABLE successes (
    id INTEGER PRIMARY KEY,
    key INTEGER NOT NULL,
    target INTEGER NOT NULL,
    look INTEGER NOT NULL,
    made_at INTEGER NOT NULL,
    approved_at INTEGER
);
CREATE INDEX approved_successes ON successes (approved_at) WHERE approved_at IS NOT NULL;

-- The successes that look like some case.
CREATE TABLE looks (
    look INTEGER PRIMARY KEY,
    revision INTEGER NOT NULL,
    successes INTEGER NOT NULL,
    last_success INTEGER NOT NULL,
    last_approved_at INTEGER NOT NULL
);
CREATE INDEX looks_by_revision ON looks (revision);

CREATE TABLE server_changes (id {ID}, kind INTEGER NOT NULL, at INTEGER NOT NULL, user TEXT NOT NULL, title TEXT NOT NULL);
CREATE INDEX server_changes_by_time ON server_changes (at);

-- This desk's changes to the controls that wait for a checker.
CREATE TABLE held_changes (command INTEGER PRIMARY KEY, entry INTEGER NOT NULL);

-- A run is `live` from when a process starts sending it until that process, or the next one to notice, winds it up.
-- One that is `elsewhere` is a copy of another desk's. `changes` counts updates, and `stints` those of `live`, so that a
-- team is told of each.
CREATE TABLE runs (
    id INTEGER PRIMARY KEY,
    queue INTEGER NOT NULL,
    title TEXT NOT NULL,
    user TEXT NOT NULL,
    reason TEXT NOT NULL,
    terms BLOB NOT NULL,
    state INTEGER NOT NULL,
    live INTEGER NOT NULL,
    stop_reason TEXT NOT NULL,
    started_at INTEGER NOT NULL,
    ended_at INTEGER,
    outcomes BLOB NOT NULL,
    elsewhere INTEGER NOT NULL DEFAULT 0,
    changes INTEGER NOT NULL DEFAULT 1,
    shared_changes INTEGER NOT NULL DEFAULT 0,
    stints INTEGER NOT NULL DEFAULT 1,
    shared_stints INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX unshared_runs ON runs (id) WHERE elsewhere = 0 AND (live = 1 OR changes > shared_changes);
CREATE INDEX live_runs ON runs (id) WHERE live = 1;

-- A run's items, packed by the page. `unsettled` says whether any awaits approval or is unknown.
CREATE TABLE run_pages (id INTEGER PRIMARY KEY, run INTEGER NOT NULL, unsettled INTEGER NOT NULL, items BLOB NOT NULL);
CREATE INDEX run_pages_by_run ON run_pages (run);
CREATE INDEX unsettled_run_pages ON run_pages (id) WHERE unsettled = 1;
CREATE TABLE edited_payloads (item INTEGER PRIMARY KEY, payload BLOB NOT NULL);

-- The packed ids of the cases that other desks' runs hold.
CREATE TABLE team_holds (run INTEGER PRIMARY KEY, change INTEGER NOT NULL, ids BLOB NOT NULL);

CREATE TABLE journal (
    id INTEGER PRIMARY KEY,
    at INTEGER NOT NULL,
    user TEXT NOT NULL,
    action TEXT NOT NULL,
    case_ref INTEGER NOT NULL,
    queue TEXT NOT NULL,
    case_id TEXT NOT NULL,
    run INTEGER NOT NULL,
    reason TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    outcome TEXT NOT NULL,
    details TEXT NOT NULL,
    elsewhere INTEGER NOT NULL
);
CREATE INDEX journal_by_case ON journal (case_ref);
CREATE INDEX journal_of_other_runs ON journal (run) WHERE elsewhere = 1;
CREATE TRIGGER journal_is_not_changed BEFORE UPDATE ON journal BEGIN
    SELECT RAISE(ABORT, 'The journal is append-only'); END;
CREATE TRIGGER journal_is_not_cut BEFORE DELETE ON journal BEGIN
    SELECT RAISE(ABORT, 'The journal is append-only'); END;
