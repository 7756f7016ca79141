-- The truth: an append-only set of changes to subjects (tickets and projects).

CREATE TABLE subjects (
    key  INTEGER PRIMARY KEY,
    guid TEXT NOT NULL UNIQUE,
    kind TEXT NOT NULL
);

CREATE TABLE changes (
    seq      INTEGER PRIMARY KEY,  -- order of arrival in this file
    subject  INTEGER NOT NULL,
    id       BLOB NOT NULL,        -- 16 bytes
    field    TEXT NOT NULL,
    value    TEXT NOT NULL,        -- JSON
    at       INTEGER NOT NULL,     -- milliseconds since 1970
    step     INTEGER NOT NULL,
    role     TEXT NOT NULL,
    name     TEXT,
    command  INTEGER NOT NULL,
    imported INTEGER NOT NULL,
    undoes   INTEGER,
    replaces BLOB NOT NULL,        -- ids, end to end
    here     INTEGER NOT NULL,     -- a command in this clone made it
    shared   INTEGER NOT NULL,     -- it was read from the remote; see exchange.rs
    UNIQUE (subject, id)
);
CREATE INDEX changes_by_command ON changes (command);

-- Derived from the changes, and rebuilt from them on demand.

CREATE TABLE commands (
    seq    INTEGER PRIMARY KEY,
    id     INTEGER NOT NULL UNIQUE,
    role   TEXT NOT NULL,
    name   TEXT,
    undoes INTEGER,
    at     INTEGER NOT NULL,
    here   INTEGER NOT NULL
);
CREATE INDEX commands_undone ON commands (undoes) WHERE undoes IS NOT NULL;

CREATE TABLE projects (key INTEGER PRIMARY KEY, json TEXT NOT NULL);

-- Narrow, so that a scan of 100,000 rows is short.
CREATE TABLE tickets (
    key      INTEGER PRIMARY KEY,
    project  INTEGER NOT NULL,
    prefix   TEXT NOT NULL,
    number   INTEGER NOT NULL,
    shelf    INTEGER NOT NULL,     -- 0 on the board, 1 archived, 2 trashed
    stage    INTEGER NOT NULL,     -- the status, in the order that lists show
    type     INTEGER NOT NULL,
    priority INTEGER NOT NULL,
    rank     REAL NOT NULL,
    awaiting INTEGER,              -- since when
    created  INTEGER NOT NULL,
    updated  INTEGER NOT NULL,
    title    TEXT NOT NULL,        -- in lower case
    offered  INTEGER NOT NULL,     -- see ready.rs
    ready    INTEGER NOT NULL,
    held     INTEGER,              -- when its holder last wrote
    blocked  INTEGER NOT NULL
);
CREATE INDEX tickets_by_place ON tickets (shelf, stage, rank, key, project, type, priority);
CREATE INDEX tickets_by_number ON tickets (number, prefix, shelf, stage, project, type, priority);
CREATE INDEX tickets_by_creation ON tickets (shelf, created, key, stage, project, type, priority);
CREATE INDEX tickets_by_update ON tickets (shelf, updated, key, stage, project, type, priority);
CREATE INDEX tickets_awaiting ON tickets (awaiting) WHERE awaiting IS NOT NULL;
CREATE INDEX tickets_ready ON tickets (stage, priority, rank, key, shelf, project, held, ready) WHERE ready;

-- Those with an unfinished blocker, of their own or of an ancestor.
CREATE TABLE gated (ticket INTEGER PRIMARY KEY);

CREATE TABLE cards (key INTEGER PRIMARY KEY, json TEXT NOT NULL);

CREATE TABLE counts (
    project INTEGER NOT NULL,
    shelf   INTEGER NOT NULL,
    stage   INTEGER NOT NULL,
    n       INTEGER NOT NULL,
    PRIMARY KEY (project, shelf, stage)
) WITHOUT ROWID;

-- The highest number that each prefix ever had.
CREATE TABLE counters (prefix TEXT PRIMARY KEY, last INTEGER NOT NULL) WITHOUT ROWID;

CREATE TABLE tags (
    tag    TEXT NOT NULL,          -- in lower case
    ticket INTEGER NOT NULL,
    name   TEXT NOT NULL,
    PRIMARY KEY (tag, ticket)
) WITHOUT ROWID;

CREATE TABLE links (
    source INTEGER NOT NULL,
    kind   TEXT NOT NULL,
    target TEXT NOT NULL,          -- a guid, since the target may arrive later
    PRIMARY KEY (source, kind, target)
) WITHOUT ROWID;
CREATE INDEX links_by_target ON links (target);

-- Handles and aliases, in lower case.
CREATE TABLE names (name TEXT NOT NULL, ticket INTEGER NOT NULL, PRIMARY KEY (name, ticket)) WITHOUT ROWID;

-- See search.rs. Punctuation is part of a word.
CREATE VIRTUAL TABLE search USING fts5 (
    words, content = '', contentless_delete = 1, detail = none,
    tokenize = "ascii tokenchars '!""#$%&''()*+,-./:;<=>?@[\]^_`{|}~'"
);
INSERT INTO search (search, rank) VALUES ('hashsize', 16777216);

-- This file's own; never shared with another clone.

CREATE TABLE config (key TEXT PRIMARY KEY, value TEXT NOT NULL) WITHOUT ROWID;

CREATE TABLE leases (ticket INTEGER PRIMARY KEY, renewed INTEGER NOT NULL);

CREATE TABLE replies (key TEXT PRIMARY KEY, at INTEGER NOT NULL, reply TEXT NOT NULL);
CREATE INDEX replies_by_age ON replies (at);

-- How far sync has got, and how it last went.
CREATE TABLE memos (key TEXT PRIMARY KEY, json TEXT NOT NULL) WITHOUT ROWID;

-- The numbers that a sync took from tickets which this clone knew by them.
CREATE TABLE renumbered (ticket INTEGER NOT NULL, was TEXT NOT NULL, at INTEGER NOT NULL, PRIMARY KEY (was, ticket)) WITHOUT ROWID;

-- For a file of DoStuff's ref, the changes that its values stand for.
CREATE TABLE sources (blob TEXT PRIMARY KEY, json TEXT NOT NULL);
