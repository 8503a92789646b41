ALTER TABLE asset_runs ADD COLUMN discarded TEXT;  -- JSON: the ids in its range that it was not given
ALTER TABLE asset_runs ADD COLUMN piece TEXT;  -- JSON, for a run of a backfill: the piece's `extras`
-- Only runs that wrote something have a row.
CREATE TABLE asset_logs (
    run INTEGER PRIMARY KEY,
    job TEXT NOT NULL,
    text TEXT NOT NULL
);
-- What backfills have yet to do. A piece is deleted in the transaction that commits its run.
CREATE TABLE asset_pieces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,  -- never reused, so a run of a cancelled backfill deletes no later piece
    job TEXT NOT NULL,
    extras TEXT NOT NULL  -- JSON: for each asset's URI, the extra of the event to give, or null for its newest event
);
