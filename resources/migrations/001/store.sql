-- What the library and every personal store have in common. Times are seconds since 1970.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    organisation TEXT NOT NULL,
    creator TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    created REAL NOT NULL
) STRICT;

-- Also the ingestion queue: a row is work to do until its status is 'ready' or 'failed'.
CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    source_id TEXT NOT NULL REFERENCES sources,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    path TEXT,                  -- Where the file was added from.
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    added REAL NOT NULL,
    replaces TEXT,              -- The version that goes on serving until this one is ready.
    status TEXT NOT NULL,
    searchable INTEGER NOT NULL DEFAULT 0,  -- Whether its chunks are in chunk_words.
    error TEXT,
    warning TEXT,
    pages INTEGER,
    chunks INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX documents_by_status ON documents (status);
CREATE INDEX documents_by_name ON documents (source_id, folded_name);
CREATE INDEX documents_by_path ON documents (source_id, path);
CREATE INDEX documents_by_predecessor ON documents (replaces) WHERE replaces IS NOT NULL;

CREATE TABLE originals (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    part INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (document_id, part)
) STRICT;

CREATE TABLE texts (
    document_id TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    text TEXT NOT NULL
) STRICT;

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    page INTEGER,
    heading TEXT NOT NULL,
    start INTEGER NOT NULL,     -- In characters, into texts.text.
    boxes TEXT NOT NULL,        -- JSON: [left, top, right, bottom] in PDF points, for each block.
    text TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_by_document ON chunks (document_id);

-- Vectors wait here until their document has them all. The indexes thus hold only what a search may return,
-- and embedding resumes where a crash left it.
CREATE TABLE staged_vectors (
    chunk_id INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE,
    vector BLOB
) STRICT;
CREATE INDEX chunks_to_embed ON staged_vectors (chunk_id) WHERE vector IS NULL;

CREATE VIEW chunk_texts AS
SELECT chunks.id, document_id, name, heading, text FROM chunks JOIN documents ON documents.id = document_id;

CREATE VIRTUAL TABLE chunk_words USING fts5 (
    name, heading, text, content = chunk_texts, content_rowid = id, tokenize = 'porter unicode61 remove_diacritics 2'
);

CREATE VIRTUAL TABLE chunk_vectors USING vec0 (
    vector float[384] distance_metric=cosine, source_id text, chunk_size=256
);

-- What made the vectors. Those of another model, pooling or prefix must never be mixed in.
INSERT INTO settings VALUES ('embedder', '{"id": "all-minilm-l6-v2", "pooling": "mean", "prefix": ""}');
