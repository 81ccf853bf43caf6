-- Who may do what with which rows. These are the rules of access/rules.py, and the server has the last word.
-- A SECURITY DEFINER function runs with the rights of the tables' owner, so each one checks its caller itself.

-- All null for a role that is nobody's, or whose person is disabled.
CREATE FUNCTION me() RETURNS people LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
BEGIN
    RETURN (SELECT people FROM people WHERE login = session_user AND NOT disabled);
END $$;

-- Each source of the caller's organisation, with what they may do: 0 nothing, 1 read, 2 write, 3 manage.
CREATE FUNCTION levels() RETURNS TABLE (source_id text, rank integer)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
DECLARE
    caller people := me();
BEGIN
    RETURN QUERY SELECT id, CASE WHEN creator = caller.name OR caller.role = 'admin' THEN 3 ELSE (
        SELECT coalesce(max(CASE level WHEN 'write' THEN 2 ELSE 1 END), 0)
        FROM grants WHERE grants.source_id = id AND "user" IN (caller.name, '')
    ) END FROM sources WHERE organisation = caller.organisation;
END $$;

CREATE FUNCTION sources_at(need text) RETURNS text[] LANGUAGE plpgsql STABLE SET search_path = stillroom, pg_temp AS $$
BEGIN
    RETURN ARRAY(SELECT source_id FROM levels() WHERE rank >= array_position(ARRAY['read', 'write', 'manage'], need));
END $$;

CREATE FUNCTION deleted_among(ids text[]) RETURNS SETOF text
LANGUAGE sql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
    SELECT id FROM deleted WHERE id = ANY (ids) AND (me()).name IS NOT NULL
$$;

CREATE FUNCTION deletions() RETURNS bigint LANGUAGE sql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
    SELECT max(number) FROM deleted WHERE (me()).name IS NOT NULL
$$;

DO $$
DECLARE
    name text;
    -- As a subquery, the list is worked out once for a statement, and not for each row.
    readable text := $sql$source_id = ANY ((SELECT sources_at('read'))::text[])$sql$;
    writable text := $sql$source_id = ANY ((SELECT sources_at('write'))::text[])$sql$;
    of_document text := 'EXISTS (SELECT FROM documents WHERE documents.id = document_id AND %s)';
BEGIN
    FOR name IN SELECT tablename FROM pg_tables WHERE schemaname = 'stillroom' AND tablename != 'format' LOOP
        EXECUTE format('ALTER TABLE %I ENABLE ROW LEVEL SECURITY', name);
    END LOOP;
    FOREACH name IN ARRAY ARRAY['documents', 'published', 'chunks', 'chunk_words', 'vectors'] LOOP
        EXECUTE format('CREATE POLICY reading ON %I FOR SELECT USING (%s)', name, readable);
        EXECUTE format('CREATE POLICY adding ON %I FOR INSERT WITH CHECK (%s)', name, writable);
        EXECUTE format('CREATE POLICY changing ON %I FOR UPDATE USING (%s)', name, writable);
        EXECUTE format('CREATE POLICY deleting ON %I FOR DELETE USING (%s)', name, writable);
    END LOOP;
    FOREACH name IN ARRAY ARRAY['originals', 'texts', 'scans'] LOOP
        EXECUTE format('CREATE POLICY reading ON %I FOR SELECT USING (%s)', name, format(of_document, 'true'));
        EXECUTE format('CREATE POLICY writing ON %I USING (%s)', name, format(of_document, writable));
    END LOOP;
END $$;

CREATE POLICY reading ON people FOR SELECT USING (organisation = (SELECT (me()).organisation));
CREATE POLICY reading ON spaces FOR SELECT USING (organisation = (SELECT (me()).organisation));
CREATE POLICY reading ON audit FOR SELECT USING (organisation = (SELECT organisation FROM me() WHERE role = 'admin'));
CREATE POLICY reading ON sources FOR SELECT USING (id = ANY ((SELECT sources_at('read'))::text[]));
CREATE POLICY adding ON sources FOR INSERT WITH CHECK ((creator, organisation) = (SELECT name, organisation FROM me()));
CREATE POLICY changing ON sources FOR UPDATE USING (id = ANY ((SELECT sources_at('manage'))::text[]));
CREATE POLICY deleting ON sources FOR DELETE USING (organisation = (SELECT organisation FROM me() WHERE role = 'admin'));
CREATE POLICY managing ON grants USING (source_id = ANY ((SELECT sources_at('manage'))::text[]));
