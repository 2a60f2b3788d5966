-- One row an attempt. change_number rises in commit order, and a row takes a new one whenever it changes.
CREATE TABLE commands (
    id {ID},
    change_number BIGINT NOT NULL,
    action_name TEXT NOT NULL,
    entity_name TEXT NOT NULL,
    status INTEGER NOT NULL,
    deleted INTEGER NOT NULL DEFAULT 0,
    idempotency_key TEXT NOT NULL,
    original_key TEXT NOT NULL,
    target_id BIGINT NOT NULL,
    maker_id BIGINT NOT NULL,
    made_at BIGINT NOT NULL,
    checker_id BIGINT,
    checked_at BIGINT,
    resource_id BIGINT,
    client_id BIGINT,
    group_id BIGINT,
    savings_id BIGINT,
    currency TEXT,
    status_code INTEGER,
    result {BLOB},
    body {BLOB} NOT NULL
);
CREATE UNIQUE INDEX commands_by_key ON commands (idempotency_key, action_name, entity_name) WHERE deleted = 0;
CREATE UNIQUE INDEX commands_by_change ON commands (change_number);
CREATE INDEX commands_not_processed ON commands (status, id) WHERE status <> 1;
CREATE INDEX commands_freed ON commands (original_key) WHERE idempotency_key <> original_key;

-- Each stretch of history between two starts of a writer. A restored backup lacks the later ones.
CREATE TABLE epochs (
    id {ID},
    token TEXT NOT NULL UNIQUE,
    starts_after BIGINT NOT NULL
);
