CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    source_ids TEXT,            -- A JSON list; NULL for every source.
    updated REAL NOT NULL
) STRICT;

CREATE TABLE turns (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    conversation_id TEXT NOT NULL REFERENCES conversations ON DELETE CASCADE,
    asked REAL NOT NULL,
    question TEXT NOT NULL,
    answer TEXT NOT NULL,
    details TEXT NOT NULL       -- JSON: the outcome, citations, passages, tool calls, model and times.
) STRICT;
CREATE INDEX turns_by_conversation ON turns (conversation_id);

-- Where a tool may send without asking: in one chat, or with NULL in every chat.
CREATE TABLE permissions (
    tool TEXT NOT NULL,
    host TEXT NOT NULL,
    conversation_id TEXT REFERENCES conversations ON DELETE CASCADE
) STRICT;
