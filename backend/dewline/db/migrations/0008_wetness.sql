-- Wet hours from a leaf sensor, from rain, or from a humidity threshold that each station learns.

-- A station still at the first release's default of 90 now learns its threshold. Any other value was set by hand.
ALTER TABLE stations ADD COLUMN wet_rh_by_hand INTEGER NOT NULL DEFAULT 0;
UPDATE stations SET wet_rh_by_hand = wet_rh != 90;
ALTER TABLE stations ADD COLUMN wet_leaf REAL NOT NULL DEFAULT 50;  -- the leaf wetness from which an hour is wet

ALTER TABLE calibrations ADD COLUMN per_tip REAL;  -- mm for each tip of a rain gauge

-- agronomy.hours.Hour explains these.
ALTER TABLE hours ADD COLUMN doubtful INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hours ADD COLUMN imported INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hours ADD COLUMN wet_from TEXT;
ALTER TABLE hours ADD COLUMN wet_rh REAL;
ALTER TABLE hours ADD COLUMN ceiling REAL;
ALTER TABLE hours ADD COLUMN fog_nights INTEGER NOT NULL DEFAULT 0;
ALTER TABLE hours ADD COLUMN leaf_fault TEXT;

-- A failed sensor's values, which hours leave out. The readings stay as they are.
CREATE TABLE exclusions (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    station TEXT NOT NULL REFERENCES stations (id) ON DELETE CASCADE,
    channel TEXT NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    imports TEXT NOT NULL  -- JSON: the ids of the imports that it applies to, besides every live stream
);
