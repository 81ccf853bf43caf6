-- What the library and every personal store have in common. Times are seconds since 1970.

CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT NOT NULL) STRICT;

CREATE TABLE sources (
    id TEXT PRIMARY KEY,
    organisation TEXT NOT NULL,
    creator TEXT NOT NULL,
    name TEXT NOT NULL,
    description TEXT NOT NULL,
    created REAL NOT NULL,
    chunking TEXT NOT NULL,     -- 'structural' or 'fixed'.
    chunk_size INTEGER NOT NULL,
    chunk_overlap INTEGER NOT NULL,
    embedder TEXT NOT NULL      -- JSON: see encoders.profile.EmbedderChoice.
) STRICT;

-- Also the ingestion queue: a row is work to do until its status is 'ready' or 'failed'.
CREATE TABLE documents (
    id TEXT PRIMARY KEY,
    source_id TEXT NOT NULL REFERENCES sources,
    name TEXT NOT NULL,
    folded_name TEXT NOT NULL,
    path TEXT,                  -- The path or the web address that the file was added from.
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    added REAL NOT NULL,
    replaces TEXT,              -- The version that goes on serving until this one is ready.
    status TEXT NOT NULL,
    rebuild TEXT,               -- 'queued', 'extracting' or 'embedding', while new chunks are made beside the old.
    error TEXT,
    warning TEXT,
    locked INTEGER NOT NULL DEFAULT 0,  -- Whether it, or a file in it, waits for a password.
    password TEXT,              -- Kept only if the file needs it.
    kind TEXT NOT NULL,         -- The format's name, such as 'PDF'.
    title TEXT,
    author TEXT,
    date TEXT,                  -- YYYY-MM-DD.
    pages INTEGER,
    chunks INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX documents_by_status ON documents (status);
CREATE INDEX documents_to_rebuild ON documents (rebuild, status) WHERE rebuild IS NOT NULL;
CREATE INDEX documents_by_name ON documents (source_id, folded_name);
CREATE INDEX documents_by_path ON documents (source_id, path);
CREATE INDEX documents_by_hash ON documents (sha256);
CREATE INDEX documents_by_predecessor ON documents (replaces) WHERE replaces IS NOT NULL;

CREATE TABLE originals (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    part INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (document_id, part)
) STRICT;

CREATE TABLE texts (
    document_id TEXT PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    text TEXT NOT NULL,
    rebuilt TEXT                -- Takes the place of `text` when a rebuild ends.
) STRICT;

-- What OCR made of each page: its lines and the position of each word. No page is recognised twice.
CREATE TABLE scans (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    part TEXT NOT NULL,
    page INTEGER NOT NULL,
    scan TEXT NOT NULL,         -- JSON: see extract.ocr.scan.
    UNIQUE (document_id, part, page)
) STRICT;

-- The folder that a source follows, and each file as it was last seen there.
CREATE TABLE watches (
    source_id TEXT PRIMARY KEY REFERENCES sources ON DELETE CASCADE,
    folder TEXT NOT NULL,
    state TEXT NOT NULL,        -- 'following', 'missing', 'empty' or 'asking'.
    gone INTEGER NOT NULL DEFAULT 0  -- How many deletions wait for the user's word.
) STRICT;

CREATE TABLE watched_files (
    source_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
    path TEXT NOT NULL,
    size INTEGER NOT NULL,
    modified INTEGER NOT NULL,  -- In nanoseconds.
    problem TEXT,               -- Why it was not taken in.
    PRIMARY KEY (source_id, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE chunks (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    searchable INTEGER NOT NULL DEFAULT 0,  -- Whether it is in chunk_words.
    part TEXT NOT NULL,         -- The attachment or archive member that it is from, or ''.
    page INTEGER,
    page_label TEXT,            -- The number printed on the page, where that is another.
    heading TEXT NOT NULL,
    lead INTEGER NOT NULL,      -- How many characters of `text` are repeated: a table's headers, or the overlap.
    start INTEGER NOT NULL,     -- Where the rest begins in texts.text, in characters.
    boxes TEXT NOT NULL,        -- JSON: [left, top, right, bottom] in PDF points, for each block.
    text TEXT NOT NULL
) STRICT;
CREATE INDEX chunks_by_document ON chunks (document_id);

-- Vectors that may be compared with each other. Each space has a vec0 table of its own, vectors_ID, by chunk id.
CREATE TABLE spaces (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    embedder TEXT NOT NULL,     -- As in sources.
    pooling TEXT NOT NULL,
    distance TEXT NOT NULL,
    probe BLOB NOT NULL         -- The vector of a fixed sentence, by which a swapped model is noticed.
) STRICT;

-- Vectors wait here until their document has them all. The indexes thus hold only what a search may return,
-- and embedding resumes where a crash left it.
CREATE TABLE staged_vectors (
    chunk_id INTEGER PRIMARY KEY REFERENCES chunks ON DELETE CASCADE,
    space_id INTEGER,
    vector BLOB
) STRICT;
CREATE INDEX chunks_to_embed ON staged_vectors (chunk_id) WHERE vector IS NULL;

-- The documents that a search may return. The ids of one document's chunks follow each other.
CREATE TABLE published (
    id INTEGER PRIMARY KEY,     -- Its row in document_words.
    document_id TEXT NOT NULL UNIQUE REFERENCES documents,
    first_chunk INTEGER NOT NULL,
    chunk_count INTEGER NOT NULL,
    space_id INTEGER REFERENCES spaces  -- Null until its vectors are in.
) STRICT;

-- A bit for each dimension of each of a document's vectors: whether it is positive.
CREATE TABLE sketches (
    id INTEGER PRIMARY KEY AUTOINCREMENT,
    document_id TEXT NOT NULL UNIQUE REFERENCES documents,
    space_id INTEGER NOT NULL,
    first_chunk INTEGER NOT NULL,
    bits BLOB NOT NULL
) STRICT;

-- It is given each text as knowledge.terms.indexed spells it, and needs the same spelling again in order to delete.
-- With stemming off, it is made again without 'porter'.
CREATE VIRTUAL TABLE chunk_words USING fts5 (
    name, heading, text, content = '', tokenize = 'porter unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE chunk_word_counts USING fts5vocab (chunk_words, row);

-- What a person knows a document by: see knowledge.index.labels.
CREATE VIRTUAL TABLE document_words USING fts5 (
    name, about, opening, tokenize = 'porter unicode61 remove_diacritics 2'
);

INSERT INTO chunk_words (chunk_words, rank) VALUES ('secure-delete', 1);
INSERT INTO document_words (document_words, rank) VALUES ('secure-delete', 1);

-- Raised by each change to `published`, or to what a filter looks at.
INSERT INTO settings VALUES ('index_revision', '0');
INSERT INTO settings VALUES ('deletions', '0');
