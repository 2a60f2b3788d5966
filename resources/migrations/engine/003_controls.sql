CREATE TABLE settings (
    name TEXT PRIMARY KEY,
    enabled INTEGER NOT NULL,
    number_value BIGINT NOT NULL DEFAULT 0,
    date_value TEXT,
    string_value TEXT NOT NULL
);
INSERT INTO settings (name, enabled, string_value) VALUES
    ('maker-checker', 0, ''),
    ('enable-same-maker-checker', 0, ''),
    ('enable-business-date', 1, ''),
    ('enable-automatic-cob-date-adjustment', 1, ''),
    ('idempotency-recoverable-error-codes', 1,
     'error.msg.clients.activationDate.in.the.future,error.msg.group.activationDate.in.the.future');

INSERT INTO settings (name, enabled, number_value, string_value) VALUES
    ('command-retention-days', 0, 365, ''),
    ('transaction-retention-days', 0, 365, '');

CREATE TABLE business_dates (
    type TEXT PRIMARY KEY,
    date TEXT NOT NULL
);

-- The permissions whose commands wait for a checker while maker-checker is on.
CREATE TABLE checked_permissions (code TEXT PRIMARY KEY);

-- A job is active while it has a next run.
CREATE TABLE jobs (
    short_name TEXT PRIMARY KEY,
    display_name TEXT NOT NULL,
    next_run_at BIGINT
);
INSERT INTO jobs (short_name, display_name) VALUES
    ('BDT_INC1', 'Increase Business Date by 1 day'),
    ('BDT_COB1', 'Increase COB Date by 1 day');

CREATE TABLE job_runs (
    short_name TEXT NOT NULL REFERENCES jobs (short_name),
    version BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT NOT NULL,
    trigger_type TEXT NOT NULL,
    error TEXT NOT NULL,
    PRIMARY KEY (short_name, version)
);
