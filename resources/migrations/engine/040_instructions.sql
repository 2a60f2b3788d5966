-- Days are Julian day numbers here, since the job compares and indexes millions of them.
-- next_due is the earliest due date that no run has finished with. It is NULL unless the instruction is active.
CREATE TABLE standing_instructions (
    id {ID},
    from_account_id BIGINT NOT NULL REFERENCES savings_accounts (id),
    to_account_id BIGINT NOT NULL REFERENCES savings_accounts (id),
    priority INTEGER NOT NULL,
    status INTEGER NOT NULL,
    next_due INTEGER,
    frequency INTEGER NOT NULL,
    recurrence_interval INTEGER NOT NULL,
    on_day INTEGER NOT NULL,
    on_month INTEGER NOT NULL,
    valid_from INTEGER NOT NULL,
    valid_till INTEGER,
    amount TEXT NOT NULL,
    currency TEXT NOT NULL,
    name TEXT NOT NULL UNIQUE
);
CREATE INDEX standing_instructions_by_due ON standing_instructions (next_due, from_account_id, priority)
    WHERE next_due IS NOT NULL;

-- One row an attempt. `failure` counts a due date's failures from 1, and is 0 for its payment: that row is the claim,
-- and the unique index lets a date have one. The day leads the index so that each day's rows lie together.
CREATE TABLE instruction_history (
    id {ID},
    due_day INTEGER NOT NULL,
    instruction_id BIGINT NOT NULL,
    failure INTEGER NOT NULL,
    run_id BIGINT,
    user_id BIGINT,
    made_at BIGINT NOT NULL,
    business_day INTEGER NOT NULL,
    attempted TEXT NOT NULL,
    moved TEXT,
    error_code TEXT,
    error TEXT
);
CREATE UNIQUE INDEX instruction_claims ON instruction_history (due_day, instruction_id, failure);

-- Every due day that the history has, with how many instructions were paid for it and how many failed at least once.
CREATE TABLE instruction_days (due_day INTEGER PRIMARY KEY, paid BIGINT NOT NULL, failed BIGINT NOT NULL);

-- The due dates that failed or were missed. change_number rises in commit order.
CREATE TABLE instruction_cases (
    instruction_id BIGINT NOT NULL,
    due_day INTEGER NOT NULL,
    amount TEXT NOT NULL,
    paid INTEGER NOT NULL,
    change_number BIGINT NOT NULL,
    PRIMARY KEY (instruction_id, due_day)
);
CREATE INDEX instruction_cases_by_change ON instruction_cases (change_number);
INSERT INTO counters (name, value) VALUES ('instruction change', 0);

CREATE TABLE instruction_runs (
    id BIGINT PRIMARY KEY,
    business_day INTEGER NOT NULL,
    trigger_type TEXT NOT NULL,
    started_at BIGINT NOT NULL,
    ended_at BIGINT,
    chunk_size INTEGER NOT NULL,
    workers INTEGER NOT NULL,
    due BIGINT NOT NULL,
    handled BIGINT NOT NULL DEFAULT 0,
    paid BIGINT NOT NULL DEFAULT 0,
    failed BIGINT NOT NULL DEFAULT 0,
    missed BIGINT NOT NULL DEFAULT 0
);

CREATE TABLE instruction_run_amounts (
    run_id BIGINT NOT NULL,
    currency TEXT NOT NULL,
    paid TEXT NOT NULL,
    failed TEXT NOT NULL,
    PRIMARY KEY (run_id, currency)
);

-- What is left of the run under way: ranges of source accounts.
CREATE TABLE instruction_partitions (
    id {ID},
    run_id BIGINT NOT NULL,
    after_account BIGINT NOT NULL,
    last_account BIGINT NOT NULL
);

INSERT INTO jobs (short_name, display_name) VALUES ('STI_EXEC', 'Execute Standing Instruction');
INSERT INTO settings (name, enabled, number_value, string_value) VALUES
    ('standing-instructions-partition-size', 1, 25000, ''),
    ('standing-instructions-chunk-size', 1, 25000, ''),
    ('standing-instructions-workers', 1, 2, '');
