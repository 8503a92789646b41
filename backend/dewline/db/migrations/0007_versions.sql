-- Which code made the derived data: see agronomy/versions.py. The first release counts as version 0.
CREATE TABLE derived_versions (hours INTEGER NOT NULL, risk INTEGER NOT NULL);
INSERT INTO derived_versions VALUES (0, 0);
ALTER TABLE risk ADD COLUMN version INTEGER NOT NULL DEFAULT 0;

-- Stations whose risk, and whose hours before `stop`, have yet to be derived again.
CREATE TABLE outdated_stations (
    station TEXT PRIMARY KEY REFERENCES stations (id) ON DELETE CASCADE,
    stop INTEGER NOT NULL
) WITHOUT ROWID;

UPDATE risk_failures SET error = json_object('key', 'risk.field.failed', 'values', json_object('error', error));
