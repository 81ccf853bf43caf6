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
