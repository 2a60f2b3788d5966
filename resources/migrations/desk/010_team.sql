-- How many attempts of any outcome the server logged in each minute since 1970.
CREATE TABLE traffic (minute INTEGER PRIMARY KEY, attempts INTEGER NOT NULL);

-- A note is on a case, or on a cause when `case_ref` is 0.
CREATE TABLE notes (
    id {ID},
    queue INTEGER NOT NULL,
    case_ref INTEGER NOT NULL,
    cause TEXT NOT NULL,
    at INTEGER NOT NULL,
    user TEXT NOT NULL,
    text TEXT NOT NULL
);
CREATE INDEX notes_by_subject ON notes (case_ref, cause);

CREATE TABLE cause_owners (queue INTEGER, cause TEXT, owner TEXT NOT NULL, PRIMARY KEY (queue, cause)) WITHOUT ROWID;

CREATE TABLE saved_views (
    queue INTEGER,
    name TEXT COLLATE NOCASE,
    filter TEXT NOT NULL,
    PRIMARY KEY (queue, name)
) WITHOUT ROWID;
