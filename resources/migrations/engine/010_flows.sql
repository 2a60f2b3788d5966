-- Numbers that only rise: the last id of a table, and the last change of a feed.
CREATE TABLE counters (
    name TEXT PRIMARY KEY,
    value BIGINT NOT NULL
);
INSERT INTO counters (name, value) VALUES ('transaction', 0), ('transaction change', 0);

-- The counters as each epoch found them.
CREATE TABLE epoch_counters (
    epoch_id BIGINT NOT NULL,
    name TEXT NOT NULL,
    value BIGINT NOT NULL,
    PRIMARY KEY (name, epoch_id)
);

-- version rises with every save. change_number is set once a transaction has needed attention, and puts it in the
-- feed. Phases from 20 are closed. progress is a packed record, absent until there is something to say.
-- On PostgreSQL, engine_id is the engine whose call is under way.
CREATE TABLE flow_transactions (
    id {ID},
    version BIGINT NOT NULL DEFAULT 1,
    change_number BIGINT,
    flow TEXT NOT NULL,
    step TEXT NOT NULL,
    phase INTEGER NOT NULL,
    due_at BIGINT,
    engine_id BIGINT,
    parent_id BIGINT,
    order_key TEXT,
    request_key TEXT,
    source TEXT NOT NULL,
    maker TEXT NOT NULL,
    token BIGINT NOT NULL,
    started_at BIGINT NOT NULL,
    changed_at BIGINT,
    progress {BLOB}
);
CREATE INDEX flow_transactions_due ON flow_transactions (flow, step, due_at) WHERE due_at IS NOT NULL;
CREATE INDEX flow_transactions_by_change ON flow_transactions (change_number) WHERE change_number IS NOT NULL;
CREATE INDEX flow_transactions_by_parent ON flow_transactions (parent_id, phase) WHERE parent_id IS NOT NULL;
CREATE INDEX flow_transactions_in_order ON flow_transactions (flow, order_key, id)
    WHERE order_key IS NOT NULL AND phase < 20;
CREATE UNIQUE INDEX flow_transactions_by_key ON flow_transactions (flow, request_key) WHERE request_key IS NOT NULL;

-- Apart, since each save rewrites a transaction's whole row.
CREATE TABLE flow_payloads (
    id {ID},
    payload {BLOB} NOT NULL
);

-- Each flow's steps as the last engine to start had them.
CREATE TABLE flow_layouts (
    flow TEXT PRIMARY KEY,
    steps TEXT NOT NULL
);

-- Every call with its answer, what a policy decided, and what operators did. Append-only.
CREATE TABLE flow_events (
    id {ID},
    transaction_id BIGINT NOT NULL,
    happened_at BIGINT NOT NULL,
    kind INTEGER NOT NULL,
    step TEXT NOT NULL,
    title TEXT NOT NULL,
    note TEXT NOT NULL,
    user_name TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    status_code INTEGER NOT NULL,
    body {BLOB} NOT NULL
);
CREATE INDEX flow_events_by_transaction ON flow_events (transaction_id);
