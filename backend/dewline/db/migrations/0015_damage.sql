-- Rows of `blocks` whose data failed its checksum.
CREATE TABLE damaged_blocks (
    stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    start INTEGER,
    stop INTEGER,
    state TEXT,
    data BLOB NOT NULL,
    found INTEGER NOT NULL,
    keeps_readings INTEGER NOT NULL DEFAULT 1,  -- those that it gave are spared when their range is derived again
    PRIMARY KEY (stream, first)
);

-- Finds a stream's newest blocks without reading the others.
CREATE INDEX blocks_by_time ON blocks (stream, stop, start);

-- For a station with misdated readings, the range of the others: see observations/misdated.py.
CREATE TABLE believed_ranges (
    station INTEGER PRIMARY KEY REFERENCES stations ON DELETE CASCADE,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL
);
