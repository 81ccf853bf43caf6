-- The versions and the trash are as in a library: see migrations/002/store.sql.

CREATE TABLE versions (
    id text PRIMARY KEY CHECK (id ~ '^t[0-9a-f]{12}$'),
    source_id text NOT NULL REFERENCES sources ON DELETE CASCADE,
    latest text NOT NULL,
    UNIQUE (id, source_id)
);
CREATE INDEX versions_by_latest ON versions (latest);

CREATE TABLE trash (
    id text PRIMARY KEY,
    source_id text NOT NULL,
    name text NOT NULL,
    path text,
    sha256 text NOT NULL,
    size bigint NOT NULL CHECK (size >= 0),
    password text,
    cause text NOT NULL CHECK (cause IN ('replaced', 'gone')),
    trashed double precision NOT NULL CHECK (trashed BETWEEN 0 AND 3e10),
    FOREIGN KEY (id, source_id) REFERENCES versions (id, source_id) ON DELETE CASCADE
);
CREATE INDEX trash_by_source ON trash (source_id);

CREATE TABLE trashed_originals (
    document_id text NOT NULL REFERENCES trash ON DELETE CASCADE,
    part integer NOT NULL,
    data bytea NOT NULL,
    PRIMARY KEY (document_id, part)
);
ALTER TABLE trashed_originals ALTER data SET STORAGE EXTERNAL;

-- Of a published copy: the source, or the source and the document, on the publisher's computer.
ALTER TABLE sources ADD origin text CHECK (length(origin) <= 100);
ALTER TABLE documents ADD origin text CHECK (length(origin) <= 100);

-- Format 1 noted a replaced document as deleted too, so nothing can be said of those that it noted.
ALTER TABLE deleted ADD is_certain boolean NOT NULL DEFAULT false;
ALTER TABLE deleted ALTER is_certain SET DEFAULT true;

DROP FUNCTION deleted_among;
CREATE FUNCTION deleted_among(ids text[]) RETURNS TABLE (id text, is_certain boolean)
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
    SELECT deleted.id, deleted.is_certain FROM deleted WHERE deleted.id = ANY (ids) AND (me()).name IS NOT NULL
        AND NOT EXISTS (SELECT FROM versions WHERE versions.id = deleted.id)
        AND NOT EXISTS (SELECT FROM documents WHERE documents.id = deleted.id)
$$;
REVOKE ALL ON FUNCTION deleted_among FROM PUBLIC;

-- The log tells a document that was replaced, or went to the trash, from one that was deleted.
CREATE OR REPLACE FUNCTION record_document() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
DECLARE
    document documents := coalesce(NEW, OLD);
BEGIN
    PERFORM record(
        organisation, TG_ARGV[0], 'source', name, 'document', document.name,
        'kept in', (SELECT 'the trash' FROM trash WHERE TG_OP = 'DELETE' AND trash.id = document.id)
    ) FROM sources WHERE id = document.source_id;
    IF TG_OP = 'DELETE' THEN
        INSERT INTO deleted (id) VALUES (OLD.id) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;

DO $$
DECLARE
    members name := (SELECT members FROM format);
    name text;
    privilege text;
    readable text := $sql$source_id = ANY ((SELECT sources_at('read'))::text[])$sql$;
    writable text := $sql$source_id = ANY ((SELECT sources_at('write'))::text[])$sql$;
BEGIN
    FOREACH name IN ARRAY ARRAY['versions', 'trash', 'trashed_originals'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
    END LOOP;
    EXECUTE format('CREATE POLICY reading ON versions FOR SELECT USING (%s)', readable);
    EXECUTE format('CREATE POLICY writing ON versions USING (%s)', writable);
    EXECUTE format('CREATE POLICY writing ON trash USING (%s)', writable);
    CREATE POLICY writing ON trashed_originals USING (EXISTS (SELECT FROM trash WHERE trash.id = document_id));
    FOREACH privilege IN ARRAY ARRAY[
        'SELECT, INSERT, DELETE, UPDATE (latest) ON versions',
        'SELECT, INSERT, DELETE ON trash',
        'SELECT, INSERT ON trashed_originals',
        'UPDATE (origin) ON sources',
        'UPDATE (origin) ON documents',
        'EXECUTE ON FUNCTION deleted_among'
    ] LOOP
        EXECUTE format('GRANT %s TO %I', privilege, members);
    END LOOP;
END $$;
