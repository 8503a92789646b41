-- A target is known by a short digest of its URL, which is not kept here. A row that still has a target's name as its
-- id gets the digest when the hub next looks at its targets.
ALTER TABLE targets RENAME COLUMN name TO id;

-- The last test.
ALTER TABLE targets ADD COLUMN tested INTEGER;
ALTER TABLE targets ADD COLUMN test_passed INTEGER;
