-- Stations, their raw lines, and what is derived from those up to the hour.
-- Times are milliseconds since the epoch, UTC. A range runs from `start` up to, but not including, `stop`.

CREATE TABLE stations (
    number INTEGER PRIMARY KEY,  -- stands for the id in `readings` and `hours`, where bytes count
    id TEXT NOT NULL UNIQUE,
    zone TEXT NOT NULL,
    wet_rh REAL NOT NULL DEFAULT 90,
    columns TEXT,  -- these three say how to read another sketch's lines on a live port
    units TEXT,
    scale TEXT,
    latitude REAL,  -- set to opt in to the forecast
    longitude REAL,
    simulated INTEGER NOT NULL DEFAULT 0,
    started INTEGER NOT NULL DEFAULT 0,  -- has had a reading, and so its first field
    generation TEXT NOT NULL DEFAULT (hex(randomblob(6)))  -- changes when cached readings become wrong
);

CREATE TABLE calibrations (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    channel TEXT NOT NULL CHECK (channel IN ('temperature', 'humidity', 'soil', 'light')),
    since INTEGER NOT NULL,
    offset REAL,  -- temperature and humidity
    zero REAL,  -- soil and light: the counts at 0 % and at 100 %
    full REAL,
    UNIQUE (station, channel, since)
);

CREATE TABLE streams (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    station TEXT NOT NULL REFERENCES stations (id),
    key TEXT NOT NULL,  -- the bridge's name for the stream
    name TEXT NOT NULL,  -- the file's name, or the bridge's host
    decoding TEXT NOT NULL,
    interval INTEGER NOT NULL,
    created INTEGER NOT NULL,  -- these two by the hub's clock
    received INTEGER NOT NULL,
    boot_id TEXT,  -- NULL for an imported file
    clock_offset INTEGER,  -- the true time less the monotonic time, as far as it is known
    clock_synced INTEGER NOT NULL DEFAULT 0,
    lines INTEGER NOT NULL DEFAULT 0,
    rejected INTEGER NOT NULL DEFAULT 0,
    last INTEGER NOT NULL DEFAULT 0,  -- the highest line number; above `lines` when some are missing
    board_boot INTEGER,  -- the Arduino's boot counter in the last frame, and how often it has changed
    restarts INTEGER NOT NULL DEFAULT 0,
    start INTEGER,
    stop INTEGER,
    report TEXT,  -- JSON: the bridge's last word on its health, or the account of an import
    UNIQUE (station, key)
);

-- Live lines, until `tidy` merges them into blocks. `time` is as stamped, before any clock repair.
CREATE TABLE lines (
    stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    n INTEGER NOT NULL,
    time INTEGER NOT NULL,
    mono INTEGER NOT NULL,
    synced INTEGER NOT NULL,
    data BLOB NOT NULL,
    PRIMARY KEY (stream, n)
) WITHOUT ROWID;

-- Lines `first` to `last` with no hole, compressed as store/packing.py describes.
CREATE TABLE blocks (
    stream INTEGER NOT NULL REFERENCES streams ON DELETE CASCADE,
    first INTEGER NOT NULL,
    last INTEGER NOT NULL,
    start INTEGER,  -- NULL when the block has no reading
    stop INTEGER,
    state TEXT,  -- the decoder's state before the first line
    data BLOB NOT NULL,
    PRIMARY KEY (stream, first)
);

-- Uncalibrated, in hundredths or counts. The values are part of the key, which makes an equal reading a
-- duplicate; a key cannot be NULL, so a missing value is -1, or -32768 for temperature.
CREATE TABLE readings (
    station INTEGER NOT NULL,
    time INTEGER NOT NULL,
    temperature INTEGER NOT NULL,
    humidity INTEGER NOT NULL,
    soil INTEGER NOT NULL,
    light INTEGER NOT NULL,
    soil_raw INTEGER NOT NULL,
    light_raw INTEGER NOT NULL,
    stream INTEGER NOT NULL,
    n INTEGER NOT NULL,
    PRIMARY KEY (station, time, temperature, humidity, soil, light, soil_raw, light_raw)
) WITHOUT ROWID;

-- Ranges whose readings must be derived again. Kept here so that an interrupted repair goes on by itself.
CREATE TABLE stale_ranges (
    id INTEGER PRIMARY KEY,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL
);

-- Calibrated and checked. The columns are those of agronomy.hours.Hour.
CREATE TABLE hours (
    station INTEGER NOT NULL REFERENCES stations ON DELETE CASCADE,
    time INTEGER NOT NULL,
    temperature REAL, temperature_min REAL, temperature_max REAL, temperature_q3 REAL,
    humidity REAL, humidity_min REAL, humidity_max REAL, humidity_median REAL,
    soil REAL, soil_min REAL, soil_max REAL,
    light REAL, light_min REAL, light_max REAL,
    wet INTEGER,
    temperature_coverage REAL NOT NULL,
    humidity_coverage REAL NOT NULL,
    readings INTEGER NOT NULL,
    blanks INTEGER NOT NULL,
    spikes INTEGER NOT NULL,
    frost_jumps INTEGER NOT NULL,
    soil_beyond INTEGER NOT NULL,
    stuck INTEGER NOT NULL,
    PRIMARY KEY (station, time)
) WITHOUT ROWID;

CREATE TABLE findings (
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    kind TEXT NOT NULL,
    severity TEXT NOT NULL,
    "values" TEXT NOT NULL,
    PRIMARY KEY (station, kind)
) WITHOUT ROWID;

-- The newest messages that were no raw event. The highest id says how many there have been.
CREATE TABLE set_aside (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    time INTEGER NOT NULL,
    reason TEXT NOT NULL,
    size INTEGER NOT NULL,
    body BLOB NOT NULL
);
