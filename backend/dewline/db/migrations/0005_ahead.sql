-- What may come: tonight's outlook and the forecast. Nothing here is ever read into the observed risk.

CREATE TABLE outlooks (
    station TEXT PRIMARY KEY REFERENCES stations (id) ON DELETE CASCADE,
    basis TEXT NOT NULL,  -- what it was made from; it is made again when this changes
    outlook TEXT NOT NULL  -- JSON: agronomy.outlook.Outlook
);

CREATE TABLE forecasts (
    place TEXT PRIMARY KEY,  -- rounded coordinates, which neighbouring stations share
    fetched INTEGER,
    problem TEXT,  -- why the last try failed
    points TEXT NOT NULL DEFAULT '[]'  -- JSON: [time, temperature, humidity] for each hour
);

CREATE TABLE ahead (
    field TEXT PRIMARY KEY REFERENCES fields ON DELETE CASCADE,
    place TEXT NOT NULL,
    fetched INTEGER NOT NULL,  -- when the forecast behind it was
    days TEXT NOT NULL  -- JSON
);
