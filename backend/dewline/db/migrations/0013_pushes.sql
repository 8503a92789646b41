-- A token with a station may send that station's lines, and do nothing else.
ALTER TABLE tokens ADD COLUMN station TEXT REFERENCES stations (id) ON DELETE CASCADE;

-- The last day's posts, so that one that is sent again is stored once.
CREATE TABLE pushes (
    station INTEGER NOT NULL REFERENCES stations ON DELETE CASCADE,
    arrived INTEGER NOT NULL,
    digest BLOB NOT NULL,  -- of its lines, without their secrets
    claimed INTEGER,  -- the time that the sender gave, believed or not
    PRIMARY KEY (station, arrived, digest)
) WITHOUT ROWID;
