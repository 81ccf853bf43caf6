-- What members may touch at all. Of these tables, the policies then leave them their own rows.

REVOKE ALL ON ALL FUNCTIONS IN SCHEMA stillroom FROM PUBLIC;

DO $$
DECLARE
    members name := (SELECT members FROM format);
    privilege text;
BEGIN
    EXECUTE format('CREATE ROLE %I NOLOGIN', members);
    EXECUTE format('GRANT CONNECT ON DATABASE %I TO %I', current_database(), members);
    FOREACH privilege IN ARRAY ARRAY[
        'USAGE ON SCHEMA stillroom',
        'SELECT ON format, people, spaces, audit',
        'SELECT, INSERT, DELETE, UPDATE (name, description, chunking, chunk_size, chunk_overlap, embedder) ON sources',
        'SELECT, INSERT, DELETE, UPDATE (level) ON grants',
        'SELECT, DELETE ON documents',
        'INSERT (id, source_id, name, folded_name, path, sha256, size, added, replaces, status, kind) ON documents',
        'UPDATE (replaces, status, rebuild, error, warning, locked, password) ON documents',
        'UPDATE (kind, title, author, date, pages, chunks) ON documents',
        'SELECT, INSERT ON originals, chunks, vectors',
        'SELECT, INSERT, UPDATE (text) ON texts',
        'SELECT, INSERT, UPDATE (scan) ON scans',
        'SELECT, DELETE, INSERT (document_id, source_id, chunk_count, space_id, name_words, labels) ON published',
        'INSERT ON chunk_words',
        'EXECUTE ON FUNCTION me, levels, sources_at, deleted_among, deletions, note_use, add_person, change_person',
        'EXECUTE ON FUNCTION frequencies, matches, best_matches, labelled, add_space'
    ] LOOP
        EXECUTE format('GRANT %s TO %I', privilege, members);
    END LOOP;
END $$;
