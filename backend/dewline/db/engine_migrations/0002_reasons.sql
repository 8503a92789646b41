ALTER TABLE asset_runs ADD COLUMN reason TEXT;  -- `message` as JSON for the catalogues, or NULL for plain text
