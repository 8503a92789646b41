-- The ids that a station had before it was renamed. A bridge that still sends under one reaches the station.
CREATE TABLE former_station_ids (
    id TEXT PRIMARY KEY,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE
) WITHOUT ROWID;

-- Set on a past season that was kept when this field went on to its next.
ALTER TABLE fields ADD COLUMN season_of TEXT REFERENCES fields ON DELETE SET NULL;
CREATE INDEX past_seasons ON fields (season_of) WHERE season_of NOTNULL;

-- The last day's requests that had an Idempotency-Key and changed something.
CREATE TABLE keyed_requests (
    key BLOB PRIMARY KEY,  -- a digest of the path and the key
    time INTEGER NOT NULL,
    body BLOB NOT NULL,  -- a digest
    reply TEXT  -- NULL if the hub stopped before it had one
) WITHOUT ROWID;
