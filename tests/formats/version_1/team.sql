
\restrict hKJxPaVjGvvku0oCAzMVdxYYPfQYtJszHWsCvZarqQ4c65rTXRzwMSRPXT9rCHr

SET default_transaction_read_only = off;

SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;


CREATE ROLE firm0;
ALTER ROLE firm0 WITH NOSUPERUSER INHERIT CREATEROLE NOCREATEDB LOGIN NOREPLICATION NOBYPASSRLS PASSWORD 'SCRAM-SHA-256$4096:BtavIWXhJwlphkLKUtF7LA==$fG8p25AmPC+FQaQUOizAL8nuFX8SksyuK+BL5KehnVQ=:3qiUeIRBPAQZklLqJX6ag3HXQyo4vN/HaEJyqB10z8U=';
CREATE ROLE firm0__members;
ALTER ROLE firm0__members WITH NOSUPERUSER INHERIT NOCREATEROLE NOCREATEDB NOLOGIN NOREPLICATION NOBYPASSRLS;
CREATE ROLE firm0_bob;
ALTER ROLE firm0_bob WITH NOSUPERUSER INHERIT NOCREATEROLE NOCREATEDB LOGIN NOREPLICATION NOBYPASSRLS PASSWORD 'SCRAM-SHA-256$4096:kWOrI8ZUI3w6xaWtToNBnA==$KEhS7rBvrUCpTJfHPJYB4TeJlB4AsBEbvqEYAErr//M=:5uXGkm/4I8hPC80po1KoiVgyoN4BDTGrseA40ZH0VL0=';



GRANT firm0__members TO firm0 WITH ADMIN OPTION, INHERIT FALSE, SET FALSE GRANTED BY tester;
GRANT firm0__members TO firm0_bob WITH INHERIT TRUE GRANTED BY firm0;
GRANT firm0_bob TO firm0 WITH ADMIN OPTION, INHERIT FALSE, SET FALSE GRANTED BY tester;

\unrestrict hKJxPaVjGvvku0oCAzMVdxYYPfQYtJszHWsCvZarqQ4c65rTXRzwMSRPXT9rCHr




\restrict Ujic3J4d6auAhM9Qj9TR9Gh8kTOewKCrTxCrvp3Ik9s78x1By5X3JrhZsWX0p0F


SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;


CREATE DATABASE firm0 WITH TEMPLATE = template0 ENCODING = 'UTF8' LOCALE_PROVIDER = libc LOCALE = 'C';

ALTER DATABASE firm0 OWNER TO firm0;

\unrestrict Ujic3J4d6auAhM9Qj9TR9Gh8kTOewKCrTxCrvp3Ik9s78x1By5X3JrhZsWX0p0F
\connect firm0
\restrict Ujic3J4d6auAhM9Qj9TR9Gh8kTOewKCrTxCrvp3Ik9s78x1By5X3JrhZsWX0p0F

SET statement_timeout = 0;
SET lock_timeout = 0;
SET idle_in_transaction_session_timeout = 0;
SET transaction_timeout = 0;
SET client_encoding = 'UTF8';
SET standard_conforming_strings = on;
SELECT pg_catalog.set_config('search_path', '', false);
SET check_function_bodies = false;
SET xmloption = content;
SET client_min_messages = warning;
SET row_security = off;


CREATE SCHEMA stillroom;

ALTER SCHEMA stillroom OWNER TO firm0;


CREATE EXTENSION IF NOT EXISTS vector WITH SCHEMA public;


COMMENT ON EXTENSION vector IS 'vector data type and ivfflat and hnsw access methods';


CREATE FUNCTION stillroom.add_person(person text, person_role text, of_organisation text, verifier text) RETURNS name
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
DECLARE
    new_login name := left(current_database(), 22) || '_' || person;
    is_new boolean := NOT EXISTS (SELECT FROM people WHERE organisation = of_organisation);
BEGIN
    PERFORM require_admin(CASE WHEN is_new THEN (SELECT organisation FROM people WHERE is_founder) ELSE of_organisation END);
    IF is_new AND person_role != 'admin' THEN
        RAISE 'The first person of an organisation must be an admin.';
    ELSIF EXISTS (SELECT FROM people WHERE name = person) OR EXISTS (SELECT FROM pg_roles WHERE rolname = new_login) THEN
        RAISE 'The name % is taken.', person;
    END IF;
    INSERT INTO people VALUES (person, new_login, of_organisation, person_role);
    EXECUTE format('CREATE ROLE %I LOGIN PASSWORD %L IN ROLE %I', new_login, verifier, (SELECT members FROM format));
    PERFORM record(organisation, 'user added', 'whom', person, 'role', person_role)
    FROM (SELECT of_organisation UNION SELECT (me()).organisation) AS told (organisation);
    RETURN new_login;
END $$;

ALTER FUNCTION stillroom.add_person(person text, person_role text, of_organisation text, verifier text) OWNER TO firm0;


CREATE FUNCTION stillroom.add_space(new_embedder text, new_distance text, new_probe bytea) RETURNS integer
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $_$
DECLARE
    home name := (SELECT nspname FROM pg_extension JOIN pg_namespace n ON n.oid = extnamespace WHERE extname = 'vector');
    caller people := me();
    new_id integer;
BEGIN
    IF cardinality(sources_at('write')) = 0 THEN
        RAISE insufficient_privilege USING MESSAGE = 'You may write to no source.';
    ELSIF (SELECT count(*) FROM spaces WHERE organisation = caller.organisation) >= 32 THEN
        RAISE 'Your organisation has used 32 search models, which is the limit.';
    END IF;
    INSERT INTO spaces (organisation, embedder, distance, probe)
    VALUES (caller.organisation, new_embedder, new_distance, new_probe) RETURNING id INTO new_id;
    IF length(new_probe) / 4 <= 4000 THEN
        EXECUTE format(
            'CREATE INDEX vectors_%1$s ON vectors USING hnsw ((vector::%2$I.halfvec(%3$s)) %2$I.halfvec_%4$s_ops)'
            ' WHERE space_id = %1$s',
            new_id, home, length(new_probe) / 4, replace(new_distance, 'inner-product', 'ip')
        );
    END IF;
    RETURN new_id;
END $_$;

ALTER FUNCTION stillroom.add_space(new_embedder text, new_distance text, new_probe bytea) OWNER TO firm0;


CREATE FUNCTION stillroom.best_matches(query tsquery, terms tsquery[], weights real[], source_ids text[], documents bigint[], most integer) RETURNS TABLE(chunk_id bigint, score real)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_indexscan TO 'off'
    AS $_$
DECLARE
    sum_of_terms text := (
        SELECT string_agg(
            format('CASE WHEN words @@ %1$L::tsquery THEN %2$L::real * ts_rank(words, %1$L::tsquery) ELSE 0 END', term, weight),
            ' + '
        ) FROM unnest(terms, weights) AS given (term, weight)
    );
BEGIN
    RETURN QUERY EXECUTE format(
        'SELECT id, ((%s) / (0.75 + length(words) / 320.0))::real FROM chunk_words'
        ' WHERE words @@ $1 AND source_id = ANY ($2) AND ($3 IS NULL OR published_id = ANY ($3))'
        ' ORDER BY 2 DESC, 1 LIMIT $4', sum_of_terms
    ) USING query, readable(source_ids), documents, most;
END $_$;

ALTER FUNCTION stillroom.best_matches(query tsquery, terms tsquery[], weights real[], source_ids text[], documents bigint[], most integer) OWNER TO firm0;


CREATE FUNCTION stillroom.change_person(person text, new_role text, now_disabled boolean, verifier text) RETURNS name
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
DECLARE
    them people := (SELECT people FROM people WHERE name = person AND organisation = (me()).organisation);
BEGIN
    PERFORM require_admin((me()).organisation);
    IF them.name IS NULL THEN
        RAISE 'Nobody in your organisation is named %.', left(person, 40);
    ELSIF them.is_founder THEN
        RAISE '% owns the database. Only the server''s administrator can change that account.', person;
    ELSIF them.login = session_user AND (now_disabled OR new_role = 'member') THEN
        RAISE 'Ask another admin to do that, so that one is left.';
    END IF;
    UPDATE people SET role = coalesce(new_role, role), disabled = coalesce(now_disabled, disabled) WHERE name = person;
    IF now_disabled IS NOT NULL THEN
        EXECUTE format('ALTER ROLE %I %s', them.login, CASE WHEN now_disabled THEN 'NOLOGIN' ELSE 'LOGIN' END);
    END IF;
    IF verifier IS NOT NULL THEN
        EXECUTE format('ALTER ROLE %I PASSWORD %L', them.login, verifier);
    END IF;
    PERFORM record(
        them.organisation, 'user changed', 'whom', person, 'role', new_role, 'disabled', now_disabled::text,
        'password', CASE WHEN verifier IS NOT NULL THEN 'a new one' END
    );
    RETURN them.login;
END $$;

ALTER FUNCTION stillroom.change_person(person text, new_role text, now_disabled boolean, verifier text) OWNER TO firm0;


CREATE FUNCTION stillroom.deleted_among(ids text[]) RETURNS SETOF text
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
    SELECT id FROM deleted WHERE id = ANY (ids) AND (me()).name IS NOT NULL
$$;

ALTER FUNCTION stillroom.deleted_among(ids text[]) OWNER TO firm0;


CREATE FUNCTION stillroom.deletions() RETURNS bigint
    LANGUAGE sql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
    SELECT max(number) FROM deleted WHERE (me()).name IS NOT NULL
$$;

ALTER FUNCTION stillroom.deletions() OWNER TO firm0;


CREATE FUNCTION stillroom.frequencies(queries tsquery[], most integer) RETURNS SETOF bigint
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_indexscan TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
DECLARE
    allowed text[] := readable(NULL);
    total bigint := (SELECT sum(chunk_count) FROM published WHERE source_id = ANY (allowed));
    percent real := least(100, 100.0 * most / greatest(total, 1));
    query tsquery;
    holders bigint;
BEGIN
    FOREACH query IN ARRAY queries LOOP
        SELECT count(*) INTO holders
        FROM (SELECT FROM chunk_words WHERE words @@ query AND source_id = ANY (allowed) LIMIT most) AS found;
        IF holders = most THEN
            SELECT greatest(most, total * count(*) FILTER (WHERE words @@ query) / greatest(count(*), 1)) INTO holders
            FROM chunk_words TABLESAMPLE SYSTEM (percent) REPEATABLE (0) WHERE source_id = ANY (allowed);
        END IF;
        RETURN NEXT holders;
    END LOOP;
END $$;

ALTER FUNCTION stillroom.frequencies(queries tsquery[], most integer) OWNER TO firm0;


CREATE FUNCTION stillroom.labelled(wanted text[], most integer) RETURNS TABLE(place integer, published_id bigint)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_indexscan TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
DECLARE
    allowed text[] := readable(NULL);
BEGIN
    FOR at IN 1 .. cardinality(wanted) LOOP
        RETURN QUERY SELECT at, id FROM published WHERE labels @> ARRAY[wanted[at]] AND source_id = ANY (allowed) LIMIT most;
    END LOOP;
END $$;

ALTER FUNCTION stillroom.labelled(wanted text[], most integer) OWNER TO firm0;


CREATE FUNCTION stillroom.levels() RETURNS TABLE(source_id text, rank integer)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
DECLARE
    caller people := me();
BEGIN
    RETURN QUERY SELECT id, CASE WHEN creator = caller.name OR caller.role = 'admin' THEN 3 ELSE (
        SELECT coalesce(max(CASE level WHEN 'write' THEN 2 ELSE 1 END), 0)
        FROM grants WHERE grants.source_id = id AND "user" IN (caller.name, '')
    ) END FROM sources WHERE organisation = caller.organisation;
END $$;

ALTER FUNCTION stillroom.levels() OWNER TO firm0;


CREATE FUNCTION stillroom.matches(queries tsquery[], source_ids text[], documents bigint[], most integer) RETURNS TABLE(place integer, chunk_id bigint)
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    SET enable_seqscan TO 'off'
    SET enable_indexscan TO 'off'
    SET plan_cache_mode TO 'force_custom_plan'
    AS $$
DECLARE
    allowed text[] := readable(source_ids);
BEGIN
    FOR at IN 1 .. cardinality(queries) LOOP
        RETURN QUERY SELECT at, id FROM chunk_words
        WHERE words @@ queries[at] AND source_id = ANY (allowed) AND (documents IS NULL OR published_id = ANY (documents))
        LIMIT most;
    END LOOP;
END $$;

ALTER FUNCTION stillroom.matches(queries tsquery[], source_ids text[], documents bigint[], most integer) OWNER TO firm0;

SET default_tablespace = '';

SET default_table_access_method = heap;


CREATE TABLE stillroom.people (
    name text NOT NULL,
    login name NOT NULL,
    organisation text NOT NULL,
    role text NOT NULL,
    disabled boolean DEFAULT false NOT NULL,
    is_founder boolean DEFAULT false NOT NULL,
    CONSTRAINT people_name_check CHECK ((name ~ '^[a-z0-9][a-z0-9._-]{0,39}$'::text)),
    CONSTRAINT people_organisation_check CHECK (((length(organisation) >= 1) AND (length(organisation) <= 200))),
    CONSTRAINT people_role_check CHECK ((role = ANY (ARRAY['member'::text, 'admin'::text])))
);

ALTER TABLE stillroom.people OWNER TO firm0;


CREATE FUNCTION stillroom.me() RETURNS stillroom.people
    LANGUAGE plpgsql STABLE SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
BEGIN
    RETURN (SELECT people FROM people WHERE login = session_user AND NOT disabled);
END $$;

ALTER FUNCTION stillroom.me() OWNER TO firm0;


CREATE FUNCTION stillroom.note_use(action text, source_ids text[], document_id text) RETURNS void
    LANGUAGE sql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
    SELECT record(
        organisation, action, 'source', left(string_agg(name, ', ' ORDER BY name), 1000),
        'document', (SELECT name FROM documents WHERE id = document_id AND source_id = ANY (array_agg(sources.id)))
    ) FROM sources
    WHERE id = ANY (source_ids) AND id = ANY ((SELECT sources_at('read'))::text[])
        AND action IN ('search', 'document read', 'export')
    GROUP BY organisation
$$;

ALTER FUNCTION stillroom.note_use(action text, source_ids text[], document_id text) OWNER TO firm0;


CREATE FUNCTION stillroom.readable(wanted text[]) RETURNS text[]
    LANGUAGE plpgsql STABLE
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
BEGIN
    RETURN ARRAY(SELECT source_id FROM levels() WHERE rank > 0 AND (wanted IS NULL OR source_id = ANY (wanted)));
END $$;

ALTER FUNCTION stillroom.readable(wanted text[]) OWNER TO firm0;


CREATE FUNCTION stillroom.record(organisation text, action text, VARIADIC details text[]) RETURNS void
    LANGUAGE sql
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
    INSERT INTO audit (organisation, "user", action, details)
    VALUES (organisation, coalesce((me()).name, session_user), action, json_strip_nulls(json_object(details)))
$$;

ALTER FUNCTION stillroom.record(organisation text, action text, VARIADIC details text[]) OWNER TO firm0;


CREATE FUNCTION stillroom.record_document() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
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

ALTER FUNCTION stillroom.record_document() OWNER TO firm0;


CREATE FUNCTION stillroom.record_grant() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
DECLARE
    given grants := coalesce(NEW, OLD);
BEGIN
    PERFORM record(
        organisation, 'access changed',
        'source', name, 'whom', coalesce(nullif(given."user", ''), 'everyone'), 'to', coalesce(NEW.level, 'none')
    ) FROM sources WHERE id = given.source_id;
    RETURN NULL;
END $$;

ALTER FUNCTION stillroom.record_grant() OWNER TO firm0;


CREATE FUNCTION stillroom.record_indexing() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
BEGIN
    PERFORM record(organisation, 'document indexed', 'source', sources.name, 'document', documents.name)
    FROM documents JOIN sources ON sources.id = source_id WHERE documents.id = NEW.document_id;
    RETURN NULL;
END $$;

ALTER FUNCTION stillroom.record_indexing() OWNER TO firm0;


CREATE FUNCTION stillroom.record_source() RETURNS trigger
    LANGUAGE plpgsql SECURITY DEFINER
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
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

ALTER FUNCTION stillroom.record_source() OWNER TO firm0;


CREATE FUNCTION stillroom.refuse() RETURNS trigger
    LANGUAGE plpgsql
    AS $$
BEGIN
    RAISE insufficient_privilege USING MESSAGE = 'The audit log can only be added to.';
END $$;

ALTER FUNCTION stillroom.refuse() OWNER TO firm0;


CREATE FUNCTION stillroom.require_admin(of_organisation text) RETURNS void
    LANGUAGE plpgsql STABLE
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM me() WHERE role = 'admin' AND organisation = of_organisation) THEN
        RAISE insufficient_privilege USING MESSAGE = 'Only an admin can do that.';
    END IF;
END $$;

ALTER FUNCTION stillroom.require_admin(of_organisation text) OWNER TO firm0;


CREATE FUNCTION stillroom.sources_at(need text) RETURNS text[]
    LANGUAGE plpgsql STABLE
    SET search_path TO 'stillroom', 'pg_temp'
    AS $$
BEGIN
    RETURN ARRAY(SELECT source_id FROM levels() WHERE rank >= array_position(ARRAY['read', 'write', 'manage'], need));
END $$;

ALTER FUNCTION stillroom.sources_at(need text) OWNER TO firm0;


CREATE TABLE stillroom.audit (
    number bigint NOT NULL,
    "time" double precision DEFAULT EXTRACT(epoch FROM clock_timestamp()) NOT NULL,
    organisation text NOT NULL,
    "user" text NOT NULL,
    action text NOT NULL,
    details json NOT NULL
);

ALTER TABLE stillroom.audit OWNER TO firm0;


ALTER TABLE stillroom.audit ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stillroom.audit_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE stillroom.chunk_words (
    id bigint NOT NULL,
    published_id bigint NOT NULL,
    source_id text NOT NULL,
    words tsvector NOT NULL,
    CONSTRAINT chunk_words_check CHECK (((id >> 20) = published_id))
)
WITH (toast_tuple_target='8160');
ALTER TABLE ONLY stillroom.chunk_words ALTER COLUMN words SET STORAGE MAIN;

ALTER TABLE stillroom.chunk_words OWNER TO firm0;


CREATE TABLE stillroom.chunks (
    id bigint NOT NULL,
    published_id bigint NOT NULL,
    document_id text NOT NULL,
    source_id text NOT NULL,
    searchable boolean DEFAULT true NOT NULL,
    part text NOT NULL,
    page integer,
    page_label text,
    heading text NOT NULL,
    lead integer NOT NULL,
    start integer NOT NULL,
    boxes text NOT NULL,
    text text NOT NULL,
    CONSTRAINT chunks_check CHECK (((id >> 20) = published_id)),
    CONSTRAINT chunks_searchable_check CHECK (searchable)
);

ALTER TABLE stillroom.chunks OWNER TO firm0;


CREATE TABLE stillroom.deleted (
    id text NOT NULL,
    number bigint NOT NULL
);

ALTER TABLE stillroom.deleted OWNER TO firm0;


ALTER TABLE stillroom.deleted ALTER COLUMN number ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stillroom.deleted_number_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE stillroom.documents (
    id text NOT NULL,
    rowid integer NOT NULL,
    source_id text NOT NULL,
    adder name DEFAULT SESSION_USER NOT NULL,
    name text NOT NULL,
    folded_name text NOT NULL COLLATE pg_catalog."C",
    path text,
    sha256 text NOT NULL COLLATE pg_catalog."C",
    size bigint NOT NULL,
    added double precision NOT NULL,
    replaces text,
    status text NOT NULL,
    rebuild text,
    error text,
    warning text,
    locked boolean DEFAULT false NOT NULL,
    password text,
    kind text NOT NULL,
    title text,
    author text,
    date text COLLATE pg_catalog."C",
    pages integer,
    chunks integer DEFAULT 0 NOT NULL,
    CONSTRAINT documents_added_check CHECK (((added >= (0)::double precision) AND (added <= ('30000000000'::numeric)::double precision))),
    CONSTRAINT documents_date_check CHECK (((date ~ '^[0-9]{4}-[0-9]{2}-[0-9]{2}$'::text) AND (to_date(date, 'YYYY-MM-DD'::text) >= '0001-01-01'::date))),
    CONSTRAINT documents_id_check CHECK ((id ~ '^t[0-9a-f]{12}$'::text)),
    CONSTRAINT documents_rebuild_check CHECK ((rebuild = ANY (ARRAY['queued'::text, 'extracting'::text]))),
    CONSTRAINT documents_size_check CHECK ((size >= 0)),
    CONSTRAINT documents_status_check CHECK ((status = ANY (ARRAY['queued'::text, 'extracting'::text, 'chunking'::text, 'embedding'::text, 'ready'::text, 'failed'::text])))
);

ALTER TABLE stillroom.documents OWNER TO firm0;


ALTER TABLE stillroom.documents ALTER COLUMN rowid ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stillroom.documents_rowid_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE stillroom.format (
    version integer NOT NULL,
    members name NOT NULL
);

ALTER TABLE stillroom.format OWNER TO firm0;


CREATE TABLE stillroom.grants (
    source_id text NOT NULL,
    "user" text NOT NULL,
    level text NOT NULL,
    CONSTRAINT grants_level_check CHECK ((level = ANY (ARRAY['read'::text, 'write'::text])))
);

ALTER TABLE stillroom.grants OWNER TO firm0;


CREATE TABLE stillroom.originals (
    document_id text NOT NULL,
    part integer NOT NULL,
    data bytea NOT NULL
);
ALTER TABLE ONLY stillroom.originals ALTER COLUMN data SET STORAGE EXTERNAL;

ALTER TABLE stillroom.originals OWNER TO firm0;


CREATE TABLE stillroom.published (
    id bigint NOT NULL,
    document_id text NOT NULL,
    source_id text NOT NULL,
    first_chunk bigint GENERATED ALWAYS AS ((id << 20)) STORED,
    chunk_count integer NOT NULL,
    space_id integer NOT NULL,
    name_words text NOT NULL,
    labels text[] NOT NULL,
    CONSTRAINT published_chunk_count_check CHECK (((chunk_count >= 1) AND (chunk_count <= (1 << 20))))
);

ALTER TABLE stillroom.published OWNER TO firm0;


ALTER TABLE stillroom.published ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stillroom.published_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE stillroom.scans (
    document_id text NOT NULL,
    part text NOT NULL,
    page integer NOT NULL,
    scan text NOT NULL
);

ALTER TABLE stillroom.scans OWNER TO firm0;


CREATE TABLE stillroom.sources (
    id text NOT NULL,
    organisation text NOT NULL,
    creator text NOT NULL,
    name text NOT NULL,
    description text NOT NULL,
    created double precision NOT NULL,
    chunking text NOT NULL,
    chunk_size integer NOT NULL,
    chunk_overlap integer NOT NULL,
    embedder text NOT NULL,
    CONSTRAINT sources_check CHECK (((chunk_overlap >= 0) AND (chunk_overlap <= (chunk_size / 2)))),
    CONSTRAINT sources_chunk_size_check CHECK (((chunk_size >= 100) AND (chunk_size <= 8000))),
    CONSTRAINT sources_chunking_check CHECK ((chunking = ANY (ARRAY['structural'::text, 'fixed'::text]))),
    CONSTRAINT sources_description_check CHECK ((length(description) <= 2000)),
    CONSTRAINT sources_embedder_check CHECK ((length(embedder) <= 4000)),
    CONSTRAINT sources_id_check CHECK ((id ~ '^t[0-9a-f]{12}$'::text)),
    CONSTRAINT sources_name_check CHECK (((length(name) >= 1) AND (length(name) <= 200)))
);

ALTER TABLE stillroom.sources OWNER TO firm0;


CREATE TABLE stillroom.spaces (
    id integer NOT NULL,
    organisation text NOT NULL,
    embedder text NOT NULL,
    distance text NOT NULL,
    probe bytea NOT NULL,
    CONSTRAINT spaces_distance_check CHECK ((distance = ANY (ARRAY['cosine'::text, 'l2'::text, 'inner-product'::text]))),
    CONSTRAINT spaces_embedder_check CHECK ((length(embedder) <= 4000)),
    CONSTRAINT spaces_probe_check CHECK ((((length(probe) >= 4) AND (length(probe) <= 64000)) AND ((length(probe) % 4) = 0)))
);

ALTER TABLE stillroom.spaces OWNER TO firm0;


ALTER TABLE stillroom.spaces ALTER COLUMN id ADD GENERATED ALWAYS AS IDENTITY (
    SEQUENCE NAME stillroom.spaces_id_seq
    START WITH 1
    INCREMENT BY 1
    NO MINVALUE
    NO MAXVALUE
    CACHE 1
);


CREATE TABLE stillroom.texts (
    document_id text NOT NULL,
    text text NOT NULL
);

ALTER TABLE stillroom.texts OWNER TO firm0;


CREATE TABLE stillroom.vectors (
    id bigint NOT NULL,
    published_id bigint NOT NULL,
    source_id text NOT NULL,
    space_id integer NOT NULL,
    vector public.halfvec NOT NULL,
    CONSTRAINT vectors_check CHECK (((id >> 20) = published_id))
);

ALTER TABLE stillroom.vectors OWNER TO firm0;


COPY stillroom.audit (number, "time", organisation, "user", action, details) FROM stdin;
1	1798582640.114114	Firm	ada	team created	{"by":"ada"}
2	1798582640.197552	Firm	ada	source created	{"source":"Matters"}
3	1798582640.210996	Firm	ada	document added	{"source":"Matters","document":"agreement.pdf"}
4	1798582641.379077	Firm	ada	document indexed	{"source":"Matters","document":"agreement.pdf"}
5	1798582641.46585	Firm	ada	source created	{"source":"Partners"}
6	1798582641.476851	Firm	ada	document added	{"source":"Partners","document":"private.txt"}
7	1798582641.800848	Firm	ada	document indexed	{"source":"Partners","document":"private.txt"}
8	1798582642.314825	Firm	ada	source created	{"source":"Leases"}
9	1798582642.32733	Firm	ada	document added	{"source":"Leases","document":"lease.md"}
10	1798582642.333405	Firm	ada	document indexed	{"source":"Leases","document":"lease.md"}
11	1798582642.356803	Firm	ada	user added	{"whom":"bob","role":"member"}
12	1798582642.452397	Firm	ada	access changed	{"source":"Matters","whom":"bob","to":"write"}
13	1798582642.464689	Firm	ada	document read	{"source":"Leases","document":"lease.md"}
14	1798582642.474361	Firm	ada	document read	{"source":"Matters","document":"agreement.pdf"}
15	1798582642.484601	Firm	ada	document read	{"source":"Partners","document":"private.txt"}
16	1798582642.501614	Firm	bob	document read	{"source":"Matters","document":"agreement.pdf"}
\.


COPY stillroom.chunk_words (id, published_id, source_id, words) FROM stdin;
1048576	1	tdc13e1efd988	'1':1A,24C 'agreement':21B 'and':17A 'cardiff':19A 'centr':14A 'custom':7A 'data':13A 'host':5A 'in':11A,15A,18A 'leed':16A 'order':9A 'pdf':22B 's':8A 'servic':2A,25C 'supplier':4A 'system':10A 'the':3A,6A 'two':12A
1048577	1	tdc13e1efd988	'2':1A,32C '95':8A '99':7A 'agreement':29B 'ahead':21A 'and':22A 'announc':17A 'as':26A 'calendar':12A 'count':25A 'dai':20A 'doe':23A 'downtim':27A 'each':11A 'five':18A 'guarante':6A 'in':10A 'is':16A 'level':3A,34C 'mainten':15A 'month':13A 'not':24A 'pdf':30B 'plan':14A 'servic':2A,33C 'supplier':5A 'the':4A 'uptim':9A 'work':19A
1048578	1	tdc13e1efd988	'18':8A '3':1A,23C '400':9A '45':17A 'agreement':20B 'ar':14A 'arrear':12A 'dai':18A 'fee':2A,5A,24C 'gbp':7A 'in':11A 'invoic':10A,13A 'is':6A 'monthli':4A 'payabl':15A 'pdf':21B 'the':3A 'within':16A
1048579	1	tdc13e1efd988	'3':16A '4':1A,33C 'a':13A 'agreement':30B 'ar':22A 'at':24A 'beyond':9A 'cap':23A 'credit':3A,14A,21A,35C 'downtim':8A 'each':4A 'earn':12A 'fee':20A,28A 'full':5A 'guarante':11A 'half':25A 'hour':6A 'monthli':19A 'of':7A,15A,17A,26A 'pdf':31B 'servic':2A,34C 'that':27A 'the':10A,18A
1048580	1	tdc13e1efd988	'120':22A '36':9A '5':1A,44C 'agreement':6A,41B 'all':32A 'and':3A,35A,46C 'by':20A 'copi':39A 'custom':33A 'dai':23A 'data':34A 'date':14A 'either':15A 'eras':37A 'for':8A 'from':11A 'give':21A 'it':19A,38A 'mai':17A 'month':10A 'notic':26A 'of':24A 'on':27A 'parti':16A 'pdf':42B 'return':31A 'run':7A 'start':13A 'supplier':30A 'term':2A,45C 'termin':4A,18A,28A,47C 'the':12A,29A 'then':36A 'thi':5A 'written':25A
1048581	1	tdc13e1efd988	'000':13A '6':1A,25C '750':12A 'agreement':22B 'for':18A 'gbp':11A 'is':8A,15A 'it':14A 'liabil':2A,7A,26C 'liabl':17A 'limit':9A 'lost':19A 'not':16A 'pdf':23B 'profit':20A 's':5A 'supplier':4A 'the':3A 'to':10A 'total':6A
2097152	2	tddc544de850e	'fridai':5A 'meet':3A 'on':4A 'partner':2A 'privat':7B 'the':1A 'txt':8B
3145728	3	t469180b67e4e	'1':8A '275':9A 'a':10A 'dai':17A 'due':12A 'eur':7A 'first':15A 'flat':1A,22C 'is':6A 'leas':2A,19B,23C 'md':20B 'month':11A 'on':13A 'rent':3A,5A,24C 'the':4A,14A 'work':16A
3145729	3	t469180b67e4e	'2':9A '21':15A '550':10A 'a':5A 'dai':16A 'deposit':1A,6A,26C 'eur':8A 'flat':24C 'is':12A 'leas':21B,25C 'md':22B 'move':18A 'of':7A,17A 'out':19A 'pai':4A 'return':13A 'tenant':3A 'the':2A 'which':11A 'within':14A
3145730	3	t469180b67e4e	'allow':4A 'ar':3A 'cat':2A 'consent':11A 'dog':5A 'flat':16C 'landlord':8A 'leas':13B,17C 'md':14B 'need':6A 'pet':1A,18C 's':9A 'the':7A 'written':10A
\.


COPY stillroom.chunks (id, published_id, document_id, source_id, searchable, part, page, page_label, heading, lead, start, boxes, text) FROM stdin;
1048576	1	t41825adaef4e	tdc13e1efd988	t		1	\N	1. Services	0	0	[[72.0, 57.0, 145.2, 76.3], [72.0, 86.0, 521.6, 101.1]]	1. Services\n\nThe Supplier hosts the Customer's order system in two data centres, in Leeds and in Cardiff.
1048577	1	t41825adaef4e	tdc13e1efd988	t		1	\N	2. Service level	0	107	[[72.0, 227.0, 172.4, 246.3], [72.0, 256.0, 509.8, 287.4]]	2. Service level\n\nThe Supplier guarantees 99.95% uptime in each calendar month. Planned maintenance is announced five working days ahead, and does not count as downtime.
1048578	1	t41825adaef4e	tdc13e1efd988	t		2	\N	3. Fees	0	278	[[72.0, 57.0, 119.5, 76.3], [72.0, 86.0, 503.6, 101.1]]	3. Fees\n\nThe monthly fee is GBP 18,400, invoiced in arrears. Invoices are payable within 45 days.
1048579	1	t41825adaef4e	tdc13e1efd988	t		2	\N	4. Service credits	0	377	[[72.0, 227.0, 187.2, 246.3], [72.0, 256.0, 506.1, 287.4]]	4. Service credits\n\nEach full hour of downtime beyond the guarantee earns a credit of 3% of the monthly fee. Credits are capped at half of that fee.
1048580	1	t41825adaef4e	tdc13e1efd988	t		3	\N	5. Term and termination	0	527	[[72.0, 57.0, 230.7, 76.3], [72.0, 86.0, 519.5, 133.6]]	5. Term and termination\n\nThis agreement runs for 36 months from the start date. Either party may terminate it by giving 120 days of written notice. On termination the Supplier returns all Customer data, and then erases its copies.
1048581	1	t41825adaef4e	tdc13e1efd988	t		3	\N	6. Liability	0	759	[[72.0, 227.0, 140.5, 246.3], [72.0, 256.0, 471.5, 271.1]]	6. Liability\n\nThe Supplier's total liability is limited to GBP 750,000. It is not liable for lost profits.
2097152	2	t354ac05c18e5	tddc544de850e	t		\N	\N		0	0	[]	The partners meet on Friday.
3145728	3	t2f6523268960	t469180b67e4e	t		\N	\N	Flat lease > Rent	0	0	[]	Flat lease\n\nRent\n\nThe rent is EUR 1,275 a month, due on the first working day.
3145729	3	t2f6523268960	t469180b67e4e	t		\N	\N	Flat lease > Deposit	0	80	[]	Deposit\n\nThe tenant pays a deposit of EUR 2,550, which is returned within 21 days of moving out.
3145730	3	t2f6523268960	t469180b67e4e	t		\N	\N	Flat lease > Pets	0	178	[]	Pets\n\nCats are allowed. Dogs need the landlord's written consent.
\.


COPY stillroom.deleted (id, number) FROM stdin;
\.


COPY stillroom.documents (id, rowid, source_id, adder, name, folded_name, path, sha256, size, added, replaces, status, rebuild, error, warning, locked, password, kind, title, author, date, pages, chunks) FROM stdin;
t41825adaef4e	1	tdc13e1efd988	firm0	agreement.pdf	agreement.pdf	/tmp/example/files/agreement.pdf	eca5b52cfb4c5bfca327901ad46c60726ac65fa4403a09763b79bbc1ae59c724	3867	1798582640.2096314	\N	ready	\N	\N	\N	f	\N	PDF	\N	\N	\N	3	6
t354ac05c18e5	2	tddc544de850e	firm0	private.txt	private.txt	/tmp/example/files/private.txt	9818a70d5b364a22abcde34f02fcde130181bb06f381833388818f58e54bba91	28	1798582641.4761994	\N	ready	\N	\N	\N	f	\N	Text	\N	\N	\N	\N	1
t2f6523268960	3	t469180b67e4e	firm0	lease.md	lease.md	/tmp/example/files/lease.md	20030e010de46ba244260eae2f9190a6173fa1ae3fc0352a6b3ae8a32beff101	252	1798582642.3262622	\N	ready	\N	\N	\N	f	\N	Markdown	\N	\N	\N	\N	3
\.


COPY stillroom.format (version, members) FROM stdin;
1	firm0__members
\.


COPY stillroom.grants (source_id, "user", level) FROM stdin;
tdc13e1efd988	bob	write
\.


COPY stillroom.originals (document_id, part, data) FROM stdin;
t41825adaef4e	0	\\x255044462d312e370a25c2b5c2b60a25205772697474656e206279204d7550444620312e32382e360a0a312030206f626a0a3c3c2f547970652f436174616c6f672f50616765732032203020522f496e666f3c3c2f50726f6475636572284d7550444620312e32382e36293e3e3e3e0a656e646f626a0a0a322030206f626a0a3c3c2f547970652f50616765732f436f756e7420332f4b6964735b342030205220313220302052203138203020525d3e3e0a656e646f626a0a0a332030206f626a0a3c3c2f466f6e743c3c2f6865626f2035203020522f68656c762037203020523e3e3e3e0a656e646f626a0a0a342030206f626a0a3c3c2f547970652f506167652f4d65646961426f785b30203020353935203834325d2f526f7461746520302f5265736f75726365732033203020522f506172656e742032203020522f436f6e74656e74735b3620302052203820302052203920302052203130203020525d3e3e0a656e646f626a0a0a352030206f626a0a3c3c2f547970652f466f6e742f537562747970652f54797065312f42617365466f6e742f48656c7665746963612d426f6c642f456e636f64696e672f57696e416e7369456e636f64696e673e3e0a656e646f626a0a0a362030206f626a0a3c3c2f4c656e6774682037303e3e0a73747265616d0a0a710a42540a312030203020312037322037373020546d0a2f6865626f203134205466205b3c333132653230353336353732373636393633363537333e5d544a0a45540a510a0a656e6473747265616d0a656e646f626a0a0a372030206f626a0a3c3c2f547970652f466f6e742f537562747970652f54797065312f42617365466f6e742f48656c7665746963612f456e636f64696e672f57696e416e7369456e636f64696e673e3e0a656e646f626a0a0a382030206f626a0a3c3c2f4c656e677468203135392f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da3d8d3b0e02310c44fb9cc22780d8b1c7ac84289068e890d221aa25110514349c1f67f9388d33ef8d9c9e695f13538ec7e442aeba6237aa0f5adfdafd45cc543b9db7a6d8c0245b71f3ec193326988be4c8bb17572f92fd6be9b02243c775b17cd0f004fa69059d16c3700d32a18db63b7afc141c84632bc15be412ad22f3cfd43972c372138c06fd9312dd7165428cb4dda51ed3a1a6537a03f08b34240a656e6473747265616d0a656e646f626a0a0a392030206f626a0a3c3c2f4c656e6774682038303e3e0a73747265616d0a0a710a42540a312030203020312037322036303020546d0a2f6865626f203134205466205b3c33323265323035333635373237363639363336353230366336353736363536633e5d544a0a45540a510a0a656e6473747265616d0a656e646f626a0a0a31302030206f626a0a3c3c2f4c656e677468203232342f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da6590b14e04310c44fb7c45bee0481c7bbc91100512cd7548e9100d7b59514041c3f733f19d90108a9475329967cfa6aff43852cd85ab66976caea7ea96c767be7b9f1fdfb9d63c8efc726f8a0d26c59a9b172fd8d1612e52e06ea82ea898ae30de3629adb72e93bb095de1513a2e8bc1efe44e171a36568dd5cef3842e126f2e3882b6095fdaea463a974143ad8b11dd6628edcaf5f6f03ace7f02999fbab8fe4f74231e6e577f90410616cb9d8ae06df581535993f5958cbe2d6657d9e334c3a99c389207532355b0a3aea1f00db9f3f74fcc98f669a4e7f40332b059a20a656e6473747265616d0a656e646f626a0a0a31312030206f626a0a3c3c2f466f6e743c3c2f6865626f2035203020522f68656c762037203020523e3e3e3e0a656e646f626a0a0a31322030206f626a0a3c3c2f547970652f506167652f4d65646961426f785b30203020353935203834325d2f526f7461746520302f5265736f7572636573203131203020522f506172656e742032203020522f436f6e74656e74735b3133203020522031342030205220313520302052203136203020525d3e3e0a656e646f626a0a0a31332030206f626a0a3c3c2f4c656e6774682036323e3e0a73747265616d0a0a710a42540a312030203020312037322037373020546d0a2f6865626f203134205466205b3c33333265323034363635363537333e5d544a0a45540a510a0a656e6473747265616d0a656e646f626a0a0a31342030206f626a0a3c3c2f4c656e677468203135352f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da554ebb0e02310cdbfb15f902c8abc955423720b1b02175434ce54e0c30b0f0fd24c7842235b5e3d829ef72ec8500a3089cc15577e415fa0bf68fe5f90122e82b5c0f556db2ca68775b6df144c35b60b3baf1cd85515db922a3904c3c44050579e434762c369b49e8f5c7c44bcecec164170e46ff94e999b34cf0fc3523631b1bf6c8cc3b36a7c8ca2b3435e934dffab99c7ab9942f93f732700a656e6473747265616d0a656e646f626a0a0a31352030206f626a0a3c3c2f4c656e6774682038343e3e0a73747265616d0a0a710a42540a312030203020312037322036303020546d0a2f6865626f203134205466205b3c3334326532303533363537323736363936333635323036333732363536343639373437333e5d544a0a45540a510a0a656e6473747265616d0a656e646f626a0a0a31362030206f626a0a3c3c2f4c656e677468203139322f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da6d4f318a033110ebfd0abf20b763cf486b085704d2a43b70775cb5f1724552a4c9fb6fec252181c3d8481aa391c22d1c6a9038f991c8148dba135aacd7f8f1db2ef72812eb1abff76a1064cc69026858b0389ab1d2981cad80bfea9c6854149c61ae24188b4f1b344daecf43a53b08933bf6bf36b44d69cc8ec56f7666ee58a80fff9c933df0d3ebdcdd075b587abae1d73e7feae9ad98715712f59f662f9bb6ed9df7048e26f6643a541d8dc5bbe32dc53679dd7bace12bfc01dad24d400a656e6473747265616d0a656e646f626a0a0a31372030206f626a0a3c3c2f466f6e743c3c2f6865626f2035203020522f68656c762037203020523e3e3e3e0a656e646f626a0a0a31382030206f626a0a3c3c2f547970652f506167652f4d65646961426f785b30203020353935203834325d2f526f7461746520302f5265736f7572636573203137203020522f506172656e742032203020522f436f6e74656e74735b3139203020522032302030205220323120302052203232203020525d3e3e0a656e646f626a0a0a31392030206f626a0a3c3c2f4c656e6774682039312f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da2dc8310a80300c40d13da7c80d4c629b501007c1c54dc8262e628a8b88f75fec207f7a1f5e981c18a9c5688266847e4377c5f12027f48adbd06709a19c349be829a4aca149c8fea3a5999b8a568d71f7056687153ed67c15610a656e6473747265616d0a656e646f626a0a0a32302030206f626a0a3c3c2f4c656e677468203237302f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da6550b14ec5300cdcfb15f982123bc9f945420c482c6c48dd10539b88010696f7fd9c9332a02a4aedc6e7f39d979fe5795b24441e09a6c1725ec54ad8bec3c367fbba0791b0f5f0fe58326ea896344260a6283c076fb3acd1d43cf32ad04d35a694c0bf03dd11b8cd1afb3a0ee29dad302666c26e72c0b3ccd7a63117ce1a18e7b238315607a3787424d90e54b4b32f7a0fbf6af5e9637bfd674b6dad64b8fa82b10b83c5a85a92a6786a996e3be8c3dc31d97d0ea88fe8cebc229d7abbbf5e3455fcbd0fb725593177b3b3329d718f64f5ae76ee76c74e3e47fa6ebaefd891e77644f7816ac8178f222bacd6abc7397fe8f64962543da6b9238f896ee2d094b40dde976d795b7e01a77479060a656e6473747265616d0a656e646f626a0a0a32312030206f626a0a3c3c2f4c656e6774682037323e3e0a73747265616d0a0a710a42540a312030203020312037322036303020546d0a2f6865626f203134205466205b3c3336326532303463363936313632363936633639373437393e5d544a0a45540a510a0a656e6473747265616d0a656e646f626a0a0a32322030206f626a0a3c3c2f4c656e677468203136302f46696c7465722f466c6174654465636f64653e3e0a73747265616d0a78da4d8e310a02410c45fb39454ea0996492ef8258083676c2746235ce62a1858de737b30b222121bc9f9f24bdd3b1a64c1c91094286b2c930aa2fda3efaf34339539de9bab7e23b3761531818eccd273788002a8ce27364f626ab925da246878229d834a616e53e989b97d5255c50c45858a1a62c4d7984f45062f2e7ede3c2dff636be710f2a0b9da1438fdfc4e7e0e3b24a3fdcea399d6abaa42f251d34c80a656e6473747265616d0a656e646f626a0a0a787265660a302032330a303030303030303030302036353533352066200a30303030303030303432203030303030206e200a30303030303030313230203030303030206e200a30303030303030313836203030303030206e200a30303030303030323338203030303030206e200a30303030303030333634203030303030206e200a30303030303030343538203030303030206e200a30303030303030353737203030303030206e200a30303030303030363636203030303030206e200a30303030303030383934203030303030206e200a30303030303031303233203030303030206e200a30303030303031333137203030303030206e200a30303030303031333730203030303030206e200a30303030303031353031203030303030206e200a30303030303031363133203030303030206e200a30303030303031383338203030303030206e200a30303030303031393732203030303030206e200a30303030303032323334203030303030206e200a30303030303032323837203030303030206e200a30303030303032343138203030303030206e200a30303030303032353738203030303030206e200a30303030303032393138203030303030206e200a30303030303033303430203030303030206e200a0a747261696c65720a3c3c2f53697a652032332f526f6f742031203020522f49445b3c43323935373436384332423243323830364632454332423743323934433338423e3c45453146354538433834413131344535443132333237344537314535413646383e5d3e3e0a7374617274787265660a333237300a2525454f460a
t354ac05c18e5	0	\\x54686520706172746e657273206d656574206f6e204672696461792e
t2f6523268960	0	\\x2320466c6174206c656173650a0a23232052656e740a5468652072656e742069732045555220312c3237352061206d6f6e74682c20647565206f6e2074686520666972737420776f726b696e67206461792e0a0a2323204465706f7369740a5468652074656e616e7420706179732061206465706f736974206f662045555220322c3535302c2077686963682069732072657475726e65642077697468696e2032312064617973206f66206d6f76696e67206f75742e0a0a232320506574730a436174732061726520616c6c6f7765642e20446f6773206e65656420746865206c616e646c6f72642773207772697474656e20636f6e73656e742e0a
\.


COPY stillroom.people (name, login, organisation, role, disabled, is_founder) FROM stdin;
ada	firm0	Firm	admin	f	t
bob	firm0_bob	Firm	member	f	f
\.


COPY stillroom.published (id, document_id, source_id, chunk_count, space_id, name_words, labels) FROM stdin;
1	t41825adaef4e	tdc13e1efd988	6	1	agreement	{name:agreement,about:exampl,about:file,opening:1,opening:servic,opening:the,opening:supplier,opening:host,opening:custom,opening:s,opening:order,opening:system,opening:in,opening:two,opening:data,opening:centr,opening:leed,opening:and,opening:cardiff,opening:2,opening:level,opening:guarante,opening:99,opening:95,opening:uptim,opening:each,opening:calendar,opening:month,opening:plan,opening:mainten,opening:is,opening:announc,opening:five,opening:work,opening:dai,opening:ahead,opening:doe,opening:not,opening:count,opening:as,opening:downtim,opening:3,opening:fee,opening:monthli,opening:gbp,opening:18,opening:400,opening:invoic,opening:arrear,opening:ar,opening:payabl,opening:within,opening:45,opening:4,opening:credit,opening:full,opening:hour,opening:of,opening:beyond,opening:earn,opening:a,opening:cap,opening:at,opening:half,opening:that,opening:5,opening:term,opening:termin,opening:thi,opening:agreement,opening:run,opening:for,opening:36,opening:from,opening:start,opening:date,opening:either,opening:parti,opening:mai,opening:it,opening:by,opening:give,opening:120,opening:written,opening:notic,opening:on,opening:return,opening:all,opening:then,opening:eras,opening:copi,opening:6,opening:liabil,opening:total,opening:limit,opening:to,opening:750,opening:000,opening:liabl,opening:lost,opening:profit}
2	t354ac05c18e5	tddc544de850e	1	1	private	{name:privat,about:exampl,about:file,opening:the,opening:partner,opening:meet,opening:on,opening:fridai}
3	t2f6523268960	t469180b67e4e	3	1	lease	{name:leas,about:exampl,about:file,opening:flat,opening:leas,opening:rent,opening:the,opening:is,opening:eur,opening:1,opening:275,opening:a,opening:month,opening:due,opening:on,opening:first,opening:work,opening:dai,opening:deposit,opening:tenant,opening:pai,opening:of,opening:2,opening:550,opening:which,opening:return,opening:within,opening:21,opening:move,opening:out,opening:pet,opening:cat,opening:ar,opening:allow,opening:dog,opening:need,opening:landlord,opening:s,opening:written,opening:consent}
\.


COPY stillroom.scans (document_id, part, page, scan) FROM stdin;
\.


COPY stillroom.sources (id, organisation, creator, name, description, created, chunking, chunk_size, chunk_overlap, embedder) FROM stdin;
tdc13e1efd988	Firm	ada	Matters		1798582640.1952589	structural	1024	100	{"model": "english", "query_prefix": "", "passage_prefix": "", "distance": null}
tddc544de850e	Firm	ada	Partners		1798582641.4649367	structural	1024	100	{"model": "english", "query_prefix": "", "passage_prefix": "", "distance": null}
t469180b67e4e	Firm	ada	Leases		1798582642.313417	structural	1024	100	{"model": "english", "query_prefix": "", "passage_prefix": "", "distance": null}
\.


COPY stillroom.spaces (id, organisation, embedder, distance, probe) FROM stdin;
1	Firm	{"model": "english", "query_prefix": "", "passage_prefix": "", "distance": null}	cosine	\\x7e3b803d693ba03df31c8bbc0feff03bc2a94cbd045cd1bd90c7f53b524504bd3e75853b215b8f3c82b4063d538987bd47a9efbb0b8c193dda3dc1bb0d85c13cc9b220bd23ee563a468ebc3db831c8bb7856e83c5c7bd5bdf36e39bdbdeaa7bd1e5ca23d0b0f5b3caefb883df14e0e3d8a928f3d55caf13ce4e8533cd37a41bc746d7bbdfe434fbd4685e03c7656823b7c2761bc74859ebd2884fcbdf61dd23c836a9d3dee961f3d47f9c8bc24d831bd04b1b9bcc8c2263dbc5d543dd313de3d580d7bbd295e623d678e9d3d86b2943d471cdfbc81f1e23c9597e6bccd6059bc0160703d1f010ebbc5607b3dddbc0e3c498d5b3c2400983cf8b4b9bdd4befa3c45654d3d8ab82dbdf89457bd47bcae3cdf1169bd32717d3cdb906dbdd34cb5bd91575f3da7f9d3bd907e3e3d2198073cb1fcbfbce6c8b4bc7ed489bc75cc0cbc21bc06ba88fbf0bc1f666abdddb261bdb891d53c1346953cba6aa53dba907b3d1753703d470b193da5a8943d6e8402bc346cea3c7cc5babcf0b94dbb29ca5c3d41da36bd42400a3d5e46b7bcb425103d3b2211bd1cc8033d3ec0763d19bc1e3cec2e74bc75778ebc3980673d03d6403da02534bd8440f8bb54c751bd5ab3a4bcbe8f8d3da4be1e3c7d359dbb3a973d3d8d8d233d9c452fbdd755c03d599b073ccefff93d3b2d623d6e8bb4bdb3c6d7bcd4bc65bc31d540bc6f94ed3b8023c0891ea58bbac47cc63daa3e123b11f785399109ad3c8f1edebb863de73c1170473d662e633db9ca7a3d8e548d3ca46b17bdffce0fbd651b0ebac07317bdcec9053b9860b73dc311883ce0c892bc05200b3dcce72cbca775d2bc68238c3da6f7013c18a5df3c9fd779bd10c04cbcc2208fbdaabeed3cbd92fd3b56f2393d7c0ea43d3d959b3b79c72b3b54d0cfbc88b55f3d171c7f3d000841ba14906ebd5f136bbd64322dbd1bb538bd44517a3d4f2b813baef103bbc78aa3bbb98d433cec2b46bd95b82dbd5431a6bcdb28433c76ef0fbc0d17f8bdaa43063d0bb6a33c8b3f843d0e5b2b3d57291a3b27b9003d498955bdc0a8bcbdda5f84bd1ed2123d5b59613d08b917bd21b46ebd0945963b4cd78a3d036188bd5338e6bc2b6694bc13c45a3b1c289d3d7b92a0bdbbf6bfbd51a32a3de4c1f73c431d99bd306ff83c1976a73daa95013c366f1f3c0b24ae3d4abc863cc6a03c3dbb8cc93c2e27743d4a45953d813f393da9367fbbe7f20a3d78ad49bd6a2b9ebbd1d476bd5814a03d8c07f20846c20ebc374b0cbdbc40cb3ba67a143a6e02ec3c51dbaf3c1780bebd3bad4c3d42ec35bd88fe8f3d0007ddbdb16f4a3d08b5e6bc55a0a73ceb625fbbbe8f8bbc048ce63c3f0e83bda32c3d3cc2a4413d39da17bc40e4893ce7fc173d9667ca3d00ac98ba43eae33cb5a8393dfe77773df1fb8fbc93a1db3cf5b3f6bda64ed23c570b86bd7c6ee6bced6c533d9d32823d7a2723bdfeaf18ba84490cbcb8cbcb3dad16fd3c1c14ebbde6594c3bdc16ecbda06dd33df9043ebd4887913d1117d4bda52a68bc9d9aabbdb167553d3ebdacba8b567fbda4f1583dbea3893cc61ec4bcc133493dfdebdebce6b705bd11ec033cfea7693dc892e03c61611dbc9906db3c89efb0bd7d5db8bddf6785bd4e65bfbde092443d8da8c7bbdecb493ca33614bd68ab27bd0d2134bdb775a6bd4861213d9128383df97215bd23c8033dc41a9cbc0afeb9bdbc6db7bc230ef83b06b0a53d7b9c343d4edd24be32df113db9de84bd5095dcbc8fc8513d70ace7bc164af03c41ca88bdd8696cbb675c2ebbb261d6b21fd599bde462803c6694a53c8d9c19bd0d41903c643e17bee763923d1273cc3c0ab889bdc739953ad7519a3b5ab192bd8ca5763d430774bc0c52b1bd1aafc03d37d808bde3a6afbcf6b40abddba9f1bb4bc1153df42f913dedd558bd99324cbddb47b4bde50263bd1c4549bce4c0953d4e547b3d8e143abc0593ae3adf9988bba3c7ee3ce87f30bd339d36bd9e446f3dd6fdbf3d7fe93abdb7369fbc7c09febcff1c6dbaa37660bdd8167b3cd2e117bd6f19a0bda5e8513dbebb81bddbe1813cc344e6bb637ee8bdba632e3d1579063de88088bc7b9293bb5105d13cdb0635bcc793f03ce7df32bcc09b803dc497c53b8ff805bed24820bdd23edcbc445a1bbd
\.


COPY stillroom.texts (document_id, text) FROM stdin;
t41825adaef4e	1. Services\n\nThe Supplier hosts the Customer's order system in two data centres, in Leeds and in Cardiff.\n\n2. Service level\n\nThe Supplier guarantees 99.95% uptime in each calendar month. Planned maintenance is announced five working days ahead, and does not count as downtime.\n\n3. Fees\n\nThe monthly fee is GBP 18,400, invoiced in arrears. Invoices are payable within 45 days.\n\n4. Service credits\n\nEach full hour of downtime beyond the guarantee earns a credit of 3% of the monthly fee. Credits are capped at half of that fee.\n\n5. Term and termination\n\nThis agreement runs for 36 months from the start date. Either party may terminate it by giving 120 days of written notice. On termination the Supplier returns all Customer data, and then erases its copies.\n\n6. Liability\n\nThe Supplier's total liability is limited to GBP 750,000. It is not liable for lost profits.
t354ac05c18e5	The partners meet on Friday.
t2f6523268960	Flat lease\n\nRent\n\nThe rent is EUR 1,275 a month, due on the first working day.\n\nDeposit\n\nThe tenant pays a deposit of EUR 2,550, which is returned within 21 days of moving out.\n\nPets\n\nCats are allowed. Dogs need the landlord's written consent.
\.


COPY stillroom.vectors (id, published_id, source_id, space_id, vector) FROM stdin;
1048576	1	tdc13e1efd988	1	[-0.04449463,-0.077941895,-0.0051956177,-0.03390503,-0.04324341,-0.011390686,-0.034973145,-0.0110321045,0.0022277832,-0.010910034,0.036132812,0.04147339,0.06323242,-0.016967773,0.016021729,-0.05154419,0.05810547,-0.15307617,0.029968262,-0.011886597,-0.023895264,0.015670776,-0.091308594,0.0060539246,-0.033325195,0.035827637,-0.06958008,0.06210327,0.0036239624,-0.12561035,-0.009841919,0.016159058,0.051361084,0.061828613,0.009979248,0.0036411285,0.12207031,-0.08312988,-0.05343628,0.0046844482,0.0340271,-0.022125244,-0.045654297,0.0058288574,0.023010254,0.040740967,0.011428833,0.02998352,-0.027114868,-0.008995056,-0.066345215,-0.037017822,-0.026443481,0.13500977,-0.029388428,0.05307007,0.0054359436,0.048950195,-0.101135254,0.031082153,0.00013041496,-8.3982944e-05,-0.07067871,0.012458801,0.028778076,-0.0031871796,-0.033172607,0.062805176,-0.025360107,-0.13977051,-0.052734375,-0.05355835,0.025024414,0.1060791,-0.004501343,0.031829834,0.01436615,-0.08312988,-0.01626587,-0.089416504,-0.034851074,0.011398315,0.01322937,0.06213379,-0.0345459,-0.027679443,-0.06903076,-0.015304565,-0.034820557,-0.038269043,0.016311646,-0.046875,0.0025024414,-0.0004785061,0.013008118,0.0051231384,0.05593872,-0.03314209,0.005794525,-0.0029678345,0.016433716,0.084106445,0.048919678,0.06542969,-0.01687622,-0.0670166,-0.13208008,0.037628174,-0.0034675598,-0.009391785,-0.014907837,0.0067749023,-0.06463623,-0.054229736,-0.05834961,-0.016738892,-0.0012559891,0.04437256,0.014472961,-0.06427002,-0.05429077,0.056243896,-0.0362854,-0.049468994,-0.034301758,0.04675293,0.052001953,-0,-0.09832764,0.0042037964,0.022979736,-0.011512756,0.041229248,0.022003174,-0.066345215,0.06652832,-0.017913818,0.03781128,-0.042663574,0.026809692,0.063964844,-0.03475952,-0.0077056885,-0.009933472,0.07537842,0.08392334,-0.015197754,0.019577026,-0.06573486,0.053131104,0.028411865,0.024673462,0.091674805,-0.020050049,0.0149002075,0.03894043,0.14208984,-0.01713562,0.06439209,-0.039031982,-0.02027893,0.039367676,-0.003068924,0.07733154,-0.0234375,-0.10443115,-0.01461792,-0.08129883,-0.040527344,0.060546875,-0.066833496,0.06274414,-0.00466156,0.02104187,-0.06542969,0.013038635,0.12432861,-0.016311646,-0.031021118,-0.0061187744,-0.03543091,0.08947754,0.06542969,-0.032226562,0.07531738,-0.089660645,0.03744507,-0.029937744,-0.015174866,-0.076049805,0.01612854,0.013626099,0.076538086,-0.14575195,0.01751709,-0.13757324,0.02861023,0.02281189,-0.040740967,0.06137085,0.09442139,0.06463623,-0.0029850006,0.053588867,-0.08984375,0.010597229,-0.011375427,0.00021600723,-0.050689697,0.01007843,-0.0045280457,0.109802246,0.011299133,0.0625,-0.025970459,-0.005001068,-0.02998352,-0.0048942566,-0.077941895,0.046661377,-0.009506226,0.121154785,0.039276123,0,-0.0418396,-0.0019521713,-0.037597656,0.051757812,0.0027885437,0.026367188,-0.00065135956,-0.07019043,0.042755127,0.10144043,-0.029220581,0.020019531,0.023773193,-0.061553955,0.016174316,0.0385437,0.023986816,-0.041412354,-0.009986877,0.03060913,-0.01991272,0.03338623,0.007610321,0.008232117,-0.0440979,0.03262329,-0.018951416,-0.047424316,-0.053375244,-0.05718994,-0.03152466,-0.07800293,0.03012085,0.0034370422,-0.03189087,0.047943115,0.0118637085,0.08453369,-0.006500244,0.033691406,0.0054512024,0.012542725,-0.04324341,0.02935791,0.02861023,-0.08068848,-0.018508911,0.009170532,-0.033111572,0.005256653,-0.049926758,0.016174316,-0.05218506,-0.004348755,0.026443481,0.06365967,0.012016296,0.050109863,-0.027999878,-0.0079574585,0.07489014,-0.03640747,-0.0063705444,0.044891357,-0.014259338,0.054901123,0.080444336,0.020477295,0.015220642,-0.019424438,0.009056091,0.009933472,0.06964111,-0.042022705,-0.014831543,-0.05834961,-0.03491211,-0.038635254,-0.049987793,-0.029754639,0.014198303,-0.032043457,0.028625488,0.08319092,-0.03894043,-0.043304443,0.17944336,0.028823853,0.05532837,-0.06573486,-0.010696411,-0.0026474,-0.08520508,-0.019699097,0.05303955,-0,-0.020812988,-0.074401855,-0.0036716461,0.05496216,-0.0236969,-0.04309082,-0.010543823,0.18151855,0.012023926,0.07122803,-0.01777649,-0.002822876,-0.06738281,-0.07861328,0.0725708,0.03643799,-0.0158844,-0.066467285,-0.04699707,0.0036773682,0.0413208,0.04144287,0.0736084,-0.016235352,0.010055542,0.01574707,-0.008354187,0.031707764,0.071899414,0.007396698,0.042053223,0.009414673,0.06347656,-0.0033187866,-0.005153656,-0.072631836,-0.00019860268,0.03414917,-0.0077438354,-0.042633057,-0.014602661,-0.03717041,-0.060943604,0.059814453,0.07775879,0.026931763,-0.054016113,0.020721436,0.04650879,-0.03262329,-0.08111572,0.0011901855,0.097351074,0.03805542,0.00223732,-0.064086914,-0.0023155212,-0.04840088,0.005142212,0.11340332,-0.04699707,0.042907715,0.051208496,-0.018173218]
1048577	1	tdc13e1efd988	1	[-0.09210205,-0.045837402,0.0925293,-0.015716553,-0.021392822,-0.1315918,-0.030593872,0.014411926,-0.004634857,0.010894775,-0.008415222,0.02243042,0.03555298,-0.014335632,0.015602112,-0.01550293,0.068603516,-0.09954834,-0.09295654,-0.032562256,-0.032196045,-0.06008911,0.016326904,0.035125732,-0.010482788,0.0004556179,-0.045440674,0.03213501,-0.018936157,0.025512695,-0.10430908,0.02670288,-0.042022705,-0.043823242,-0.011726379,0.035614014,-0.03466797,-0.07495117,0.057891846,0.051574707,-0.017150879,-0.007637024,-0.06488037,0.04840088,0.01423645,0.01436615,0.036834717,-0.0051879883,-0.04284668,0.046844482,-0.0040016174,0.055877686,0.025985718,0.04058838,0.020126343,0.08935547,0.033599854,-0.025253296,-0.04220581,0.06878662,0.03112793,-0.0625,-0.06530762,-0.022918701,0.08337402,0.004611969,0.006877899,-0.036865234,-0.025650024,0.019943237,-0.07824707,0.0064926147,0.04498291,0.028045654,-0.004589081,0.0126571655,0.09777832,-0.005508423,0.07739258,-0.14672852,0.025924683,0.06628418,0.005432129,0.018569946,-0.076538086,-0.07647705,-0.0035514832,0.06451416,0.037475586,-0.022857666,0.07501221,0.015434265,0.07055664,-0.023101807,-0.07409668,0.027709961,-0.016494751,-0.026733398,-0.01826477,0.02519226,-0.0023860931,-0.020492554,0.013160706,-0.055480957,-0.022155762,-0.013221741,-0.012161255,0.062927246,-0.031707764,0.02456665,0.010505676,-0.002368927,0.06640625,-0.027145386,-0.0231781,0.08569336,0.046783447,-0.004333496,0.040496826,-0.02659607,0.08544922,0.033477783,0.0602417,-0.12670898,-0.059020996,0.0024528503,0.1171875,0,0.013244629,-0.032592773,0.045013428,-0.017944336,0.048461914,-0.02015686,-0.05593872,-0.024810791,0.074279785,0.017028809,-0.00058460236,0.0048332214,-0.05758667,-0.062286377,0.024139404,-0.059539795,0.1184082,0.07867432,0.07476807,-0.009773254,0.02319336,-0.13464355,-0.04324341,0.0035705566,0.11743164,-0.009986877,0.04888916,-0.0012807846,-0.020980835,-0.016311646,0.09460449,0.03878784,-0.040985107,-0.01789856,-0.044067383,0.014961243,-0.06188965,0.012237549,-0.017364502,-0.060577393,-0.02229309,-0.0034751892,-0.031188965,0.018463135,-0.013374329,-0.052246094,-0.0057792664,-0.06524658,-0.040802002,0.061065674,-0.016571045,-0.001458168,-0.044921875,0.035247803,0.009407043,0.10614014,0.07635498,-0.057128906,0.012672424,0.0058670044,0.06976318,-0.13916016,-0.028930664,-0.022583008,-0.0078125,0.00038933754,0.0075531006,0.006072998,-0.012435913,0.046722412,0.0033950806,-0.009918213,-0.013969421,-0.0030117035,-0.043151855,-0.01020813,0.042053223,-0.017974854,0.0090408325,0.074401855,-0.075927734,0.011581421,-0.00258255,-0.0022830963,0.09088135,0.008956909,0.06311035,0.058258057,-0.044525146,-0.010932922,-0.109191895,-0.014717102,0.011154175,0.031021118,0.06939697,-0,-0.012496948,-0.014350891,-0.0151901245,0.07019043,-0.005748749,-0.049682617,-0.11102295,0.06341553,0.019424438,0.13305664,-0.037078857,0.04248047,-0.04953003,-0.07476807,-0.003320694,-0.0061683655,0.016036987,-0.059448242,0.044311523,0.025100708,0.044036865,0.025863647,-0.08129883,0.028793335,-0.06829834,0.037750244,-0.06311035,0.0713501,-0.02330017,-0.068115234,-0.05090332,-0.09979248,-0.007484436,0.07562256,0.01939392,0.022323608,-0.048065186,0.025543213,-0.007091522,0.025115967,0.08770752,-0.016540527,-0.018112183,-0.010032654,-0.01725769,-0.027175903,0.027297974,-0.082458496,-0.019989014,0.016586304,-0.019500732,-0.04800415,0.036102295,0.09173584,0.0060653687,0.061065674,-0.0014400482,-0.002254486,-0.097229004,0.105285645,0.058654785,0.019958496,0.057434082,0.018798828,-0.015731812,0.01247406,0.05831909,0.008331299,0.06347656,-0.003944397,0.005630493,0.01374054,-0.059417725,-0.06536865,-0.067871094,-0.046691895,-0.025405884,-0.01966858,-0.010818481,-0.05871582,-0.06402588,0.00091838837,-0.065979004,0.1015625,-0.012664795,-0.07788086,0.083496094,0.009483337,0.10229492,0.062805176,0.050354004,-0.01890564,-0.08203125,0.030838013,-0.034210205,-5.9604645e-08,0.02218628,0.075805664,0.05331421,-0.07733154,0.1381836,-0.027511597,0.0042648315,0.018508911,0.027160645,-0.005874634,0.027954102,-0.08251953,0.0026397705,-0.02166748,0.0345459,0.039031982,-0.031280518,0.06414795,-0.06384277,-0.046844482,-0.013031006,-0.005268097,0.066467285,-0.046325684,-0.045440674,0.010360718,0.06713867,0.11090088,0.027313232,0.010810852,-0.019195557,0.04333496,0.008232117,-0.070617676,0.014251709,-0.051086426,-0.034942627,-0.054351807,-0.013793945,0.02720642,-0.016921997,-0.0027484894,0.050628662,0.058502197,0.10144043,0.008155823,-0.18566895,-0.010719299,0.023880005,-0.07324219,-0.025482178,0.03390503,0.06384277,0.07897949,-0.010253906,0.024032593,0.043304443,-0.027954102,0.008308411,0.04510498,-0.07550049,-0.072387695,-0.022583008,-0.0052223206]
1048578	1	tdc13e1efd988	1	[-0.01675415,-0.03112793,-0.0048217773,-0.007850647,-0.093933105,-0.05142212,0.0035381317,-0.031585693,-0.009262085,-0.022659302,0.0025844574,-0.05053711,-0.009048462,-0.06402588,-0.08013916,-0.013656616,0.057922363,-0.12780762,0.017196655,0.019989014,0.009033203,0.0058250427,-0.12683105,-0.01953125,0.15979004,-0.012886047,-0.0062675476,-0.009521484,0.01574707,-0.029922485,0.019058228,-0.046569824,-0.052490234,-0.062408447,0.07122803,0.05316162,-0.020584106,0.054656982,-0.044769287,-0.03677368,0.036743164,-0.012580872,-0.042877197,-0.023132324,0.046081543,0.08215332,0.014801025,0.080200195,-0.01108551,0.04522705,-0.052246094,-0.039398193,-0.051483154,0.04071045,-0.011192322,-0.07739258,0.017440796,-0.059936523,-0.00049495697,-0.04953003,-0.067871094,-0.036499023,-0.07116699,-0.0061569214,-0.041503906,0.018005371,0.07745361,-0.01852417,-0.03036499,-0.03173828,0.005882263,0.009651184,-0.03289795,0.0071868896,-0.06121826,0.028289795,0.087646484,-0.0154953,0.026504517,-0.06921387,0.03845215,0.019042969,0.052764893,0.0552063,0.026809692,-0.06652832,-0.01928711,0.034423828,-0.00018596649,0.017486572,0.11022949,0.02003479,0.0031852722,-0.036590576,0.0072135925,0.03741455,-0.015594482,-0.005126953,0.02798462,-0.008918762,0.041931152,-0.02192688,-0.021072388,0.03643799,-0.0473938,0.0026664734,0.00062036514,0.029769897,0.009506226,-0.004714966,-0.026794434,-0.014457703,0.04159546,-0.0769043,0.0006790161,0.10974121,-0.005382538,-0.022521973,0.09887695,-0.021224976,0.028045654,0.08459473,-0.037322998,-0.07574463,-0.055145264,-0.012184143,0.09643555,0,-0.0069999695,0.025680542,-0.0045776367,-0.13842773,0.0017127991,0.0335083,0.07751465,0.09399414,0.0115737915,-0.019042969,-0.045410156,-0.075805664,-0.0062942505,-0.044830322,-0.05609131,-0.015655518,0.0013074875,0.12438965,0.028396606,0.033477783,-0.03050232,-0.037231445,0.030334473,0.011306763,-0.044433594,-0.018707275,0.05847168,-0.05392456,0.06390381,0.009178162,0.1361084,0.027511597,-0.022399902,0.10333252,-0.05105591,0.017532349,0.014968872,-0.033721924,0.030700684,0.0040245056,0.0013818741,0.013206482,-0.03817749,-0.01979065,-0.115356445,0.011230469,0.03515625,-0.08050537,-0.012672424,0.080444336,0.014785767,-0.029891968,-0.05630493,0.008323669,0.05795288,0.0395813,0.040130615,0.017959595,0.03543091,-0.04916382,0.038330078,0.017715454,0.07910156,0.026275635,-0.049468994,-0.03756714,0.0023612976,-0.05038452,0.0042686462,-0.025726318,-0.009712219,-0.0073280334,0.07867432,-0.0869751,0.0054473877,-0.03756714,-0.010688782,-0.064941406,0.049438477,0.09503174,-0.10650635,0.02558899,0.0059280396,0.04727173,0.025650024,0.05114746,0.07348633,0.0056114197,-0.021499634,-0.00085783005,0.0031852722,-0.023727417,-0.08557129,-0.01828003,0.10046387,-0,0.0635376,-0.003446579,0.008468628,0.12084961,-0.023025513,-0.024520874,-0.02357483,0.10107422,0.08190918,0.027374268,-0.0713501,0.038879395,-0.05444336,0.008453369,0.064208984,-0.10089111,0.05029297,-0.0055389404,0.019256592,-0.008842468,0.01020813,-0.00944519,0.04876709,0.021987915,-0.0028877258,0.014457703,-0.011421204,-0.024093628,0.07556152,0.064453125,-0.0096588135,0.013549805,-0.035247803,0.01966858,-0.057373047,0.0071372986,0.0925293,0.10449219,0.03265381,-0.0051727295,0.02218628,0.022613525,0.0390625,-0.037353516,0.01838684,-0.06976318,0.00573349,-0.068725586,0.023239136,-0.01399231,-0.039886475,-0.030044556,-0.008018494,0.0473938,-0.053955078,-0.0066947937,0.08276367,-0.0128479,0.011528015,-0.04437256,-0.014533997,0.013572693,0.053375244,0.0009393692,0.0071640015,0.10803223,0.08001709,-0.0892334,0.08782959,-0.019546509,-0.099487305,-0.054595947,-0.0158844,-0.033416748,0.04034424,0.04309082,0.09240723,-0.055023193,0.03540039,-0.05895996,0.041900635,0.058746338,-0.013244629,-0.00932312,-0.09375,-0.11016846,0.019836426,0.016860962,0.09777832,0.027160645,-0.021133423,0.0046653748,0.10864258,-0.042999268,-0.03842163,-5.9604645e-08,0.004020691,0.039093018,0.016357422,0.06088257,0.012954712,-0.052520752,-0.020629883,0.113464355,-0.03564453,0.046295166,0.14428711,-0.05126953,0.03213501,-0.07299805,-0.038391113,-0.091918945,-0.023361206,-0.07183838,-0.045166016,-0.02772522,-0.013397217,0.057403564,-0.05331421,-0.065979004,-0.03225708,0.007949829,0.034240723,0.039276123,0.008094788,-0.03805542,-0.022613525,0.09350586,0.041625977,0.015541077,-0.030426025,-0.06500244,-0.04650879,0.034210205,-0.0013084412,0.009178162,-0.003917694,-0.04537964,0.009613037,-0.06414795,0.021728516,0.0158844,-0.19421387,-0.023910522,-0.012771606,-0.023620605,-0.002544403,0.010093689,0.04260254,0.066589355,-0.02192688,-0.047332764,0.06524658,-0.093811035,0.03475952,0.07940674,0.013717651,-0.0385437,-0.05407715,-0.03878784]
1048579	1	tdc13e1efd988	1	[-0.077697754,-0.03463745,0.0657959,-0.06707764,0.044555664,0.005504608,0.04876709,0.005088806,0.07232666,-0.031097412,0.010414124,-0.06939697,0.047424316,-0.015151978,-0.039489746,-0.05105591,0.09423828,0.0017786026,-0.059448242,-0.045318604,-0.00086307526,0.0038547516,-0.0014028549,0.04824829,0.077697754,-0.04067993,-0.012481689,0.032043457,-0.033416748,-0.0010175705,-0.061401367,0.019836426,0.0574646,-0.042663574,-0.05630493,0.007987976,0.0051345825,0.0036087036,0.021255493,0.07141113,0.020263672,0.035858154,-0.03274536,0.064453125,-0.02758789,-0.002872467,0.02961731,-0.067993164,-0.0026245117,0.08947754,0.03338623,0.10748291,-0.009513855,0.025863647,-0.07598877,0.023666382,-0.0073661804,0.036956787,-0.051116943,0.05166626,-0.009735107,-0.06591797,-0.04272461,0.03427124,0.08685303,0.009346008,-0.051361084,0.03665161,-0.047576904,-0.016967773,-0.06604004,0.04699707,0.013168335,-0.022415161,-0.01146698,0.08477783,-0.0074920654,0.006038666,0.026672363,-0.03363037,0.03704834,-0.029464722,0.048858643,-0.0035419464,-0.11218262,-0.044433594,-0.026794434,-0.027999878,0.062469482,-0.056732178,0.07159424,-0.026809692,0.05706787,-0.08215332,-0.016189575,0.040618896,-0.08544922,-0.09075928,0.049468994,-0.009468079,-0.019805908,-0.032073975,-0.002998352,-0.03060913,0.014419556,-0.026947021,-0.00049591064,0.03579712,0.0061416626,0.035339355,0.06628418,-0.009925842,0.07940674,0.022750854,0.019638062,0.10107422,-0.006855011,-0.08679199,0.0758667,0.02078247,0.0146484375,0.11090088,0.0055618286,-0.123291016,-0.033355713,0.0065345764,0.07281494,-0,0.07269287,0.00831604,0.053741455,-0.05734253,0.015388489,-0.052581787,-0.0803833,0.082214355,-0.045959473,0.056884766,0.005908966,-0.022018433,0.008644104,-0.03692627,-0.033599854,-0.019973755,0.0340271,-0.00042629242,0.08453369,0.05987549,0.012550354,-0.052734375,0.0057373047,0.026611328,0.06237793,-0.06378174,0.0034656525,0.03137207,0.07373047,-0.041503906,-0.03137207,0.033325195,0.0067329407,-0.016326904,0.016571045,0.08441162,-0.04449463,-0.000112354755,0.004173279,-0.062164307,-0.018692017,-0.02281189,-0.113464355,-0.04550171,-0.054382324,-0.089782715,0.029159546,-0.1026001,-0.0073623657,0.13427734,-0.035308838,0.031982422,-0.08001709,0.016296387,-0.051696777,0.0574646,0.0116119385,0.028396606,-0.004928589,-0.0044784546,-0.012191772,-0.19946289,-0.051940918,-0.05722046,0.0030117035,0.03201294,0.03765869,-0.010475159,-0.0071525574,0.08081055,-0.008239746,-0.06695557,0.014923096,0.036499023,0.006641388,-0.004798889,0.017684937,-0.048583984,0.0287323,0.101989746,-0.076538086,-0.013641357,0.032440186,-0.03540039,0.07397461,0.048034668,0.11553955,-0.027755737,-0.040374756,-0.064331055,-0.006706238,-0.049865723,-0.0018053055,0.0031795502,0.039520264,-0,-0.045654297,0.019821167,-0.029251099,0.07745361,-0.012542725,-0.0026054382,-0.08123779,0.0814209,-0.0068092346,0.109191895,-0.023925781,0.02999878,-0.04827881,0.0059890747,-0.0013961792,-0.04748535,0.014160156,0.039764404,0.03677368,0.009521484,0.12182617,0.01953125,0.031829834,-0.0029888153,-0.0071105957,0.0063972473,-0.06982422,0.054595947,-0.007331848,0.025100708,-0.009117126,-0.010772705,-0.05206299,0.0029239655,-0.057434082,-0.07220459,-0.013374329,0.11090088,0.007843018,-0.002828598,0.06137085,-0.07965088,-0.0023612976,-0.072143555,-0.0030288696,-0.05886841,0.029266357,-0.114868164,-0.04031372,-0.0012245178,-0.08099365,-0.07342529,-0.01210022,0.12286377,-0.031433105,0.008651733,0.09649658,-0.009361267,-0.05050659,0.03515625,0.041992188,0.01727295,-0.027877808,0.03829956,0.043426514,0.015670776,0.012229919,0.015151978,0.006511688,0.02079773,0.026443481,0.018569946,0.027862549,-0.0071411133,-0.08123779,-0.02798462,-0.0074157715,0.024353027,-0.04324341,-0.040649414,-0.05908203,-0.019088745,-0.026855469,0.052490234,0.007896423,-0.09887695,0.03100586,-0.04144287,0.03225708,0.072143555,-0.031463623,-0.0206604,0.017593384,0.044525146,-0.047546387,-5.9604645e-08,0.0109939575,0.10925293,-0.033233643,0.0335083,0.053619385,0.03112793,-0.05923462,0.05480957,-0.0019273758,0.010215759,0.089538574,-0.07574463,-0.060943604,-0.070007324,-0.013664246,0.017181396,-0.0040283203,0.022827148,-0.0009994507,0.04272461,0.05923462,0.009208679,-0.02798462,-0.02571106,-0.028015137,0.08984375,0.062438965,0.1394043,0.039398193,-0.015960693,-0.046173096,-0.008979797,0.014930725,-0.080322266,0.010505676,-0.05831909,-0.0027770996,-0.07299805,-0.011405945,0.059448242,-0.004875183,-0.023757935,-0.0026302338,-0.03527832,0.09588623,0.025024414,-0.17041016,0.022781372,0.12658691,-0.04824829,0.009597778,0.030914307,0.0104599,0.04055786,0.01826477,-0.050842285,0.07305908,0.0060653687,-0.029190063,0.030853271,-0.054504395,-0.04751587,0.0014791489,-0.10290527]
1048580	1	tdc13e1efd988	1	[0.010307312,0.039215088,0.09106445,-0.03753662,-0.0034828186,-0.008918762,-0.04727173,-0.05886841,0.042938232,0.013465881,0.093322754,0.074523926,-0.019073486,-0.07989502,-0.011108398,0.042053223,-0.05886841,-0.05621338,0.03010559,0.0071144104,0.060424805,-0.019012451,-0.040100098,0.037872314,0.043518066,0.047698975,-0.0019159317,-0.002313614,-0.003452301,-0.025222778,-0.021743774,0.044891357,0.07006836,0.026412964,0.01121521,-0.074401855,-0.09753418,-0.056365967,0.010032654,-0.051818848,0.031585693,-0.006866455,-0.034057617,0.045562744,-0.02822876,-0.012748718,-0.0075531006,0.0054092407,-0.017547607,0.09094238,-0.02420044,0.019744873,-0.032562256,0.118652344,0.005077362,-0.067871094,-0.0019168854,0.029953003,-0.08013916,0.06951904,0.0072746277,0.022781372,-0.15625,0.012077332,0.058898926,-0.011978149,0.008369446,-0.044799805,-0.016555786,0.03967285,-0.0715332,-0.12524414,-0.03353882,0.016311646,-0.014015198,0.04849243,0.03753662,-0.0033817291,0.02848816,-0.107543945,-0.061706543,0.04711914,0.08355713,-0.024414062,-0.045074463,-0.02935791,0.032958984,0.03112793,0.014122009,-0.06100464,0.016326904,-0.04928589,0.101135254,-0.048980713,-0.00016248226,-0.06561279,-0.004207611,-0.033599854,0.06768799,0.008926392,0.026687622,-0.03378296,-0.10852051,-0.07775879,-0.037261963,-0.03970337,-0.06616211,0.03265381,-0.007904053,0.045318604,-0.096069336,-0.053741455,0.01838684,-0.049102783,0.06762695,0.035491943,-0.04977417,0.071777344,0.103271484,-0.017547607,0.103881836,0.05480957,-0.089904785,-0.020019531,-0.06524658,0.0647583,0.033233643,0,-0.052856445,-0.026763916,-0.03274536,0.05102539,0.06536865,0.06744385,0.010009766,0.07965088,-0.019241333,0.1439209,-0.07507324,0.014259338,-0.019470215,-0.023620605,0.05407715,-0.0491333,0.10510254,0.07745361,0.012229919,0.027740479,0.08123779,-0.046142578,0.039733887,0.082092285,0.04989624,-0.04324341,-0.021011353,0.03729248,-0.035827637,-0.02708435,0.029891968,0.024902344,0.07751465,0.054504395,0.015991211,-0.016952515,0.012008667,-0.013748169,0.044067383,0.005382538,0.007820129,0.0023918152,-0.017822266,-0.025650024,0.011436462,-0.06958008,0.06439209,-0.044555664,0.047729492,0.064086914,0.025726318,0.011199951,-0.008308411,0.06512451,0.009170532,0.09069824,-0.04434204,-0.09576416,-0.03793335,0.00014984608,0.03894043,-0.017990112,0.052001953,-0.0049324036,-0.0010128021,0.03781128,-0.029144287,-0.047302246,0.0007252693,-0.06341553,0.031921387,0.008087158,0.030273438,-0.07110596,0.022979736,-0.07220459,-0.0109939575,0.017807007,0.029266357,0.025634766,-0.006664276,0.022445679,0.061798096,-0.017089844,0.028320312,0.015563965,0.094177246,-0.066711426,-0.043701172,0.045074463,-0.07751465,-0.032714844,-0.008163452,0.09136963,0.140625,-0,0.034179688,-0.04272461,-0.051361084,-0.023391724,-0.026290894,-0.034240723,-0.053985596,0.16333008,-0.05102539,0.023635864,0.05834961,-0.013839722,0.016281128,0.026885986,-0.05154419,0.021759033,0.09790039,-0.08483887,-0.042938232,-0.002090454,0.042999268,-0.08117676,-0.034118652,-0.026809692,0.001127243,-0.004310608,-0.0065689087,-0.028762817,-0.03552246,0.009979248,-0.03314209,-0.073913574,-0.040374756,-0.00919342,0.06829834,-0.13427734,-0.00057172775,0.06652832,-0.00932312,0.02130127,0.109191895,-0.027023315,0.050109863,-0.06210327,0.07373047,-0.09429932,-0.028015137,-0.015159607,0.041137695,-0.027664185,-0.028518677,-0.056518555,0.038391113,-0.011703491,-0.049713135,-0.037139893,0.09112549,0.0036621094,-0.046661377,-0.04425049,0.03656006,0.049560547,0.052612305,0.030944824,0.03475952,-0.034484863,0.07611084,0.0057868958,0.029312134,-0.035369873,-0.044525146,0.030822754,-0.07525635,-0.03491211,0.018173218,-0.0127334595,-0.040740967,-0.11920166,-0.010223389,-0.05834961,0.0009918213,-0.0075035095,-0.0036907196,0.06890869,-0.0090789795,-0.07159424,0.027496338,0.0070991516,0.06488037,0.05911255,0.07556152,-0.06976318,-0.036987305,-0.0028209686,-0.007183075,-5.9604645e-08,-0.024749756,0.016021729,0.0012054443,-0.033203125,0.07873535,-0.020645142,0.030212402,0.015731812,0.050750732,-0.036834717,0.050964355,0.04812622,-0.08294678,0.008529663,0.01914978,0.028030396,-0.009185791,-0.033050537,0.011894226,-0.0009613037,-0.10949707,-0.020126343,-0.047821045,-0.058013916,-0.023712158,-0.038635254,0.05142212,0.113220215,0.0149002075,-0.008110046,0.03161621,0.038909912,-0.0021018982,0.0030155182,-0.029800415,-0.059143066,-0.0035057068,-0.0011043549,-0.034088135,0.05960083,-0.008453369,0.10229492,0.020828247,0.024856567,0.050323486,-0.062927246,-0.11431885,0.017410278,0.001996994,0.0013942719,0.0085372925,0.049835205,-0.043884277,0.042175293,0.023391724,-0.09033203,0.052215576,0.018814087,-0.107421875,0.0262146,-0.008666992,-0.07092285,0.051361084,-0.040405273]
1048581	1	tdc13e1efd988	1	[-0.007843018,-0.005962372,0.02645874,-0.045684814,0.027313232,0.06506348,0.070617676,0.06762695,-0.05307007,-0.002708435,0.055908203,-0.029205322,0.034851074,-0.047821045,-0.050628662,-0.015068054,-0.019241333,-0.055908203,-0.031677246,0.069885254,-0.033325195,-0.012313843,-0.013847351,0.068847656,0.046936035,-0.029693604,0.09680176,0.076538086,0.025466919,-0.011703491,-0.08135986,0.02067566,-0.027038574,-0.002506256,0.060943604,0.06628418,-0.04385376,-0.055389404,-0.09503174,-0.027954102,-0.0024738312,0.007381439,-0.099731445,0.023406982,0.043151855,0.01007843,0.039215088,0.029891968,-0.009010315,-0.030181885,0.0262146,0.015625,-0.047912598,0.053375244,0.014762878,-0.13342285,-0.048675537,-0.07684326,-0.05065918,0.05307007,0.014976501,-0.0074882507,-0.00843811,-0.004421234,0.10809326,-0.014541626,-0.005088806,0.040985107,-0.13305664,0.050994873,0.008575439,-0.080322266,-0.03338623,0.041229248,-0.06274414,0.0395813,0.042816162,-0.013710022,0.016098022,-0.048461914,0.0028572083,0.117614746,-0.04220581,-0.028305054,-0.017074585,-0.042877197,0.05859375,0.040496826,0.052978516,-0.02293396,-0.0033302307,-0.048583984,0.14208984,0.0071487427,-0.016189575,0.006412506,-0.046081543,-0.0793457,0.042755127,-0.030899048,0.0018396378,-0.009208679,-0.0056648254,-0.026443481,-0.054534912,-0.036895752,-0.015022278,0.08099365,0.014144897,-0.014175415,0.06994629,0.06161499,0.021377563,0.006866455,0.032928467,0.03100586,-0.12854004,-0.0069007874,0.038482666,-0.10076904,0.044006348,0.07940674,0.032409668,-0.024963379,-0.1854248,-0.05709839,0.022888184,-0,0.029464722,-0.018341064,0.0035648346,-0.07092285,0.038482666,0.010757446,0.013702393,0.023880005,-0.01285553,0.025772095,-0.03842163,-0.060424805,-0.027572632,-0.031677246,0.019500732,0.086120605,0.008895874,0.14685059,0.06896973,-0.009002686,-0.036621094,-0.023635864,0.08416748,0.03704834,0.0010881424,0.0552063,0.004081726,-0.061157227,0.019805908,-0.0073242188,0.06317139,0.01424408,0.056732178,0.05935669,-0.04586792,0.015098572,-0.085632324,-0.04046631,-0.029083252,0.050628662,-0.067993164,-0.053375244,-0.0025901794,0.027862549,-0.044525146,-0.051940918,0.05279541,0.00207901,-0.049438477,0.042175293,-0.0725708,-0.02949524,-0.0021781921,-0.011459351,0.026275635,-0.019989014,0.049804688,0.0052719116,0.0109939575,0.015449524,0.0076026917,0.039367676,0.03604126,-0.0019073486,-0.024139404,0.03656006,0.031204224,-0.10003662,-0.033691406,-0.034820557,-0.040222168,-0.020141602,0.07183838,0.0014400482,-0.008979797,-0.0395813,-0.049713135,-0.015991211,0.07354736,0.03048706,-0.114990234,0.011123657,-0.023803711,-0.0061035156,-0.054870605,0.016357422,0.064575195,-0.0054244995,-0.010902405,0.06744385,0.033111572,-0.07952881,-0.045928955,0.038330078,0.008514404,-0,-0.057556152,0.07885742,0.00054979324,-0.04345703,-0.03479004,-0.042999268,0.078430176,-0.019104004,-0.0008158684,0.013900757,-0.074279785,0.02633667,-0.0124053955,0.03778076,-0.008262634,-0.010406494,-0.01612854,-0.010688782,-0.056732178,-0.041107178,0.035003662,0.0038852692,0.01335144,0.059265137,0.010375977,0.038909912,-0.031311035,-0.033843994,0.0027637482,-0.007949829,0.031982422,0.017913818,-0.09509277,-0.010574341,0.020477295,-0.083862305,0.018554688,-0.0029678345,-0.001332283,-0.034088135,0.036590576,0.066833496,0.024856567,0.006614685,0.0022945404,-0.048919678,0.06378174,-0.042510986,0.19946289,0.016906738,0.032562256,-0.027770996,0.02607727,0.017105103,-0.06768799,0.06262207,0.05618286,0.0082473755,0.00945282,-0.030960083,0.014144897,-0.0024700165,0.07720947,0.05834961,-0.06585693,0.05130005,-0.012428284,-0.019760132,0.14562988,-0.05795288,-0.02758789,0.0011234283,0.015197754,-0.17492676,-0.0067481995,0.04171753,-0.033050537,-0.011222839,0.026428223,0.0028877258,0.105773926,0.007865906,0.044403076,0.05593872,-0.012580872,-0.015342712,0.072753906,0.015075684,0.08258057,0.06982422,-0.08062744,0.047698975,-0.029556274,0.03564453,0.004436493,-0,-0.021835327,0.04647827,0.018310547,0.018173218,0.06188965,-0.14147949,0.037139893,0.017974854,0.029449463,0.10064697,-0.025863647,-0.09588623,-0.011146545,-0.004196167,-0.07989502,-0.0715332,-0.030731201,0.027999878,-0.03967285,-0.007080078,0.08929443,-0.014823914,0.022445679,0.006111145,-0.0016794205,-0.022903442,-0.006263733,0.016586304,0.009857178,-0.0126953125,0.07489014,0.030975342,-0.029678345,0.024887085,0.002981186,-0.06173706,0.011276245,0.10144043,-0.012435913,0.025619507,-0.106933594,-0.10467529,0.093322754,0.027130127,-0.01965332,0.0024337769,-0.14013672,-0.006137848,0.018081665,0.01727295,0.008560181,-0.047851562,-0.0013923645,0.007030487,0.034210205,-0.032287598,0.050964355,0.0146865845,-0.0758667,-0.0340271,-0.090026855,-0.07550049,0.061706543,-0.03741455]
2097152	2	tddc544de850e	1	[-0.0049095154,-0.002796173,-0.046875,0.010795593,-0.084228516,0.046325684,-0.03338623,-0.049987793,0.0011816025,-0.06512451,0.016998291,0.027374268,-0.068237305,0.03152466,0.057556152,-0.0670166,-0.031921387,-0.023803711,-0.052520752,0.051239014,-0.115112305,-0.11706543,-0.027450562,-0.03186035,0.0014381409,-0.0024299622,0.017425537,-0.095214844,0.0093307495,0.030090332,-0.029891968,0.061523438,-0.03466797,0.039367676,-0.05255127,0.034454346,-0.027679443,-0.0024375916,-0.024414062,0.0053634644,-0.00687027,-0.02381897,0.03894043,0.033111572,-0.05105591,-0.029708862,0.052581787,0.02130127,-0.02961731,0.018417358,-0.044708252,-0.02658081,0.02017212,0.0016717911,0.055145264,0.09753418,-0.039123535,-0.10021973,0.022109985,-0.008522034,0.008460999,0.015472412,-0.024810791,0.043151855,-0.07293701,0.046936035,-0.05923462,0.10998535,-0.05529785,0.030044556,-0.059814453,-0.0011425018,-0.04019165,-0.0340271,-0.01008606,0.06750488,-0.042236328,-0.04522705,0.04647827,-0.021728516,-0.006839752,0.024734497,-0.018127441,0.04864502,0.004928589,0.008712769,-0.024520874,0.0385437,-0.008277893,-0.0061836243,-0.084472656,0.04623413,-0.05328369,-0.016677856,-0.060913086,0.040527344,-0.05303955,-0.010528564,0.002412796,0.12084961,-0.034820557,0.11767578,-0.008018494,0.0038909912,-0.044525146,0.058807373,-0.08337402,0.025253296,0.100097656,-0.041381836,0.003627777,0.021728516,-0.028030396,-0.025299072,0.042388916,0.019958496,0.07324219,0.06414795,0.076049805,-0.03744507,0.013580322,0.07293701,0.04824829,-0.08062744,0.025238037,0.030960083,-0.03189087,-0,0.00018680096,0.0065193176,0.02432251,0.008232117,0.062469482,0.0357666,-0.070495605,-0.0692749,-0.009292603,-0.013160706,-0.05154419,-0.0126571655,0.05822754,-0.014892578,-0.022598267,-0.04776001,0.041778564,0.051116943,-0.09881592,-0.040039062,-0.0018720627,0.07104492,-0.07336426,0.025985718,-0.057861328,-0.04724121,0.024353027,0.050872803,0.06842041,-0.03488159,-0.044128418,0.06921387,0.019561768,0.023025513,0.070617676,0.08874512,0.009727478,-0.06695557,-0.006072998,-0.018173218,0.058563232,-0.028030396,-0.07800293,-0.09643555,-0.033966064,0.024902344,-0.02142334,-0.0046691895,0.041778564,-0.01725769,-0.05822754,0.097229004,-0.07196045,0.05819702,-0.050689697,0.037872314,0.006587982,-0.068603516,0.035186768,0.022094727,0.06970215,-0.044830322,0.01133728,-0.037384033,-0.046142578,0.05630493,0.029678345,-0.030822754,0.0005393028,-0.004634857,0.027862549,0.07562256,0.0025978088,-0.08135986,-0.035308838,0.020217896,0.02758789,0.036834717,0.12176514,0.10040283,0.034423828,0.0020275116,0.032562256,-0.067993164,-0.091674805,-0.006389618,-0.024353027,0.0013170242,0.001543045,0.103027344,-0.11047363,0.012397766,0.05670166,0.011390686,0.095703125,0,0.017089844,-0.016677856,0.007598877,-0.033447266,0.12817383,-0.036102295,0.0009794235,-0.06591797,0.02960205,0.09020996,0.0050582886,-0.0501709,0.011306763,-0.031585693,0.10479736,-0.012161255,0.095336914,-0.050598145,0.115356445,0.04864502,0.04663086,-0.020080566,0.0073013306,0.025726318,0.0524292,-0.0011529922,0.15710449,-0.036590576,-0.064331055,0.019454956,-0.033996582,-0.015258789,-0.081970215,0.061279297,0.013900757,0.121398926,-0.095336914,0.016311646,0.033569336,-0.11352539,0.066345215,0.013969421,-0.011169434,0.096191406,-0.019348145,0.09197998,-0.02204895,-0.044189453,-0.009925842,-0.009254456,0.008728027,0.02758789,-0.062561035,-0.099243164,0.034301758,-0.03704834,0.06213379,-0.011299133,-0.0056533813,0.04650879,0.020019531,0.0016555786,-0.03579712,0.048950195,0.00033545494,-0.015472412,0.004798889,0.045532227,0.04348755,0.008407593,-0.021911621,-0.07495117,-0.02217102,-0.03225708,-0.013008118,-0.014854431,-0.08496094,-0.08392334,0.0368042,0.019638062,-0.01374054,0.032440186,0.034698486,0.042785645,-0.018920898,0.008369446,0.01109314,0.09863281,0.0020141602,0.14025879,-0.004634857,-0.014122009,0.027786255,-0.050476074,0.0014123917,-0,-0.043182373,-0.050476074,-0.07183838,-0.03262329,-0.0028038025,-0.028411865,-0.006965637,-0.032226562,0.024871826,0.097961426,-0.0053634644,-0.04083252,-0.020767212,0.0132369995,0.05444336,-0.030960083,-0.015930176,-0.07318115,-0.026794434,-0.042388916,-0.05279541,-0.041534424,0.014297485,0.07006836,-0.0068740845,0.1184082,0.045318604,0.06439209,0.035308838,-0.006614685,-0.030761719,0.018875122,-0.052001953,-0.030380249,0.08300781,-0.047912598,-0.06616211,-0.017837524,0.120666504,0.015571594,-0.10308838,-0.011924744,-0.0041542053,-0.012504578,-0.026153564,0.07659912,-0.026123047,0.0035266876,-0.04296875,-0.008903503,-0.0413208,-0.008049011,-0.019515991,-0.045288086,-0.07745361,0.0049934387,0.002122879,0.03744507,0.12182617,-0.07043457,-0.04736328,-0.06695557,-0.06762695,-0.019424438]
3145728	3	t469180b67e4e	1	[0.052734375,-0.037963867,0.021362305,0.054260254,-0.1027832,-0.027679443,-0.0713501,0.024490356,0.005630493,0.021377563,0.025817871,-0.08508301,0.0033607483,0.0005426407,0.013557434,0.0440979,-0.018432617,-0.022766113,0.111206055,-0.066833496,0.062927246,0.023025513,-0.03378296,-0.00944519,0.109069824,0.03591919,0.08520508,0.017974854,0.032348633,0.04626465,0.026901245,-0.021621704,0.066589355,-0.03778076,0.037750244,-0.008872986,-0.06488037,-0.04840088,-0.027236938,0.010231018,0.01977539,0.045135498,0.06964111,0.018936157,-0.039733887,0.07598877,-0.03817749,0.07086182,-0.0013923645,0.09100342,0.13708496,0.07495117,-0.057891846,0.040008545,0.023773193,-0.028930664,-0.026565552,0.027496338,0.07348633,0.009857178,0.051239014,0.023422241,-0.009712219,0.048583984,0.010169983,-0.034118652,-0.048614502,-0.04119873,-0.13269043,-0.019897461,-0.11529541,-0.07458496,-0.04083252,-0.02330017,0.09674072,0.017608643,0.025222778,0.017089844,0.0703125,-0.07019043,-0.05911255,0.048309326,0.005832672,0.004173279,0.0021781921,-0.10205078,0.055114746,0.0362854,0.062438965,0.005554199,0.10668945,0.020568848,0.00907135,-0.0021877289,-0.0008010864,0.013496399,-0.023391724,0.06488037,-0.012786865,0.013412476,0.05883789,-0.00019705296,0.0028476715,0.042175293,-0.028549194,-0.013938904,0.08306885,-0.02809143,-0.06732178,0.062805176,-0.009979248,-0.066711426,0.078186035,-0.08532715,0.047912598,0.04937744,0.010917664,-0.048553467,0.09185791,0.06451416,0.0680542,-0.06378174,-0.02619934,-0.013298035,-0.030776978,-0.011001587,0.017700195,0,0.03451538,0.08093262,-0.013458252,0.028930664,-0.0038089752,-0.018508911,0.06762695,0.109558105,-0.016952515,0.10461426,0.06738281,0.016448975,0.026947021,-0.0054244995,-0.0680542,0.0115356445,0.13916016,0.014663696,-0.026748657,0.04006958,-0.057617188,0.017822266,0.047546387,-0.031982422,-0.02709961,-0.03173828,-0.00340271,-0.021728516,0.016143799,-0.003019333,0.0066871643,-0.022201538,0.03503418,-0.044158936,-0.02305603,-0.013336182,0.052215576,0.028503418,-0.042663574,-0.009849548,-0.0020389557,0.005355835,0.018112183,-0.0803833,0.08258057,0.0385437,0.009811401,-0.05331421,0.008125305,0.022659302,-0.042999268,-0.042266846,-0.14746094,0.04711914,-0.007686615,0.07281494,0.015525818,-0.013320923,-0.025268555,-0.049621582,-0.075683594,0.046447754,0.04827881,0.016326904,-0.04260254,-0.049102783,-0.026672363,0.005744934,-0.04006958,0.00018966198,-0.0012922287,0.010002136,0.01499939,-0.06640625,-0.03857422,-0.012184143,-0.025527954,-0.022201538,-0.056274414,0.057556152,-0.016494751,-0.018081665,0.003326416,0.0496521,-0.0026779175,0.053894043,0.030471802,0.14794922,0.017700195,0.07287598,0.036346436,-0.038635254,-0.010910034,-0.103027344,0.06976318,-0,-0.007675171,0.041168213,-0.0927124,0.031921387,-0.018447876,0.023376465,-0.055480957,0.019241333,-0.022232056,0.049743652,-0.09851074,-0.048187256,0.015403748,0.022766113,0.0048294067,0.017990112,-0.07067871,-0.05117798,0.004470825,0.09362793,-0.058258057,0.0154418945,0.00035309792,0.054107666,0.037628174,0.078430176,-0.07922363,0.14624023,0.039916992,0.037506104,-0.14111328,-0.05178833,-0.0524292,-0.032470703,-0.012672424,-0.00043654442,-0.03778076,0.05810547,0.014961243,0.044158936,0.040649414,-0.09350586,-0.01184082,-0.08514404,0.08679199,-0.018173218,0.0982666,-0.11480713,-0.0070724487,-0.054107666,-0.00036740303,0.005973816,-0.09753418,0.0602417,-0.047454834,-0.029693604,0.003829956,0.001704216,0.008102417,0.0060272217,0.05130005,0.032989502,0.003660202,0.043060303,-0.06173706,-0.03164673,-0.05014038,-0.03062439,-0.029663086,0.020065308,-0.02508545,0.015274048,0.0103302,-0.047973633,-0.013214111,0.06097412,0.13793945,-0.028656006,0.033203125,-0.0011053085,-0.07635498,0.0049819946,-0.044525146,0.027511597,-0.0018634796,-0.093811035,-0.03152466,-0.05340576,-0.03955078,0.040527344,-0.07928467,0.01158905,-0.068237305,-0.020309448,-0.014099121,-0,-0.006587982,-0.02029419,-0.017349243,-0.04284668,0.014549255,-0.0748291,0.08905029,0.0418396,-0.03704834,0.01725769,0.04058838,-0.06112671,0.00793457,-0.032928467,-0.03894043,0.09362793,-0.025863647,0.021484375,-0.017700195,-0.005493164,7.1525574e-05,0.0022335052,-0.053375244,-0.04800415,-0.07873535,0.0012598038,-0.014328003,0.11657715,0.0013999939,-0.068481445,0.017364502,0.02784729,0.02027893,-0.044952393,0.042877197,-0.0016355515,0.022964478,0.0042686462,-0.022567749,0.074645996,-0.008323669,-0.020553589,-0.044433594,-0.056274414,-0.03778076,0.068237305,-0.067993164,-0.0914917,0.058288574,-0.079956055,-0.04699707,0.022537231,0.023956299,-0.008079529,0.01499939,-0.028457642,0.07366943,0.010810852,-0.06536865,0.06555176,-0.08154297,-0.024230957,-0.05142212,-0.08154297]
3145729	3	t469180b67e4e	1	[0.06854248,-0.00034356117,0.04324341,0.0042037964,-0.0040016174,-0.03326416,-0.06311035,-0.022415161,0.055419922,-0.0141067505,0.057922363,-0.039154053,-0.027633667,0.0140686035,0.004573822,0.010070801,-0.07824707,0.054626465,0.0541687,-0.037109375,0.008354187,-0.04248047,-0.011421204,-0.00056266785,0.10437012,0.012718201,0.064208984,-0.021133423,0.0018367767,0.0035915375,0.028656006,-0.0209198,-0.023620605,-0.077697754,0.003162384,0.019943237,-0.032043457,-0.03100586,0.014198303,-0.0008883476,0.031188965,0.0059547424,0.10003662,0.024154663,-0.0063476562,0.086364746,-0.02758789,0.008369446,-0.040618896,0.08215332,0.1027832,0.06365967,-0.04119873,0.02230835,-0.045043945,0.02645874,0.032348633,0.05090332,0.061340332,-0.029220581,0.10949707,-0.009010315,0.028137207,-0.0025539398,-0.0047187805,-0.047180176,-0.01663208,-0.09008789,-0.079589844,-0.082458496,-0.060058594,-0.07116699,-0.055541992,-0.06689453,0.057739258,0.022598267,-0.052459717,0.0847168,0.00831604,-0.07824707,0.034179688,0.03793335,-0.00724411,-0.04815674,-0.017913818,-0.08282471,0.0134887695,0.050842285,0.03567505,-0.00030112267,0.057861328,0.0017185211,-0.0024642944,0.0049552917,0.0028152466,0.013946533,-0.03189087,0.116760254,0.02470398,0.002374649,0.08502197,0.081848145,-0.092041016,0.013542175,0.027740479,0.0032405853,0.11480713,-0.037384033,-0.052001953,-0.019836426,-0.03326416,-0.027832031,0.08630371,-0.022857666,0.0541687,0.04788208,-0.056274414,0.009231567,0.061279297,-0.022979736,0.07165527,-0.061828613,-0.016738892,-0.056030273,-0.012008667,-0.021453857,0.06341553,-0,-0.0690918,0.08770752,-0.07537842,0.037963867,-0.047332764,-0.07318115,0.038146973,0.08123779,-0.00894165,0.03012085,0.0015993118,-0.04626465,0.031677246,0.019607544,-0.101989746,0.0054016113,0.14074707,0.018997192,0.04949951,-0.0067863464,0.0357666,0.0413208,0.055725098,0.013832092,0.020721436,-0.013221741,-0.1060791,-0.08319092,-0.07336426,-0.022384644,0.041748047,0.004550934,0.029281616,0.007827759,-0.03579712,-0.02571106,0.07055664,0.030838013,0.0006108284,-0.012313843,0.049682617,0.009857178,-0.007499695,0.011657715,0.04953003,-0.034454346,-0.03366089,-0.0501709,-0.02708435,0.028244019,-0.0109939575,-0.043640137,-0.15808105,0.0317688,0.018875122,-0.0026474,-0.02633667,0.008003235,-0.03213501,-0.031311035,0.014556885,0.09680176,-0.0043792725,-0.014083862,-0.039978027,-0.122802734,0.008415222,-0.014266968,-0.059753418,0.017105103,0.05508423,0.0803833,0.04434204,-0.107421875,-0.014183044,-0.08898926,-0.03338623,-0.042663574,-0.083740234,0.03515625,0.006286621,-0.048797607,-0.047546387,0.064941406,-0.03302002,0.032348633,0.03503418,0.010353088,0.033966064,0.038146973,0.03466797,-0.052734375,0.02772522,-0.09448242,0.11553955,0,0.07293701,-0.027252197,-0.028869629,-0.003501892,-0.030136108,-0.00036001205,-0.023590088,0.05215454,-0.027023315,0.025131226,-0.08428955,0.00094747543,0.080566406,0.042266846,0.0033493042,0.04724121,-0.025344849,-0.049865723,0.000992775,0.047943115,0.07879639,-0.009735107,0.049713135,0.06549072,0.007167816,0.076293945,0.03866577,0.07141113,-0.01966858,0.061035156,-0.10437012,-0.05923462,-0.041168213,0.011474609,0.012214661,-0.041290283,-0.04171753,0.050994873,-0.084228516,0.08001709,-0.05596924,-0.0076179504,-0.034484863,-0.051239014,0.101745605,0.00497818,0.052856445,-0.02609253,0.055511475,0.0051879883,0.099243164,0.019348145,-0.04537964,0.057434082,0.040771484,0.062561035,0.03060913,-0.039398193,0.005996704,0.04611206,0.0045433044,0.0054626465,0.0579834,0.0056533813,-0.02067566,-0.015312195,-0.05722046,-0.033813477,-0.004749298,0.04232788,-0.011360168,-0.033325195,-0.02067566,-0.008140564,-0.018875122,0.08874512,0.12756348,-0.05419922,-0.03491211,-0.013221741,-0.107910156,-0.009902954,0.027236938,-0.05621338,0.066101074,-0.11621094,-0.0006842613,-0.08178711,-0.020446777,-0.02432251,0.041809082,-0.00019586086,0.09265137,-0.10241699,-0.05593872,-0,-0.12011719,-0.011062622,0.013008118,-0.0011262894,0.05206299,-0.024093628,0.09100342,0.09326172,-0.009521484,-0.03656006,-0.0029277802,-0.039154053,0.009780884,-0.042114258,0.027679443,0.0491333,-0.016464233,-0.047607422,-0.010719299,-0.043884277,-0.030639648,-0.0074806213,-0.054351807,-0.061767578,-0.10510254,-0.05206299,0.037963867,0.06915283,0.041259766,-0.068603516,-0.013244629,0.05166626,0.06842041,0.014595032,0.043914795,0.021087646,0.09289551,0.026245117,-0.021774292,0.057159424,-0.07055664,-0.008712769,-0.036895752,-0.056884766,-0.044769287,-0.008857727,-0.009307861,-0.024673462,0.054595947,-0.09069824,-0.01776123,-0.042236328,-0.030532837,0.039001465,0.0579834,-0.070495605,0.011329651,0.0072784424,0.03552246,0.03250122,-0.091430664,0.034118652,-0.036102295,-0.092163086]
3145730	3	t469180b67e4e	1	[0.06359863,0.004020691,0.02696228,0.0054969788,-0.09375,-0.005027771,-0.06121826,-0.05142212,0.006462097,-0.017700195,0.02217102,0.04019165,0.015808105,0.07550049,0.06817627,0.049865723,-0.039276123,0.07873535,0.036010742,0.04055786,-0.0030937195,0.053771973,0.020080566,-0.0005931854,-0.034332275,0.07147217,-0.0064048767,-0.027862549,0.011528015,0.081726074,-0.0073623657,-0.02368164,0.019302368,0.011154175,0.035705566,-0.024414062,0.016784668,0.0003991127,0.022506714,0.1003418,0.0034427643,-0.022537231,0.078552246,0.024551392,-0.049224854,0.038757324,-0.08709717,-0.09539795,-0.023010254,-0.02658081,0.07501221,0.08441162,-0.012199402,0.02267456,-0.04019165,-0.103271484,-0.0016593933,-0.030975342,0.01789856,-0.015930176,0.05886841,-0.0119018555,0.014511108,0.057891846,-0.024215698,0.029647827,-0.10656738,0.018127441,-0.010917664,-0.05014038,0.019485474,0.018615723,-0.010696411,-0.0657959,0.020629883,0.0021400452,-0.0016002655,0.04071045,0.124938965,-0.10290527,-0.04650879,0.018463135,0.038208008,-0.0006747246,-0.02671814,-0.02999878,-0.028259277,0.021469116,-0.015022278,0.029281616,0.075805664,-0.026351929,0.032165527,-0.014915466,0.02104187,-0.008888245,-0.020950317,-0.06311035,-0.047576904,0.011276245,-0.0050697327,-0.022369385,-0.07513428,0.055999756,0.056884766,-0.030090332,0.031036377,-0.026046753,-0.07147217,0.10101318,0.023269653,-0.011505127,0.05419922,0.012893677,0.06488037,0.09063721,-0.025100708,-0.036071777,0.02848816,-0.061187744,-0.023086548,-0.076171875,-0.018234253,-0.03616333,0.036193848,-0.056152344,-0.034698486,-0,0.025100708,0.047790527,-0.061828613,0.0030651093,0.020751953,-0.016845703,0.016845703,0.052581787,-0.05154419,0.051971436,0.03616333,0.03213501,0.037261963,-0.072387695,-0.037078857,0.026535034,0.14038086,0.043670654,0.07421875,0.002632141,-0.018112183,0.042022705,0.09851074,0.037963867,-0.04244995,-0.06890869,-0.10296631,-0.05404663,-0.00806427,-0.0024223328,0.0009880066,-0.015716553,0.08087158,0.034576416,-0.11968994,0.022445679,-0.025177002,-0.016052246,-0.0690918,0.03918457,0.080200195,-0.033721924,0.029663086,-0.008277893,0.05871582,0.012664795,-0.055145264,-0.058135986,-0.038909912,0.06427002,0.007286072,0.032592773,-0.10876465,-0.02949524,0.00390625,-0.03781128,0.0044174194,-0.017089844,-0.032806396,0.04196167,0.0009937286,0.09509277,0.07116699,-0.03286743,0.000436306,-0.17492676,0.051971436,0.039520264,-0.008590698,0.018051147,0.041046143,0.03866577,-0.05267334,-0.055114746,0.0062408447,-0.067993164,-0.022857666,0.024765015,-0.0013742447,-0.0066604614,0.040374756,-0.018707275,0.0098724365,0.097229004,-0.056121826,0.061065674,0.027511597,0.046569824,-0.03274536,0.11608887,-0.020645142,-0.0066986084,0.025543213,-0.100097656,0.06262207,0,-0.03930664,-0.054382324,-0.09814453,-0.01209259,-0.026931763,0.022384644,-0.06286621,-0.074645996,-0.008506775,0.05218506,-0.05923462,0.021240234,0.005126953,-0.007270813,0.033477783,-0.013053894,-0.10180664,-0.07928467,-0.0011367798,-0.00623703,-0.081726074,0.01902771,-0.050476074,0.099243164,0.04650879,0.07305908,-0.0758667,0.06793213,0.043029785,-0.04827881,-0.03842163,-0.0848999,-0.061401367,0.016479492,-0.029266357,-0.021133423,-0.034973145,-0.022018433,-0.04901123,0.005821228,0.02017212,0.010871887,-0.03665161,0.014877319,-0.037719727,-0.017929077,0.083740234,-0.081848145,0.051208496,-0.04083252,-0.03189087,0.008415222,-0.009803772,-0.01600647,-0.048950195,0.042297363,0.023025513,-0.0021190643,0.059265137,0.020812988,0.04486084,0.029541016,-0.015266418,0.010879517,-0.073791504,-0.076171875,-0.03366089,-0.066467285,0.034698486,-0.01626587,0.009986877,0.032440186,-0.05807495,0.0010995865,0.012481689,0.064941406,0.18371582,-0.011001587,-0.022979736,-0.032958984,0.0019550323,0.0009083748,0.011459351,0.08880615,0.07562256,-0.109191895,0.013847351,-0.012748718,-0.009651184,0.016983032,0.07366943,0.027694702,-0.00057554245,-0.04748535,-0.028564453,-0,-0.10046387,-0.07904053,-0.055267334,0.007068634,0.02458191,0.019729614,0.05697632,-0.10296631,-0.032592773,0.0635376,0.01751709,-0.09020996,-0.050323486,-0.021499634,0.008598328,0.06762695,0.03375244,-0.034332275,0.0006737709,0.12243652,-0.13757324,0.035217285,-0.123168945,-0.0052986145,-0.017868042,-0.058929443,-0.030014038,-0.00995636,0.047607422,0.04525757,0.007827759,-0.024215698,0.061035156,0.04748535,0.066345215,-0.062561035,0.105773926,-0.08215332,0.021820068,-0.01574707,-0.03062439,0.07489014,-0.016326904,-0.012336731,-0.035247803,0.003238678,0.021606445,-0.05532837,0.067871094,0.0059509277,-0.121398926,0.025344849,0.027160645,-0.019592285,-0.014671326,0.0012731552,0.009918213,-0.018203735,0.052001953,0.028564453,-0.016738892,0.087402344,0.06161499,-0.035980225]
\.


SELECT pg_catalog.setval('stillroom.audit_number_seq', 16, true);


SELECT pg_catalog.setval('stillroom.deleted_number_seq', 1, false);


SELECT pg_catalog.setval('stillroom.documents_rowid_seq', 3, true);


SELECT pg_catalog.setval('stillroom.published_id_seq', 3, true);


SELECT pg_catalog.setval('stillroom.spaces_id_seq', 1, true);


ALTER TABLE ONLY stillroom.audit
    ADD CONSTRAINT audit_pkey PRIMARY KEY (number);


ALTER TABLE ONLY stillroom.chunk_words
    ADD CONSTRAINT chunk_words_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.chunks
    ADD CONSTRAINT chunks_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.deleted
    ADD CONSTRAINT deleted_number_key UNIQUE (number);


ALTER TABLE ONLY stillroom.deleted
    ADD CONSTRAINT deleted_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.documents
    ADD CONSTRAINT documents_id_source_id_key UNIQUE (id, source_id);


ALTER TABLE ONLY stillroom.documents
    ADD CONSTRAINT documents_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.grants
    ADD CONSTRAINT grants_pkey PRIMARY KEY (source_id, "user");


ALTER TABLE ONLY stillroom.originals
    ADD CONSTRAINT originals_pkey PRIMARY KEY (document_id, part);


ALTER TABLE ONLY stillroom.people
    ADD CONSTRAINT people_login_key UNIQUE (login);


ALTER TABLE ONLY stillroom.people
    ADD CONSTRAINT people_pkey PRIMARY KEY (name);


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_document_id_source_id_key UNIQUE (document_id, source_id);


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_id_document_id_source_id_key UNIQUE (id, document_id, source_id);


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_id_source_id_key UNIQUE (id, source_id);


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.scans
    ADD CONSTRAINT scans_pkey PRIMARY KEY (document_id, part, page);


ALTER TABLE ONLY stillroom.sources
    ADD CONSTRAINT sources_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.spaces
    ADD CONSTRAINT spaces_pkey PRIMARY KEY (id);


ALTER TABLE ONLY stillroom.texts
    ADD CONSTRAINT texts_pkey PRIMARY KEY (document_id);


ALTER TABLE ONLY stillroom.vectors
    ADD CONSTRAINT vectors_pkey PRIMARY KEY (id);


CREATE INDEX audit_by_action ON stillroom.audit USING btree (organisation, action, "time");


CREATE INDEX audit_by_time ON stillroom.audit USING btree (organisation, "time", number);


CREATE INDEX audit_by_user ON stillroom.audit USING btree (organisation, "user", "time");


CREATE INDEX chunk_words_by_document ON stillroom.chunk_words USING btree (published_id);


CREATE INDEX chunk_words_by_source ON stillroom.chunk_words USING btree (source_id);


CREATE INDEX chunk_words_by_word ON stillroom.chunk_words USING gin (words) WITH (gin_pending_list_limit='512');


CREATE INDEX chunks_by_document ON stillroom.chunks USING btree (document_id);


CREATE INDEX documents_by_hash ON stillroom.documents USING btree (sha256);


CREATE INDEX documents_by_name ON stillroom.documents USING btree (source_id, folded_name);


CREATE INDEX documents_by_path ON stillroom.documents USING hash (path);


CREATE INDEX documents_by_predecessor ON stillroom.documents USING btree (replaces) WHERE (replaces IS NOT NULL);


CREATE INDEX documents_to_read ON stillroom.documents USING btree (rowid) WHERE (status = ANY (ARRAY['queued'::text, 'extracting'::text, 'chunking'::text, 'embedding'::text]));


CREATE INDEX documents_to_rebuild ON stillroom.documents USING btree (rowid) WHERE (rebuild IS NOT NULL);


CREATE INDEX published_by_label ON stillroom.published USING gin (labels);


CREATE INDEX published_by_source ON stillroom.published USING btree (source_id) INCLUDE (id, chunk_count);


CREATE UNIQUE INDEX sources_by_name ON stillroom.sources USING btree (creator, lower(name));


CREATE INDEX vectors_1 ON stillroom.vectors USING hnsw (((vector)::public.halfvec(384)) public.halfvec_cosine_ops) WHERE (space_id = 1);


CREATE INDEX vectors_by_document ON stillroom.vectors USING btree (published_id);


CREATE INDEX vectors_by_source ON stillroom.vectors USING btree (source_id);


CREATE TRIGGER added AFTER INSERT ON stillroom.documents FOR EACH ROW EXECUTE FUNCTION stillroom.record_document('document added');


CREATE TRIGGER append_only BEFORE DELETE OR UPDATE OR TRUNCATE ON stillroom.audit FOR EACH STATEMENT EXECUTE FUNCTION stillroom.refuse();


CREATE TRIGGER deleted AFTER DELETE ON stillroom.documents FOR EACH ROW EXECUTE FUNCTION stillroom.record_document('document deleted');


CREATE TRIGGER recording AFTER INSERT OR DELETE OR UPDATE ON stillroom.grants FOR EACH ROW EXECUTE FUNCTION stillroom.record_grant();


CREATE TRIGGER recording AFTER INSERT ON stillroom.published FOR EACH ROW EXECUTE FUNCTION stillroom.record_indexing();


CREATE TRIGGER recording AFTER INSERT OR DELETE OR UPDATE ON stillroom.sources FOR EACH ROW EXECUTE FUNCTION stillroom.record_source();


ALTER TABLE ONLY stillroom.chunk_words
    ADD CONSTRAINT chunk_words_published_id_source_id_fkey FOREIGN KEY (published_id, source_id) REFERENCES stillroom.published(id, source_id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.chunks
    ADD CONSTRAINT chunks_published_id_document_id_source_id_fkey FOREIGN KEY (published_id, document_id, source_id) REFERENCES stillroom.published(id, document_id, source_id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.documents
    ADD CONSTRAINT documents_replaces_source_id_fkey FOREIGN KEY (replaces, source_id) REFERENCES stillroom.documents(id, source_id) ON DELETE SET NULL (replaces);


ALTER TABLE ONLY stillroom.documents
    ADD CONSTRAINT documents_source_id_fkey FOREIGN KEY (source_id) REFERENCES stillroom.sources(id);


ALTER TABLE ONLY stillroom.grants
    ADD CONSTRAINT grants_source_id_fkey FOREIGN KEY (source_id) REFERENCES stillroom.sources(id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.originals
    ADD CONSTRAINT originals_document_id_fkey FOREIGN KEY (document_id) REFERENCES stillroom.documents(id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_document_id_source_id_fkey FOREIGN KEY (document_id, source_id) REFERENCES stillroom.documents(id, source_id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.published
    ADD CONSTRAINT published_space_id_fkey FOREIGN KEY (space_id) REFERENCES stillroom.spaces(id);


ALTER TABLE ONLY stillroom.scans
    ADD CONSTRAINT scans_document_id_fkey FOREIGN KEY (document_id) REFERENCES stillroom.documents(id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.sources
    ADD CONSTRAINT sources_creator_fkey FOREIGN KEY (creator) REFERENCES stillroom.people(name);


ALTER TABLE ONLY stillroom.texts
    ADD CONSTRAINT texts_document_id_fkey FOREIGN KEY (document_id) REFERENCES stillroom.documents(id) ON DELETE CASCADE;


ALTER TABLE ONLY stillroom.vectors
    ADD CONSTRAINT vectors_published_id_source_id_fkey FOREIGN KEY (published_id, source_id) REFERENCES stillroom.published(id, source_id) ON DELETE CASCADE;


CREATE POLICY adding ON stillroom.chunk_words FOR INSERT WITH CHECK ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY adding ON stillroom.chunks FOR INSERT WITH CHECK ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY adding ON stillroom.documents FOR INSERT WITH CHECK ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY adding ON stillroom.published FOR INSERT WITH CHECK ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY adding ON stillroom.sources FOR INSERT WITH CHECK (((creator, organisation) = ( SELECT me.name,
    me.organisation
   FROM stillroom.me() me(name, login, organisation, role, disabled, is_founder))));


CREATE POLICY adding ON stillroom.vectors FOR INSERT WITH CHECK ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


ALTER TABLE stillroom.audit ENABLE ROW LEVEL SECURITY;


CREATE POLICY changing ON stillroom.chunk_words FOR UPDATE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY changing ON stillroom.chunks FOR UPDATE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY changing ON stillroom.documents FOR UPDATE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY changing ON stillroom.published FOR UPDATE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY changing ON stillroom.sources FOR UPDATE USING ((id = ANY (( SELECT stillroom.sources_at('manage'::text) AS sources_at)::text[])));


CREATE POLICY changing ON stillroom.vectors FOR UPDATE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


ALTER TABLE stillroom.chunk_words ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.chunks ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.deleted ENABLE ROW LEVEL SECURITY;


CREATE POLICY deleting ON stillroom.chunk_words FOR DELETE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY deleting ON stillroom.chunks FOR DELETE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY deleting ON stillroom.documents FOR DELETE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY deleting ON stillroom.published FOR DELETE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


CREATE POLICY deleting ON stillroom.sources FOR DELETE USING ((organisation = ( SELECT me.organisation
   FROM stillroom.me() me(name, login, organisation, role, disabled, is_founder)
  WHERE (me.role = 'admin'::text))));


CREATE POLICY deleting ON stillroom.vectors FOR DELETE USING ((source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[])));


ALTER TABLE stillroom.documents ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.grants ENABLE ROW LEVEL SECURITY;


CREATE POLICY managing ON stillroom.grants USING ((source_id = ANY (( SELECT stillroom.sources_at('manage'::text) AS sources_at)::text[])));


ALTER TABLE stillroom.originals ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.people ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.published ENABLE ROW LEVEL SECURITY;


CREATE POLICY reading ON stillroom.audit FOR SELECT USING ((organisation = ( SELECT me.organisation
   FROM stillroom.me() me(name, login, organisation, role, disabled, is_founder)
  WHERE (me.role = 'admin'::text))));


CREATE POLICY reading ON stillroom.chunk_words FOR SELECT USING ((source_id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


CREATE POLICY reading ON stillroom.chunks FOR SELECT USING ((source_id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


CREATE POLICY reading ON stillroom.documents FOR SELECT USING ((source_id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


CREATE POLICY reading ON stillroom.originals FOR SELECT USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = originals.document_id) AND true))));


CREATE POLICY reading ON stillroom.people FOR SELECT USING ((organisation = ( SELECT (stillroom.me()).organisation AS organisation)));


CREATE POLICY reading ON stillroom.published FOR SELECT USING ((source_id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


CREATE POLICY reading ON stillroom.scans FOR SELECT USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = scans.document_id) AND true))));


CREATE POLICY reading ON stillroom.sources FOR SELECT USING ((id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


CREATE POLICY reading ON stillroom.spaces FOR SELECT USING ((organisation = ( SELECT (stillroom.me()).organisation AS organisation)));


CREATE POLICY reading ON stillroom.texts FOR SELECT USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = texts.document_id) AND true))));


CREATE POLICY reading ON stillroom.vectors FOR SELECT USING ((source_id = ANY (( SELECT stillroom.sources_at('read'::text) AS sources_at)::text[])));


ALTER TABLE stillroom.scans ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.sources ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.spaces ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.texts ENABLE ROW LEVEL SECURITY;


ALTER TABLE stillroom.vectors ENABLE ROW LEVEL SECURITY;


CREATE POLICY writing ON stillroom.originals USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = originals.document_id) AND (documents.source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[]))))));


CREATE POLICY writing ON stillroom.scans USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = scans.document_id) AND (documents.source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[]))))));


CREATE POLICY writing ON stillroom.texts USING ((EXISTS ( SELECT
   FROM stillroom.documents
  WHERE ((documents.id = texts.document_id) AND (documents.source_id = ANY (( SELECT stillroom.sources_at('write'::text) AS sources_at)::text[]))))));


GRANT CONNECT ON DATABASE firm0 TO firm0__members;


GRANT USAGE ON SCHEMA stillroom TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.add_person(person text, person_role text, of_organisation text, verifier text) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.add_person(person text, person_role text, of_organisation text, verifier text) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.add_space(new_embedder text, new_distance text, new_probe bytea) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.add_space(new_embedder text, new_distance text, new_probe bytea) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.best_matches(query tsquery, terms tsquery[], weights real[], source_ids text[], documents bigint[], most integer) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.best_matches(query tsquery, terms tsquery[], weights real[], source_ids text[], documents bigint[], most integer) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.change_person(person text, new_role text, now_disabled boolean, verifier text) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.change_person(person text, new_role text, now_disabled boolean, verifier text) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.deleted_among(ids text[]) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.deleted_among(ids text[]) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.deletions() FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.deletions() TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.frequencies(queries tsquery[], most integer) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.frequencies(queries tsquery[], most integer) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.labelled(wanted text[], most integer) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.labelled(wanted text[], most integer) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.levels() FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.levels() TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.matches(queries tsquery[], source_ids text[], documents bigint[], most integer) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.matches(queries tsquery[], source_ids text[], documents bigint[], most integer) TO firm0__members;


GRANT SELECT ON TABLE stillroom.people TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.me() FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.me() TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.note_use(action text, source_ids text[], document_id text) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.note_use(action text, source_ids text[], document_id text) TO firm0__members;


REVOKE ALL ON FUNCTION stillroom.readable(wanted text[]) FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.record(organisation text, action text, VARIADIC details text[]) FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.record_document() FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.record_grant() FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.record_indexing() FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.record_source() FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.refuse() FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.require_admin(of_organisation text) FROM PUBLIC;


REVOKE ALL ON FUNCTION stillroom.sources_at(need text) FROM PUBLIC;
GRANT ALL ON FUNCTION stillroom.sources_at(need text) TO firm0__members;


GRANT SELECT ON TABLE stillroom.audit TO firm0__members;


GRANT INSERT ON TABLE stillroom.chunk_words TO firm0__members;


GRANT SELECT,INSERT ON TABLE stillroom.chunks TO firm0__members;


GRANT SELECT,DELETE ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(id) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(source_id) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(name) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(folded_name) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(path) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(sha256) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(size) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(added) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(replaces),UPDATE(replaces) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(status),UPDATE(status) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(rebuild) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(error) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(warning) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(locked) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(password) ON TABLE stillroom.documents TO firm0__members;


GRANT INSERT(kind),UPDATE(kind) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(title) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(author) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(date) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(pages) ON TABLE stillroom.documents TO firm0__members;


GRANT UPDATE(chunks) ON TABLE stillroom.documents TO firm0__members;


GRANT SELECT ON TABLE stillroom.format TO firm0__members;


GRANT SELECT,INSERT,DELETE ON TABLE stillroom.grants TO firm0__members;


GRANT UPDATE(level) ON TABLE stillroom.grants TO firm0__members;


GRANT SELECT,INSERT ON TABLE stillroom.originals TO firm0__members;


GRANT SELECT,DELETE ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(document_id) ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(source_id) ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(chunk_count) ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(space_id) ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(name_words) ON TABLE stillroom.published TO firm0__members;


GRANT INSERT(labels) ON TABLE stillroom.published TO firm0__members;


GRANT SELECT,INSERT ON TABLE stillroom.scans TO firm0__members;


GRANT UPDATE(scan) ON TABLE stillroom.scans TO firm0__members;


GRANT SELECT,INSERT,DELETE ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(name) ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(description) ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(chunking) ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(chunk_size) ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(chunk_overlap) ON TABLE stillroom.sources TO firm0__members;


GRANT UPDATE(embedder) ON TABLE stillroom.sources TO firm0__members;


GRANT SELECT ON TABLE stillroom.spaces TO firm0__members;


GRANT SELECT,INSERT ON TABLE stillroom.texts TO firm0__members;


GRANT UPDATE(text) ON TABLE stillroom.texts TO firm0__members;


GRANT SELECT,INSERT ON TABLE stillroom.vectors TO firm0__members;


\unrestrict Ujic3J4d6auAhM9Qj9TR9Gh8kTOewKCrTxCrvp3Ik9s78x1By5X3JrhZsWX0p0F


