-- Fields, what people record about them, and the risk that is derived for them. Days are ISO dates in the
-- station's zone.

CREATE TABLE fields (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    crop TEXT NOT NULL,
    planted TEXT,  -- both NULL until the field is confirmed
    harvest TEXT,
    stage TEXT,
    use TEXT NOT NULL DEFAULT 'grain',
    CHECK ((planted IS NULL) = (harvest IS NULL))
) WITHOUT ROWID;
CREATE INDEX fields_by_station ON fields (station);

CREATE TABLE records (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    kind TEXT NOT NULL,
    date TEXT NOT NULL,
    targets TEXT NOT NULL,  -- JSON list: what a spray was against, what was counted, or the models of a biofix
    value REAL,
    stage TEXT,  -- the growth stage at the time of a count
    note TEXT NOT NULL
);
CREATE INDEX records_by_field ON records (field, date);

-- A row for each model and day.
CREATE TABLE risk (
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    model TEXT NOT NULL,
    date TEXT NOT NULL,
    job TEXT NOT NULL,  -- the job that keeps this row
    value REAL,
    total REAL,
    level TEXT NOT NULL,
    provisional INTEGER NOT NULL,
    at_least INTEGER NOT NULL,
    counted TEXT,  -- JSON: the reason, when a scouting count has raised the level
    verdict TEXT NOT NULL,  -- JSON of agronomy.verdicts.Verdict, which is about the weather alone
    state TEXT NOT NULL,  -- JSON: what the next day starts from
    UNIQUE (field, model, date)
);

CREATE TABLE risk_failures (
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    job TEXT NOT NULL,
    error TEXT NOT NULL,
    PRIMARY KEY (field, job)
) WITHOUT ROWID;

-- Where each field stands by its newest data. The present time is applied on reading, by store/advice.py.
CREATE TABLE advice (
    field TEXT PRIMARY KEY REFERENCES fields ON DELETE CASCADE,
    made INTEGER NOT NULL,  -- when the run of the advice job that wrote this began
    levels TEXT NOT NULL,  -- JSON: just enough of `body` to sort fields by
    body TEXT NOT NULL
);

-- The median of each station's last few minutes.
CREATE TABLE conditions (
    station TEXT PRIMARY KEY REFERENCES stations (id) ON DELETE CASCADE,
    time INTEGER NOT NULL,
    temperature REAL,
    humidity REAL,
    soil REAL,
    light REAL
) WITHOUT ROWID;

-- Each crop's files as they were when its risk was last worked out.
CREATE TABLE crop_versions (
    crop TEXT PRIMARY KEY,
    fingerprint TEXT NOT NULL
) WITHOUT ROWID;
