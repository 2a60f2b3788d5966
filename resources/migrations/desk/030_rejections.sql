-- Each rejected message as the engine's feed last gave it.
CREATE TABLE rejections (case_ref INTEGER PRIMARY KEY, file_id INTEGER NOT NULL, item BLOB NOT NULL);
CREATE INDEX rejections_by_file ON rejections (file_id);

-- This desk's repairs: the changed cells, by column.
CREATE TABLE repairs (case_ref INTEGER PRIMARY KEY, cells BLOB NOT NULL);
