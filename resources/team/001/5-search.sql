-- Under row-level security the server does not use a GIN index, as its operators are not marked leakproof.
-- So keywords are looked up by these functions, which keep to the caller's sources themselves.
-- They allow only bitmap scans: with a LIMIT, the planner would else bet on reading the table in order.

CREATE FUNCTION readable(wanted text[]) RETURNS text[] LANGUAGE plpgsql STABLE SET search_path = stillroom, pg_temp AS $$
BEGIN
    RETURN ARRAY(SELECT source_id FROM levels() WHERE rank > 0 AND (wanted IS NULL OR source_id = ANY (wanted)));
END $$;

-- How many chunks match each query, counted up to `most`. A count that reaches it is estimated from a sample.
CREATE FUNCTION frequencies(queries tsquery[], most integer) RETURNS SETOF bigint
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp
SET enable_seqscan = off SET enable_indexscan = off SET plan_cache_mode = force_custom_plan AS $$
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

-- For each query, by its place from 1, up to `most` matches. Null `documents` is all, and a null `most` is no limit.
CREATE FUNCTION matches(queries tsquery[], source_ids text[], documents bigint[], most integer)
RETURNS TABLE (place integer, chunk_id bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp
SET enable_seqscan = off SET enable_indexscan = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    allowed text[] := readable(source_ids);
BEGIN
    FOR at IN 1 .. cardinality(queries) LOOP
        RETURN QUERY SELECT at, id FROM chunk_words
        WHERE words @@ queries[at] AND source_id = ANY (allowed) AND (documents IS NULL OR published_id = ANY (documents))
        LIMIT most;
    END LOOP;
END $$;

-- The best matches. ts_rank knows nothing of how rare a word is, so each of the `terms` comes with its weight.
CREATE FUNCTION best_matches(
    query tsquery, terms tsquery[], weights real[], source_ids text[], documents bigint[], most integer
) RETURNS TABLE (chunk_id bigint, score real)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp
SET enable_seqscan = off SET enable_indexscan = off AS $$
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
END $$;

-- For each label, by its place from 1, up to `most` documents.
CREATE FUNCTION labelled(wanted text[], most integer) RETURNS TABLE (place integer, published_id bigint)
LANGUAGE plpgsql STABLE SECURITY DEFINER SET search_path = stillroom, pg_temp
SET enable_seqscan = off SET enable_indexscan = off SET plan_cache_mode = force_custom_plan AS $$
DECLARE
    allowed text[] := readable(NULL);
BEGIN
    FOR at IN 1 .. cardinality(wanted) LOOP
        RETURN QUERY SELECT at, id FROM published WHERE labels @> ARRAY[wanted[at]] AND source_id = ANY (allowed) LIMIT most;
    END LOOP;
END $$;

-- Only the owner of a table can make an index on it. HNSW takes up to 4,000 dimensions; more are scanned exactly.
CREATE FUNCTION add_space(new_embedder text, new_distance text, new_probe bytea) RETURNS integer
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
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
END $$;
