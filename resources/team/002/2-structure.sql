-- A document's structure is as in a library: see migrations/002/store.sql.

ALTER TABLE documents ADD reader integer NOT NULL DEFAULT 1;
ALTER TABLE documents ADD reread double precision CHECK (reread BETWEEN 0 AND 3e10);
UPDATE documents SET reread = 0 WHERE status = 'ready';
CREATE INDEX documents_to_reread ON documents (reread) WHERE reread IS NOT NULL;

ALTER TABLE documents ADD record text;
ALTER TABLE documents ADD is_corrected boolean NOT NULL DEFAULT false;

ALTER TABLE chunks ADD structure text;

CREATE TABLE structure (
    document_id text NOT NULL REFERENCES documents ON DELETE CASCADE,
    staged boolean NOT NULL CHECK (NOT staged),  -- It is stored together with its text.
    kind text NOT NULL CHECK (kind IN ('sections', 'definitions', 'table', 'rows')),
    number integer NOT NULL,
    start integer NOT NULL,
    stop integer NOT NULL,
    data text NOT NULL
);
CREATE INDEX structure_by_place ON structure (document_id, kind, start);

CREATE TABLE members (
    document_id text NOT NULL REFERENCES documents ON DELETE CASCADE,
    staged boolean NOT NULL CHECK (NOT staged),
    number integer NOT NULL,
    part text NOT NULL,
    folded_part text NOT NULL,
    kind text NOT NULL,
    title text,
    author text,
    date text COLLATE "C" CHECK (date ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}$'),
    start integer NOT NULL,
    stop integer NOT NULL,
    role text NOT NULL CHECK (role IN ('', 'message', 'quote', 'signature')),
    digest text NOT NULL,
    sender text NOT NULL,
    recipients text NOT NULL,
    copied text NOT NULL,
    sent text NOT NULL CHECK (sent = '' OR sent ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}T[0-9:.+-]+$'),
    ids text NOT NULL,
    chunks text NOT NULL CHECK (chunks ~ '^\[(\[[0-9]{1,7}, [0-9]{1,7}\](, (?=\[))?)*\]$'),
    PRIMARY KEY (document_id, part)
);
CREATE INDEX members_by_digest ON members (digest) WHERE digest != '' AND chunks != '[]';
CREATE INDEX members_that_repeat ON members (document_id) WHERE role IN ('quote', 'signature') AND chunks != '[]';

CREATE TABLE regions (
    document_id text NOT NULL REFERENCES documents ON DELETE CASCADE,
    part text NOT NULL,
    page integer NOT NULL,
    regions text NOT NULL,
    PRIMARY KEY (document_id, part, page)
);

DO $$
DECLARE
    members name := (SELECT format.members FROM format);
    name text;
    privilege text;
    writable text := $sql$source_id = ANY ((SELECT sources_at('write'))::text[])$sql$;
    of_document text := 'EXISTS (SELECT FROM documents WHERE documents.id = document_id AND %s)';
BEGIN
    FOREACH name IN ARRAY ARRAY['structure', 'members', 'regions'] LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
        EXECUTE format('CREATE POLICY reading ON %I FOR SELECT USING (%s)', name, format(of_document, 'true'));
        EXECUTE format('CREATE POLICY writing ON %I USING (%s)', name, format(of_document, writable));
    END LOOP;
    FOREACH privilege IN ARRAY ARRAY[
        'SELECT, INSERT, DELETE ON structure, members',
        'SELECT, INSERT ON regions',
        'UPDATE (reader, reread, record, is_corrected) ON documents'
    ] LOOP
        EXECUTE format('GRANT %s TO %I', privilege, members);
    END LOOP;
END $$;
