-- No table has a secondary index: each would add a page to every commit, on an SD card.
CREATE TABLE asset_schema (version INTEGER NOT NULL);
INSERT INTO asset_schema VALUES (0);
CREATE TABLE asset_events (
    id INTEGER PRIMARY KEY,  -- only grows, because the newest event is never pruned
    asset TEXT NOT NULL,
    time INTEGER NOT NULL,
    extra TEXT NOT NULL,
    job TEXT,
    run INTEGER
);
CREATE TABLE asset_runs (
    id INTEGER PRIMARY KEY,
    job TEXT NOT NULL,
    cause TEXT NOT NULL,
    state TEXT NOT NULL,
    started INTEGER NOT NULL,
    finished INTEGER NOT NULL,
    message TEXT NOT NULL,
    events INTEGER NOT NULL,
    after INTEGER NOT NULL,
    upto INTEGER NOT NULL,
    assets TEXT NOT NULL,
    inlets TEXT NOT NULL
);
CREATE TABLE asset_jobs (
    name TEXT PRIMARY KEY,
    state TEXT NOT NULL  -- JSON of rules.JobState. Without a rowid it would overflow a small page of an index
);
