-- The water balance, and a station's place for the sun's sake.

ALTER TABLE stations ADD COLUMN elevation REAL;  -- m above sea level
ALTER TABLE stations ADD COLUMN forecast INTEGER NOT NULL DEFAULT 1;  -- 0: its location is never sent anywhere

-- A row for each day of a field that has a soil. agronomy.water_days.WaterDay explains the columns.
CREATE TABLE water (
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    date TEXT NOT NULL,
    provisional INTEGER NOT NULL,
    level TEXT NOT NULL,
    method TEXT,
    et0 REAL,
    etc REAL,
    used REAL,
    rain REAL,
    rain_from TEXT NOT NULL,
    irrigation REAL NOT NULL,
    drained REAL NOT NULL,
    depletion REAL NOT NULL,
    least_depletion REAL NOT NULL,
    total_available REAL NOT NULL,
    readily_available REAL NOT NULL,
    daily_use REAL,
    probe REAL,
    probe_jumped INTEGER NOT NULL,
    seen_until INTEGER,
    days_without_gauge INTEGER,
    recent_et0 TEXT NOT NULL,  -- JSON
    PRIMARY KEY (field, date)
) WITHOUT ROWID;
