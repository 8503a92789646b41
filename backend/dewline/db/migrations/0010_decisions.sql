-- A row for each target and day. The `advice` job keeps them.
CREATE TABLE decisions (
    field TEXT NOT NULL REFERENCES fields ON DELETE CASCADE,
    date TEXT NOT NULL,
    target TEXT NOT NULL,
    level TEXT NOT NULL,
    model TEXT,  -- the one that leads; NULL for a target that is only counted
    cover TEXT NOT NULL,  -- none, covered or ended
    covered_until TEXT,
    decision TEXT NOT NULL,  -- JSON of agronomy.decisions.Decision, which is also what the next day starts from
    version INTEGER NOT NULL,  -- agronomy.versions.RISK
    UNIQUE (field, target, date)
);
