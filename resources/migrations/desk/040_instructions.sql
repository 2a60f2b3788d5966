-- What the server says of each case in Instructions, as JSON.
CREATE TABLE unpaid_dates (case_ref INTEGER PRIMARY KEY, record BLOB NOT NULL);
