-- The documents that are gone for good, so that saved answers can be rid of their words.
CREATE TABLE deleted (id TEXT PRIMARY KEY) STRICT;

-- The documents that Stillroom has replaced or removed by itself. Nobody has deleted them.
CREATE TABLE versions (
    id TEXT PRIMARY KEY,
    source_id TEXT NOT NULL REFERENCES sources ON DELETE CASCADE,
    latest TEXT NOT NULL        -- The document's newest version. That is in the trash if its file has gone.
) STRICT;
CREATE INDEX versions_by_latest ON versions (latest);

-- The files of those versions, for a while.
CREATE TABLE trash (
    id TEXT PRIMARY KEY REFERENCES versions ON DELETE CASCADE,
    source_id TEXT NOT NULL,
    name TEXT NOT NULL,
    path TEXT,
    sha256 TEXT NOT NULL,
    size INTEGER NOT NULL,
    password TEXT,
    cause TEXT NOT NULL,        -- See knowledge.trash.records.Cause.
    trashed REAL NOT NULL
) STRICT;
CREATE INDEX trash_by_path ON trash (source_id, path);
CREATE INDEX trash_by_hash ON trash (sha256);

CREATE TABLE trashed_originals (
    document_id TEXT NOT NULL REFERENCES trash ON DELETE CASCADE,
    part INTEGER NOT NULL,
    data BLOB NOT NULL,
    UNIQUE (document_id, part)
) STRICT;

-- The files whose documents the user has deleted from a source that follows a folder. They are not taken in again.
CREATE TABLE declined (
    source_id TEXT NOT NULL REFERENCES watches ON DELETE CASCADE,
    sha256 TEXT NOT NULL,
    PRIMARY KEY (source_id, sha256) ON CONFLICT IGNORE
) STRICT;

-- A document that an older reader has read, or whose slow steps were put off, is read again when nothing else waits.
ALTER TABLE documents ADD reader INTEGER NOT NULL DEFAULT 1;  -- See knowledge.records.READER.
ALTER TABLE documents ADD reread REAL;                        -- Null unless that is due. The highest goes first.
UPDATE documents SET reread = 0 WHERE status IN ('embedding', 'ready');
CREATE INDEX documents_to_reread ON documents (reread) WHERE reread IS NOT NULL;

ALTER TABLE documents ADD record TEXT;  -- JSON: see core.bib_record.
ALTER TABLE documents ADD is_corrected INTEGER NOT NULL DEFAULT 0;  -- A person has given its title, author and record.

-- JSON: its clauses and its table's rows, as in knowledge.index.index. Null for a chunk of format 1.
ALTER TABLE chunks ADD structure TEXT;

-- Sections, definitions, tables and runs of their rows: see knowledge.structure.
CREATE TABLE structure (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    staged INTEGER NOT NULL,    -- Whether it belongs to texts.rebuilt.
    kind TEXT NOT NULL,
    number INTEGER NOT NULL,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    data TEXT NOT NULL
) STRICT;
CREATE INDEX structure_by_place ON structure (document_id, kind, start, stop, number, staged);

-- The messages of a mailbox, attachments, and the files of an archive.
CREATE TABLE members (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    staged INTEGER NOT NULL,
    number INTEGER NOT NULL,
    part TEXT NOT NULL,         -- As in chunks.
    folded_part TEXT NOT NULL,
    kind TEXT NOT NULL,
    title TEXT,
    author TEXT,
    date TEXT,
    start INTEGER NOT NULL,
    stop INTEGER NOT NULL,
    role TEXT NOT NULL,         -- This and the next six: see core.mail. They are empty outside of mail.
    digest TEXT NOT NULL,
    sender TEXT NOT NULL,
    recipients TEXT NOT NULL,
    copied TEXT NOT NULL,
    sent TEXT NOT NULL,
    ids TEXT NOT NULL,
    chunks TEXT NOT NULL        -- JSON: see knowledge.structure.StoredMember.
) STRICT;
CREATE INDEX members_by_digest ON members (digest) WHERE digest != '' AND chunks != '[]';
CREATE INDEX members_that_repeat ON members (document_id) WHERE role IN ('quote', 'signature') AND chunks != '[]';
CREATE INDEX members_by_part ON members (document_id, part);

-- Where the layout model has found tables. It sees no page twice.
CREATE TABLE regions (
    document_id TEXT NOT NULL REFERENCES documents ON DELETE CASCADE,
    part TEXT NOT NULL,
    page INTEGER NOT NULL,
    regions TEXT NOT NULL,      -- JSON: see extract.pages.region.
    UNIQUE (document_id, part, page)
) STRICT;
