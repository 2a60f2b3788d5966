INSERT INTO counters (name, value) VALUES ('reply change', 0);

-- A request that awaits its reply. It is stored before the request leaves, and kept so that a late or repeated reply
-- is known. Of a step's waits, the newest counts.
CREATE TABLE reply_waits (
    id {ID},
    correlation_id TEXT NOT NULL UNIQUE,
    transaction_id BIGINT NOT NULL,
    step TEXT NOT NULL,
    idempotency_key TEXT NOT NULL,
    payload_print BIGINT NOT NULL,
    opened_at BIGINT NOT NULL,
    stage INTEGER NOT NULL,
    repeated INTEGER NOT NULL DEFAULT 0,
    extensions INTEGER NOT NULL DEFAULT 0,
    deadline BIGINT,
    kafka_partition BIGINT,
    kafka_offset BIGINT,
    reply_id BIGINT,
    suspect_id BIGINT,
    note TEXT NOT NULL DEFAULT ''
);
CREATE INDEX reply_waits_by_transaction ON reply_waits (transaction_id, id);

-- Replies as they came. A stray is one that no wait could take: it has a print, by which its repeats are known, a
-- change number, and no wait until an operator matches it. transaction_id is the one that it seems to be about.
CREATE TABLE replies (
    id {ID},
    wait_id BIGINT,
    stray_print BIGINT,
    change_number BIGINT,
    transaction_id BIGINT,
    cause TEXT NOT NULL DEFAULT '',
    reason TEXT NOT NULL DEFAULT '',
    matched_by TEXT NOT NULL DEFAULT '',
    matched_at BIGINT,
    correlation_id TEXT NOT NULL,
    source TEXT NOT NULL,
    route INTEGER NOT NULL,
    received_at BIGINT NOT NULL,
    body {BLOB} NOT NULL
);
CREATE INDEX replies_by_wait ON replies (wait_id);
CREATE INDEX replies_by_change ON replies (change_number) WHERE change_number IS NOT NULL;
CREATE UNIQUE INDEX replies_by_print ON replies (stray_print) WHERE stray_print IS NOT NULL;

-- The records that strays name, and those that overdue waits are about.
CREATE TABLE stray_names (
    name TEXT NOT NULL,
    reply_id BIGINT NOT NULL,
    PRIMARY KEY (name, reply_id)
);
CREATE TABLE overdue_names (
    name TEXT NOT NULL,
    wait_id BIGINT NOT NULL,
    PRIMARY KEY (name, wait_id)
);

-- When an engine first read Kafka for this store. What the topics held long before is no reply to it.
CREATE TABLE kafka_start (
    started_at BIGINT NOT NULL
);
