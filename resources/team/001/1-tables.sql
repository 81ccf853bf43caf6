-- A team's store. Its sources, documents, originals, texts and scans are as in a library: see migrations/001/store.sql.
-- Any client may have been changed, so what other clients rely on is held by constraints. Each row that belongs to a
-- document names its source too, within the foreign key, so that nothing can be attached to another source's document.

CREATE TABLE format (
    version integer NOT NULL,
    members name NOT NULL  -- The role that holds every person's privileges.
);
INSERT INTO format VALUES (1, left(current_database(), 22) || '__members');

CREATE TABLE people (
    name text PRIMARY KEY CHECK (name ~ '^[a-z0-9][a-z0-9._-]{0,39}$'),
    login name NOT NULL UNIQUE,  -- Their database role.
    organisation text NOT NULL CHECK (length(organisation) BETWEEN 1 AND 200),
    role text NOT NULL CHECK (role IN ('member', 'admin')),
    disabled boolean NOT NULL DEFAULT false,
    is_founder boolean NOT NULL DEFAULT false  -- Their role owns the tables.
);

CREATE TABLE sources (
    id text PRIMARY KEY CHECK (id ~ '^t[0-9a-f]{12}$'),
    organisation text NOT NULL,
    creator text NOT NULL REFERENCES people,
    name text NOT NULL CHECK (length(name) BETWEEN 1 AND 200),
    description text NOT NULL CHECK (length(description) <= 2000),
    created double precision NOT NULL,
    chunking text NOT NULL CHECK (chunking IN ('structural', 'fixed')),
    chunk_size integer NOT NULL CHECK (chunk_size BETWEEN 100 AND 8000),
    chunk_overlap integer NOT NULL CHECK (chunk_overlap BETWEEN 0 AND chunk_size / 2),
    embedder text NOT NULL CHECK (length(embedder) <= 4000)
);
CREATE UNIQUE INDEX sources_by_name ON sources (creator, lower(name));

CREATE TABLE grants (
    source_id text NOT NULL REFERENCES sources ON DELETE CASCADE,
    "user" text NOT NULL,  -- Or '' for the whole of the source's organisation.
    level text NOT NULL CHECK (level IN ('read', 'write')),
    PRIMARY KEY (source_id, "user")
);

-- Also the queue. A client claims a row with an advisory lock on its rowid, which ends with the connection.
CREATE TABLE documents (
    id text PRIMARY KEY CHECK (id ~ '^t[0-9a-f]{12}$'),
    rowid integer GENERATED ALWAYS AS IDENTITY,
    source_id text NOT NULL REFERENCES sources,
    adder name NOT NULL DEFAULT session_user,  -- On whose computer `path` is.
    name text NOT NULL,
    folded_name text COLLATE "C" NOT NULL,
    path text,
    sha256 text COLLATE "C" NOT NULL,
    size bigint NOT NULL CHECK (size >= 0),
    added double precision NOT NULL CHECK (added BETWEEN 0 AND 3e10),
    replaces text,
    status text NOT NULL CHECK (status IN ('queued', 'extracting', 'chunking', 'embedding', 'ready', 'failed')),
    rebuild text CHECK (rebuild IN ('queued', 'extracting')),
    error text,
    warning text,
    locked boolean NOT NULL DEFAULT false,
    password text,
    kind text NOT NULL,
    title text,
    author text,
    date text COLLATE "C" CHECK (date ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}$' AND to_date(date, 'YYYY-MM-DD') >= '0001-01-01'),
    pages integer,
    chunks integer NOT NULL DEFAULT 0,
    UNIQUE (id, source_id),
    FOREIGN KEY (replaces, source_id) REFERENCES documents (id, source_id) ON DELETE SET NULL (replaces)
);
CREATE INDEX documents_to_read ON documents (rowid) WHERE status IN ('queued', 'extracting', 'chunking', 'embedding');
CREATE INDEX documents_to_rebuild ON documents (rowid) WHERE rebuild IS NOT NULL;
CREATE INDEX documents_by_name ON documents (source_id, folded_name);
CREATE INDEX documents_by_path ON documents USING hash (path);
CREATE INDEX documents_by_hash ON documents (sha256);
CREATE INDEX documents_by_predecessor ON documents (replaces) WHERE replaces IS NOT NULL;

-- It tells a deleted document from one that may not be read, so that saved answers can be rid of its quotes.
CREATE TABLE deleted (id text PRIMARY KEY, number bigint GENERATED ALWAYS AS IDENTITY UNIQUE);

CREATE TABLE originals (
    document_id text NOT NULL REFERENCES documents ON DELETE CASCADE,
    part integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (document_id, part)
);
ALTER TABLE originals ALTER data SET STORAGE EXTERNAL;  -- Most formats are compressed already.

CREATE TABLE texts (
    document_id text PRIMARY KEY REFERENCES documents ON DELETE CASCADE,
    text text NOT NULL
);

CREATE TABLE scans (
    document_id text NOT NULL REFERENCES documents ON DELETE CASCADE,
    part text NOT NULL,
    page integer NOT NULL,
    scan text NOT NULL,
    PRIMARY KEY (document_id, part, page)
);

-- Vectors that may be compared with each other. Each space has an HNSW index of its own.
CREATE TABLE spaces (
    id integer GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    organisation text NOT NULL,
    embedder text NOT NULL CHECK (length(embedder) <= 4000),
    distance text NOT NULL CHECK (distance IN ('cosine', 'l2', 'inner-product')),
    probe bytea NOT NULL CHECK (length(probe) BETWEEN 4 AND 64000 AND length(probe) % 4 = 0)
);

-- The documents that a search may return. A rebuilt one gets a new row, and no id is used twice.
CREATE TABLE published (
    id bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    document_id text NOT NULL,
    source_id text NOT NULL,
    first_chunk bigint GENERATED ALWAYS AS (id << 20) STORED,
    chunk_count integer NOT NULL CHECK (chunk_count BETWEEN 1 AND 1 << 20),
    space_id integer NOT NULL REFERENCES spaces,
    name_words text NOT NULL,
    labels text[] NOT NULL,  -- Each as 'name:WORD', 'about:WORD' or 'opening:WORD'.
    UNIQUE (document_id, source_id),
    UNIQUE (id, source_id),
    UNIQUE (id, document_id, source_id),
    FOREIGN KEY (document_id, source_id) REFERENCES documents (id, source_id) ON DELETE CASCADE
);
CREATE INDEX published_by_source ON published (source_id) INCLUDE (id, chunk_count);
CREATE INDEX published_by_label ON published USING gin (labels);

CREATE TABLE chunks (
    id bigint PRIMARY KEY CHECK (id >> 20 = published_id),
    published_id bigint NOT NULL,
    document_id text NOT NULL,
    source_id text NOT NULL,
    searchable boolean NOT NULL DEFAULT true CHECK (searchable),  -- They are stored only once they are.
    part text NOT NULL,
    page integer,
    page_label text,
    heading text NOT NULL,
    lead integer NOT NULL,
    start integer NOT NULL,
    boxes text NOT NULL,
    text text NOT NULL,
    FOREIGN KEY (published_id, document_id, source_id) REFERENCES published (id, document_id, source_id)
        ON DELETE CASCADE
);
CREATE INDEX chunks_by_document ON chunks (document_id);

-- The tokens are those of the library's own index, so that a word is found in both or in neither.
CREATE TABLE chunk_words (
    id bigint PRIMARY KEY CHECK (id >> 20 = published_id),
    published_id bigint NOT NULL,
    source_id text NOT NULL,
    words tsvector NOT NULL,  -- The weight is A for the text, B for the document's name, and C for the heading.
    FOREIGN KEY (published_id, source_id) REFERENCES published (id, source_id) ON DELETE CASCADE
) WITH (toast_tuple_target = 8160);
ALTER TABLE chunk_words ALTER words SET STORAGE MAIN;
CREATE INDEX chunk_words_by_word ON chunk_words USING gin (words) WITH (gin_pending_list_limit = 512);
CREATE INDEX chunk_words_by_document ON chunk_words (published_id);
CREATE INDEX chunk_words_by_source ON chunk_words (source_id);

CREATE TABLE vectors (
    id bigint PRIMARY KEY CHECK (id >> 20 = published_id),
    published_id bigint NOT NULL,
    source_id text NOT NULL,
    space_id integer NOT NULL,
    vector halfvec NOT NULL,
    FOREIGN KEY (published_id, source_id) REFERENCES published (id, source_id) ON DELETE CASCADE
);
CREATE INDEX vectors_by_document ON vectors (published_id);
CREATE INDEX vectors_by_source ON vectors (source_id);

CREATE TABLE audit (
    number bigint GENERATED ALWAYS AS IDENTITY PRIMARY KEY,
    time double precision NOT NULL DEFAULT extract(epoch FROM clock_timestamp()),
    organisation text NOT NULL,
    "user" text NOT NULL,
    action text NOT NULL,
    details json NOT NULL
);
CREATE INDEX audit_by_time ON audit (organisation, time, number);
CREATE INDEX audit_by_user ON audit (organisation, "user", time);
CREATE INDEX audit_by_action ON audit (organisation, action, time);
