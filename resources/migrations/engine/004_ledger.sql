CREATE TABLE clients (
    id {ID},
    display_name TEXT NOT NULL,
    first_name TEXT NOT NULL,
    last_name TEXT NOT NULL,
    mobile TEXT NOT NULL,
    external_id TEXT,
    submitted_on TEXT NOT NULL,
    activated_on TEXT
);
CREATE UNIQUE INDEX clients_by_external_id ON clients (external_id) WHERE external_id IS NOT NULL;

-- Level 1 is a centre, and level 2 a group.
CREATE TABLE client_groups (
    id {ID},
    level INTEGER NOT NULL,
    name TEXT NOT NULL,
    external_id TEXT UNIQUE,
    submitted_on TEXT NOT NULL,
    activated_on TEXT,
    UNIQUE (level, name)
);

CREATE TABLE savings_products (
    id {ID},
    name TEXT NOT NULL,
    currency TEXT NOT NULL
);
INSERT INTO savings_products (name, currency) VALUES ('Savings', 'USD');

CREATE TABLE savings_accounts (
    id {ID},
    client_id BIGINT NOT NULL REFERENCES clients (id),
    product_id BIGINT NOT NULL REFERENCES savings_products (id),
    external_id TEXT UNIQUE,
    submitted_on TEXT NOT NULL,
    approved_on TEXT,
    activated_on TEXT,
    balance TEXT NOT NULL
);

-- These two have no foreign keys. Their only writer holds the accounts already, and accounts are never deleted.
CREATE TABLE savings_transactions (
    id {ID},
    account_id BIGINT NOT NULL,
    type INTEGER NOT NULL,
    date TEXT NOT NULL,
    amount TEXT NOT NULL,
    running_balance TEXT NOT NULL
);
-- In volumes of 65,536 rows, so that new rows change only the last pages, whichever accounts they are for.
CREATE INDEX savings_transactions_by_account ON savings_transactions ((id / 65536), account_id);

CREATE TABLE account_transfers (
    id {ID},
    from_account_id BIGINT NOT NULL,
    to_account_id BIGINT NOT NULL,
    date TEXT NOT NULL,
    amount TEXT NOT NULL,
    description TEXT NOT NULL
);
