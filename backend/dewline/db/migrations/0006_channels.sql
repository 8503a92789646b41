-- Room for channels beyond the first four, so that a new one needs no migration. Nothing large is rewritten.

-- The values that `readings` has no column for. observations/chunks.py gives the layout of `data`.
CREATE TABLE more_readings (
    station INTEGER NOT NULL,
    start INTEGER NOT NULL,  -- of a quarter of an hour
    stream INTEGER NOT NULL,
    names TEXT NOT NULL,  -- some of channels.LATER_VALUES, with spaces between
    data BLOB NOT NULL,
    UNIQUE (station, start, stream)
);

ALTER TABLE hours ADD COLUMN more TEXT;  -- JSON: the figures that have no column

ALTER TABLE stations ADD COLUMN channels TEXT NOT NULL DEFAULT '';  -- those in its hours, with spaces between
UPDATE stations SET channels = (
    SELECT iif(count(temperature), 'temperature ', '') || iif(count(humidity), 'humidity ', '')
        || iif(count(soil), 'soil ', '') || iif(count(light), 'light', '')
    FROM hours WHERE station = number
);

-- The CHECK on `channel` goes. SQLite cannot drop one, so the table is replaced.
ALTER TABLE calibrations RENAME TO old_calibrations;
CREATE TABLE calibrations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    channel TEXT NOT NULL,
    since INTEGER NOT NULL,
    offset REAL,
    zero REAL,  -- an analog channel's counts at 0 % and at 100 %
    full REAL,
    UNIQUE (station, channel, since)
);
UPDATE sqlite_sequence SET name = 'calibrations' WHERE name = 'old_calibrations';
INSERT INTO calibrations SELECT * FROM old_calibrations;
DROP TABLE old_calibrations;
