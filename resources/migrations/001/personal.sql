CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    source_ids TEXT,            -- A JSON list; NULL for every source.
    updated REAL NOT NULL,
    agent TEXT,                 -- Its id; NULL for the default.
    skills TEXT NOT NULL DEFAULT '[]',     -- A JSON list of ids.
    used_vault INTEGER NOT NULL DEFAULT 0  -- If so, it asks before each outgoing call.
) STRICT;

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    asked REAL NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    source_ids TEXT NOT NULL,   -- A JSON list of the sources that the answer may have drawn on.
    document_ids TEXT NOT NULL, -- A JSON list of the documents whose text is in the answer or its details.
    details TEXT NOT NULL       -- JSON: the outcome, citations, passages, tool calls, reasoning, model and times.
) STRICT;
CREATE INDEX turns_by_conversation ON turns (conversation_id);

-- The files that came with a question, in order.
CREATE TABLE images (
    turn_id INTEGER NOT NULL REFERENCES turns ON DELETE CASCADE,
    data BLOB NOT NULL
) STRICT;
CREATE INDEX images_by_turn ON images (turn_id);

-- Where a tool may send without asking: in one chat, or with NULL in every chat.
CREATE TABLE permissions (
    tool TEXT NOT NULL,
    host TEXT NOT NULL,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE,
    fingerprint TEXT NOT NULL   -- Of a connected tool's address, description and schema; '' for a built-in one.
) STRICT;

-- A long reading that a turn has left for the background. The row goes when its result is in the turn.
CREATE TABLE jobs (
    turn_id INTEGER PRIMARY KEY REFERENCES turns ON DELETE CASCADE,
    tool TEXT NOT NULL,
    arguments TEXT NOT NULL     -- JSON.
) STRICT;

-- What the model has written for a job so far, by the hash of its prompt.
CREATE TABLE job_steps (
    turn_id INTEGER NOT NULL REFERENCES jobs ON DELETE CASCADE,
    step TEXT NOT NULL,
    result TEXT NOT NULL,
    PRIMARY KEY (turn_id, step)
) STRICT;

CREATE TABLE chains (
    name TEXT PRIMARY KEY,
    draft TEXT NOT NULL,        -- JSON, with the keys of a chain's YAML.
    live INTEGER                -- The number of the version that has been promoted.
) STRICT;

CREATE TABLE chain_versions (
    chain TEXT NOT NULL REFERENCES chains ON DELETE CASCADE,
    number INTEGER NOT NULL,
    deployed REAL NOT NULL,
    definition TEXT NOT NULL,
    PRIMARY KEY (chain, number)
) STRICT;
CREATE TRIGGER a_version_is_never_changed BEFORE UPDATE ON chain_versions
BEGIN SELECT RAISE(ABORT, 'A version cannot be changed'); END;

CREATE TABLE chain_runs (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    chain TEXT NOT NULL,
    version INTEGER,            -- NULL for a draft.
    started REAL NOT NULL,
    seconds REAL NOT NULL,
    status TEXT NOT NULL,
    document_ids TEXT NOT NULL, -- A JSON list of the documents whose text may be in the details.
    details TEXT NOT NULL       -- JSON: the inputs, the output, the error, and each step.
) STRICT;
