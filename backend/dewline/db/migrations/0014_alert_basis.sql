-- A digest of the records and choices that an alert's level rests on. When it changes, no earlier level is held.
ALTER TABLE alerts ADD COLUMN basis TEXT;

-- It closed because the trouble was over, and not because its field ended or it is no longer watched.
ALTER TABLE alerts ADD COLUMN cleared INTEGER NOT NULL DEFAULT 0;
UPDATE alerts SET cleared = current = 'low', snoozed_until = NULL WHERE closed IS NOT NULL;
