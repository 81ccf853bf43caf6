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
