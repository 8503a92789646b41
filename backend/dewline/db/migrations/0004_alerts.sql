-- Alerts, and what is still to be sent of them. No target's URL is kept here, nor anything derived from its secrets.

CREATE TABLE alerts (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    key TEXT NOT NULL,  -- names the trouble, and stays the same while it lasts
    kind TEXT NOT NULL,
    station TEXT REFERENCES stations (id) ON DELETE CASCADE,
    field TEXT,
    subject TEXT NOT NULL,  -- these two are JSON, worded when shown: whom it concerns, and the sentences
    details TEXT NOT NULL,
    level TEXT NOT NULL,  -- as held; 'low' while the trouble is too new to raise
    current TEXT NOT NULL,  -- as last seen
    "left" TEXT NOT NULL,  -- JSON: when each level was last left
    since INTEGER NOT NULL,
    updated INTEGER NOT NULL,
    closed INTEGER,
    acknowledged INTEGER,
    snoozed_until INTEGER
);
CREATE UNIQUE INDEX alerts_standing ON alerts (key) WHERE closed IS NULL;
CREATE INDEX alerts_closed ON alerts (closed) WHERE closed IS NOT NULL;

CREATE TABLE targets (
    name TEXT PRIMARY KEY,  -- the URL's scheme, numbered from the second of its kind
    delivered INTEGER,
    tried INTEGER,
    failures INTEGER NOT NULL DEFAULT 0,
    problem TEXT,  -- JSON: a sentence of Dewline's own
    dropped INTEGER NOT NULL DEFAULT 0
) WITHOUT ROWID;

-- A target is owed only the newest word on each topic.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    target TEXT NOT NULL REFERENCES targets ON DELETE CASCADE,
    topic TEXT NOT NULL,
    time INTEGER NOT NULL,
    urgency INTEGER NOT NULL,
    title TEXT NOT NULL,  -- these two are JSON
    lines TEXT NOT NULL,
    page TEXT NOT NULL,
    UNIQUE (target, topic)
);
