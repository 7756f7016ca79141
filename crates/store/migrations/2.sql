-- For the timeline and the overview. From here on, `names` also holds the UUIDs of notes and
-- attachments, each after a space.

ALTER TABLE tickets ADD starts TEXT;   -- the start date, else the due date
ALTER TABLE tickets ADD due TEXT;
ALTER TABLE tickets ADD resolved INTEGER;
CREATE INDEX tickets_dated ON tickets (starts, key) WHERE starts IS NOT NULL;
CREATE INDEX tickets_flagged ON tickets (key) WHERE blocked;
CREATE INDEX tickets_resolved ON tickets (resolved, project, shelf) WHERE resolved IS NOT NULL;
