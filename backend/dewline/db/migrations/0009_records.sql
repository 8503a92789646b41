-- Sprays in detail, stages as records, a field's own choices, and the stations that it has had.
ALTER TABLE records ADD COLUMN time TEXT;  -- of a spray: HH:MM by the station's clock
ALTER TABLE records ADD COLUMN product TEXT;
ALTER TABLE records ADD COLUMN spray_kind TEXT;  -- NULL counts as a protectant
ALTER TABLE records ADD COLUMN days INTEGER;  -- the label's interval, if the grower gave it
ALTER TABLE records ADD COLUMN stage_of TEXT;  -- the crop that was seen at `stage`; NULL if a count took the field's
ALTER TABLE records ADD COLUMN from_field INTEGER NOT NULL DEFAULT 0;  -- made by setting the field's `stage`

-- A field's stage had no date, so all that is known is that it holds now. It is dated today, kept within the season.
-- SQLite knows no zones, so today is the latest date that has begun in all of them.
INSERT INTO records (field, kind, date, targets, stage, note, stage_of, from_field)
SELECT id, 'stage', max(min(date('now', '-12 hours'), coalesce(harvest, '9999')), coalesce(planted, '')), '[]', stage,
    '', crop, 1
FROM fields WHERE stage NOTNULL ORDER BY id;
ALTER TABLE fields DROP COLUMN stage;
CREATE INDEX stages_by_field ON records (field, date) WHERE kind = 'stage';

ALTER TABLE fields ADD COLUMN leads TEXT NOT NULL DEFAULT '{}';  -- JSON: the model chosen to lead each target
ALTER TABLE fields ADD COLUMN resistance TEXT NOT NULL DEFAULT 'susceptible';
ALTER TABLE fields ADD COLUMN maturity_group REAL;
ALTER TABLE fields ADD COLUMN soil TEXT;  -- its texture, set to opt in to the water balance

-- `fields.station` is the present one. On `date` the field left `station`, whose hours it keeps before that day.
CREATE TABLE field_moves (
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    date TEXT NOT NULL,
    station TEXT NOT NULL REFERENCES stations (id),
    PRIMARY KEY (field, date)
) WITHOUT ROWID;
CREATE INDEX field_moves_by_station ON field_moves (station);
