-- The one server and tenant that this team works on, set by its first desk.
CREATE TABLE team (only_row INTEGER PRIMARY KEY CHECK (only_row = 1), id TEXT NOT NULL, server TEXT NOT NULL);

-- A desk that works alone numbers its runs below these.
CREATE SEQUENCE run_numbers START 100001;
CREATE SEQUENCE run_changes;

-- Each row is written by the desk that sends the run; the others only ask it to stop. `holds` is the packed ids of
-- the cases that no other desk may send. They lapse some time after `seen_at`.
CREATE TABLE runs (
    id BIGINT PRIMARY KEY,
    desk TEXT NOT NULL,
    change_number BIGINT NOT NULL,
    seen_at TIMESTAMPTZ NOT NULL,
    holds_change BIGINT NOT NULL DEFAULT 0,
    holds BYTEA NOT NULL DEFAULT '',
    asked_state INTEGER,
    asked_by TEXT,
    queue INTEGER NOT NULL,
    title TEXT NOT NULL,
    user_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    terms BYTEA NOT NULL,
    state INTEGER NOT NULL,
    stop_reason TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    outcomes BYTEA NOT NULL
);
CREATE INDEX runs_by_change ON runs (change_number);
CREATE INDEX runs_by_sign_of_life ON runs (seen_at);
CREATE INDEX asked_runs ON runs (desk) WHERE asked_state IS NOT NULL;

-- Operators can add rows, and cannot choose `id`, `database_user` or `stored_at`. `entry` is the desk's own number.
CREATE TABLE journal (
    id BIGINT GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    database_user TEXT NOT NULL DEFAULT session_user,
    stored_at TIMESTAMPTZ NOT NULL DEFAULT now(),
    desk TEXT NOT NULL,
    entry BIGINT NOT NULL,
    at BIGINT NOT NULL,
    user_name TEXT NOT NULL,
    action TEXT NOT NULL,
    queue TEXT NOT NULL,
    case_id TEXT NOT NULL,
    run BIGINT NOT NULL,
    reason TEXT NOT NULL,
    before TEXT NOT NULL,
    after TEXT NOT NULL,
    outcome TEXT NOT NULL,
    details TEXT NOT NULL,
    UNIQUE (desk, entry, at)
);
