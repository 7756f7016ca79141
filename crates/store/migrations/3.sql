-- An imported change is made by an import. Whom its source credits is kept beside that.
ALTER TABLE changes ADD credit_role TEXT;
ALTER TABLE changes ADD credit_name TEXT;
UPDATE changes SET credit_role = role, credit_name = name, role = 'import', name = NULL
WHERE imported AND role != 'import';

-- A JSON object of what a later version has written on the change.
ALTER TABLE changes ADD unknown_keys TEXT;

-- Part of the truth, like the changes. See redaction/mod.rs.
CREATE TABLE redactions (
    json         TEXT PRIMARY KEY,
    is_on_remote INTEGER NOT NULL,
    was_pushed   INTEGER NOT NULL
) WITHOUT ROWID;

INSERT INTO memos SELECT 'sources ' || blob, json FROM sources;
DROP TABLE sources;

-- Finds the links that have ever pointed at a ticket, since a review shows those that were removed.
CREATE INDEX changes_to_links ON changes (field) WHERE field GLOB 'link/*';
