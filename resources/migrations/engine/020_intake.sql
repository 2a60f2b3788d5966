INSERT INTO counters (name, value) VALUES ('rejection change', 0);
INSERT INTO settings (name, enabled, number_value, string_value) VALUES ('inbound-retry-count', 1, 5, '');

-- The configured inboxes, with what keeps one from taking files, if anything does. One engine runs each.
CREATE TABLE inboxes (
    name TEXT PRIMARY KEY,
    flow TEXT NOT NULL,
    folder TEXT NOT NULL,
    engine_id BIGINT,
    trouble TEXT NOT NULL DEFAULT ''
);

-- read_to and next_line move in the commit that stores the records before them. A file has a fingerprint once its
-- records may enter. head holds the bytes before its first record, with which any record can be read again.
CREATE TABLE intake_files (
    id {ID},
    inbox TEXT NOT NULL,
    name TEXT NOT NULL,
    stored_name TEXT NOT NULL UNIQUE,
    size BIGINT NOT NULL,
    received_at BIGINT NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,
    finished_at BIGINT,
    fingerprint TEXT NOT NULL DEFAULT '',
    allowed_twice INTEGER NOT NULL DEFAULT 0,
    read_to BIGINT NOT NULL DEFAULT 0,
    next_line BIGINT NOT NULL DEFAULT 1,
    tries INTEGER NOT NULL DEFAULT 0,
    due_at BIGINT,
    trouble TEXT NOT NULL DEFAULT '',
    settings BIGINT NOT NULL DEFAULT 0,
    form {BLOB},
    tally {BLOB},
    head {BLOB}
);
CREATE INDEX intake_files_unfinished ON intake_files (inbox, id) WHERE state < 2;
CREATE INDEX intake_files_by_fingerprint ON intake_files (inbox, fingerprint);

-- One record, or with no byte_offset a whole file. What was sent in its place is in corrected.
-- A handler has yet to take it while handler_due_at is set.
CREATE TABLE rejections (
    id {ID},
    change_number BIGINT NOT NULL,
    file_id BIGINT NOT NULL REFERENCES intake_files (id),
    byte_offset BIGINT,
    line BIGINT NOT NULL,
    size BIGINT NOT NULL,
    cause TEXT NOT NULL,
    column_name TEXT NOT NULL,
    reason TEXT NOT NULL,
    amount TEXT,
    currency TEXT NOT NULL,
    rejected_at BIGINT NOT NULL,
    state INTEGER NOT NULL DEFAULT 0,
    rounds INTEGER NOT NULL DEFAULT 1,
    passes_now INTEGER NOT NULL DEFAULT 0,
    returned_at BIGINT,
    returned_by TEXT NOT NULL DEFAULT '',
    resubmitted_at BIGINT,
    resubmitted_by TEXT NOT NULL DEFAULT '',
    request_key TEXT NOT NULL DEFAULT '',
    transaction_id BIGINT,
    handler TEXT NOT NULL DEFAULT '',
    handler_tries INTEGER NOT NULL DEFAULT 0,
    handler_due_at BIGINT,
    handler_trouble TEXT NOT NULL DEFAULT '',
    corrected {BLOB},
    cells {BLOB} NOT NULL,
    preview {BLOB} NOT NULL
);
CREATE INDEX rejections_by_change ON rejections (change_number);
CREATE INDEX rejections_by_file ON rejections (file_id, state);
CREATE INDEX rejections_to_handle ON rejections (handler_due_at) WHERE handler_due_at IS NOT NULL;
CREATE UNIQUE INDEX rejections_of_files ON rejections (file_id) WHERE byte_offset IS NULL;

-- The originals, which never change.
CREATE TABLE rejection_bytes (
    rejection_id BIGINT PRIMARY KEY REFERENCES rejections (id),
    bytes {BLOB} NOT NULL
);
