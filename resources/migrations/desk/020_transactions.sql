-- A transaction as the engine's feed last showed it waiting, and its steps, relatives and history as last fetched.
CREATE TABLE transactions (case_ref INTEGER PRIMARY KEY, item BLOB NOT NULL);
CREATE TABLE transaction_trails (case_ref INTEGER PRIMARY KEY, trail BLOB NOT NULL, parent BLOB NOT NULL);
