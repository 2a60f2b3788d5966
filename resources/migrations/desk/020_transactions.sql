-- A transaction as the engine's feed last showed it waiting, and its steps, relatives and history as last fetched.
CREATE TABLE transactions (case_ref INTEGER PRIMARY KEY, item BLOB NOT NULL);
-- The same before each edit of its payload, for the journal.
CREATE TABLE unedited_transactions (case_ref INTEGER, edited_in INTEGER, item BLOB NOT NULL, PRIMARY KEY (case_ref, edited_in));
CREATE TABLE transaction_trails (case_ref INTEGER PRIMARY KEY, trail BLOB NOT NULL, parent BLOB NOT NULL);
