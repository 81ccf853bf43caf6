-- The log. Triggers write each change in the transaction that makes it, so no client can leave one out.

CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = 'The audit log can only be added to.';
END $$;
CREATE TRIGGER append_only BEFORE UPDATE OR DELETE OR TRUNCATE ON audit EXECUTE FUNCTION refuse();

-- For the functions here alone. It is not granted to members.
CREATE FUNCTION record(organisation text, action text, VARIADIC details text[]) RETURNS void
LANGUAGE sql SET search_path = stillroom, pg_temp AS $$
    INSERT INTO audit (organisation, "user", action, details)
    VALUES (organisation, coalesce((me()).name, session_user), action, json_strip_nulls(json_object(details)))
$$;

CREATE FUNCTION record_source() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
BEGIN
    IF TG_OP = 'INSERT' THEN
        PERFORM record(NEW.organisation, 'source created', 'source', NEW.name);
    ELSIF TG_OP = 'DELETE' THEN
        PERFORM record(OLD.organisation, 'source deleted', 'source', OLD.name);
    ELSIF NEW.name != OLD.name THEN
        PERFORM record(OLD.organisation, 'source renamed', 'source', OLD.name, 'to', NEW.name);
    END IF;
    IF TG_OP = 'UPDATE' AND to_jsonb(NEW) - 'name' != to_jsonb(OLD) - 'name' THEN
        PERFORM record(OLD.organisation, 'setting', 'source', NEW.name, 'changed', string_agg(key, ' '))
        FROM jsonb_each(to_jsonb(NEW) - 'name') WHERE value != to_jsonb(OLD) -> key;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER recording AFTER INSERT OR UPDATE OR DELETE ON sources FOR EACH ROW EXECUTE FUNCTION record_source();

CREATE FUNCTION record_grant() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
DECLARE
    given grants := coalesce(NEW, OLD);
BEGIN
    PERFORM record(
        organisation, 'access changed',
        'source', name, 'whom', coalesce(nullif(given."user", ''), 'everyone'), 'to', coalesce(NEW.level, 'none')
    ) FROM sources WHERE id = given.source_id;
    RETURN NULL;
END $$;
CREATE TRIGGER recording AFTER INSERT OR UPDATE OR DELETE ON grants FOR EACH ROW EXECUTE FUNCTION record_grant();

CREATE FUNCTION record_document() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
DECLARE
    document documents := coalesce(NEW, OLD);
BEGIN
    PERFORM record(organisation, TG_ARGV[0], 'source', name, 'document', document.name)
    FROM sources WHERE id = document.source_id;
    IF TG_OP = 'DELETE' THEN
        INSERT INTO deleted (id) VALUES (OLD.id) ON CONFLICT DO NOTHING;
    END IF;
    RETURN NULL;
END $$;
CREATE TRIGGER added AFTER INSERT ON documents FOR EACH ROW EXECUTE FUNCTION record_document('document added');
CREATE TRIGGER deleted AFTER DELETE ON documents FOR EACH ROW EXECUTE FUNCTION record_document('document deleted');

CREATE FUNCTION record_indexing() RETURNS trigger
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
BEGIN
    PERFORM record(organisation, 'document indexed', 'source', sources.name, 'document', documents.name)
    FROM documents JOIN sources ON sources.id = source_id WHERE documents.id = NEW.document_id;
    RETURN NULL;
END $$;
CREATE TRIGGER recording AFTER INSERT ON published FOR EACH ROW EXECUTE FUNCTION record_indexing();

-- Reading fires no trigger, so clients tell of it. They can name only what they may read, and only as themselves.
CREATE FUNCTION note_use(action text, source_ids text[], document_id text) RETURNS void
LANGUAGE sql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
    SELECT record(
        organisation, action, 'source', left(string_agg(name, ', ' ORDER BY name), 1000),
        'document', (SELECT name FROM documents WHERE id = document_id AND source_id = ANY (array_agg(sources.id)))
    ) FROM sources
    WHERE id = ANY (source_ids) AND id = ANY ((SELECT sources_at('read'))::text[])
        AND action IN ('search', 'document read', 'export')
    GROUP BY organisation
$$;
