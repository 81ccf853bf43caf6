-- What an admin can do to people. A password arrives as its SCRAM verifier, so the server never sees it.

CREATE FUNCTION require_admin(of_organisation text) RETURNS void
LANGUAGE plpgsql STABLE SET search_path = stillroom, pg_temp AS $$
BEGIN
    IF NOT EXISTS (SELECT FROM me() WHERE role = 'admin' AND organisation = of_organisation) THEN
        RAISE insufficient_privilege USING MESSAGE = 'Only an admin can do that.';
    END IF;
END $$;

-- An admin of the founder's organisation can also start another, by adding its first admin. Returns the login.
CREATE FUNCTION add_person(person text, person_role text, of_organisation text, verifier text) RETURNS name
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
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

-- What is null stays as it is. Returns the login.
CREATE FUNCTION change_person(person text, new_role text, now_disabled boolean, verifier text) RETURNS name
LANGUAGE plpgsql SECURITY DEFINER SET search_path = stillroom, pg_temp AS $$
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
