-- Who may use the API. Only hashes are kept, so a copy of the database lets nobody in.

CREATE TABLE password (
    id INTEGER PRIMARY KEY CHECK (id = 1),
    hash TEXT NOT NULL
);

CREATE TABLE logins (
    hash BLOB PRIMARY KEY,
    expires INTEGER NOT NULL
) WITHOUT ROWID;

CREATE TABLE tokens (
    name TEXT PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    read_only INTEGER NOT NULL,
    created INTEGER NOT NULL
) WITHOUT ROWID;
