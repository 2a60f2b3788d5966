CREATE TABLE store (
    uuid TEXT NOT NULL,
    time_zone TEXT NOT NULL,
    sample INTEGER NOT NULL,
    scheduler_active INTEGER NOT NULL
);

-- An empty hash matches no password.
CREATE TABLE users (
    id {ID},
    name TEXT NOT NULL UNIQUE,
    role INTEGER NOT NULL,
    password_hash TEXT NOT NULL,
    is_local INTEGER NOT NULL,
    removed INTEGER NOT NULL DEFAULT 0
);
INSERT INTO users (name, role, password_hash, is_local) VALUES ('admin', 3, '', 0), ('system', 3, '', 0);

-- The engines that may hold work. Each start has a new random id.
CREATE TABLE engines (
    id BIGINT PRIMARY KEY,
    configuration_print BIGINT NOT NULL
);
