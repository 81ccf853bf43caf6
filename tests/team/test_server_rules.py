"""What the server refuses to a member who has changed their client, or uses plain SQL."""

import psycopg
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from stillroom.access.rules import EVERYONE, Level, level_on
from stillroom.audit.entries import AuditFilter
from stillroom.core.errors import AccessDenied, InvalidInput
from stillroom.core.principal import Principal, Role
from tests.support.documents import LEASE
from tests.support.postgres import run_sql
from tests.support.scripted import ScriptedModel

CONTENT = ("sources", "documents", "originals", "texts", "scans", "published", "chunks", "vectors", "grants")
CONTENT += ("structure", "members", "regions")
REFUSED = psycopg.errors.InsufficientPrivilege


@pytest.fixture
def secret(firm):
    document = firm.admin.put("merger.md", "The merger with Globex closes in May.", source="Board")
    firm.sql("INSERT INTO scans VALUES (%s, '', 1, '{}')", document.id)
    firm.sql("INSERT INTO regions VALUES (%s, '', 1, '[]')", document.id)
    firm.sql("INSERT INTO structure VALUES (%s, false, 'sections', 0, 0, 1, '[]')", document.id)
    member = "false, 0, '', '', 'EML', NULL, NULL, NULL, 0, 1, '', '', '', '', '', '', '', '[]'"
    firm.sql(f"INSERT INTO members VALUES (%s, {member})", document.id)
    firm.invite("eve")
    firm.share("Board", "eve", Level.READ)
    firm.share("Board", "eve", Level.NONE)
    return document


def what_is_seen(url, document):
    seen = {table: run_sql(url, f"SELECT count(*) FROM {table}")[0][0] for table in CONTENT}
    among = [document.source_id]
    seen["matches"] = len(run_sql(url, "SELECT matches(ARRAY['globex'::tsquery], %s, NULL, 9)", among))
    seen["unnamed"] = len(run_sql(url, "SELECT matches(ARRAY['globex'::tsquery], NULL, NULL, NULL)"))
    seen["best"] = len(run_sql(url, "SELECT best_matches('globex', '{globex}', '{1}', %s, NULL, 9)", among))
    seen["frequency"] = run_sql(url, "SELECT frequencies(ARRAY['globex'::tsquery], 1)")[0][0]
    seen["labelled"] = len(run_sql(url, "SELECT labelled('{name:merger}', 9)"))
    return {what for what, count in seen.items() if count}


def test_plain_sql_shows_a_member_only_what_is_shared(firm, secret):
    eve, outsider = firm.addresses["eve"], firm.invite("olga", Role.ADMIN, "Another firm")
    assert what_is_seen(eve, secret) == what_is_seen(outsider, secret) == set()
    assert run_sql(eve, "SELECT * FROM pg_stats WHERE schemaname = 'stillroom' AND tablename != 'format'") == []
    assert run_sql(outsider, "SELECT name FROM people") == [("olga",)]

    firm.share("Board", EVERYONE, Level.READ)
    assert what_is_seen(eve, secret) == {*CONTENT, "matches", "unnamed", "best", "frequency", "labelled"} - {"grants"}
    assert what_is_seen(outsider, secret) == set()
    with psycopg.connect(eve, autocommit=True) as still_open:
        firm.admin.workspace.team_people.change(firm.admin.owner, "eve", disabled=True)
        assert still_open.execute("SELECT * FROM stillroom.chunks").fetchall() == []
    with pytest.raises(psycopg.OperationalError, match="not permitted to log in"):
        run_sql(eve, "SELECT 1")


def test_a_reader_changes_nothing_and_gains_nothing(firm, secret):
    firm.share("Board", "eve", Level.READ)
    eve, founder, before = firm.addresses["eve"], firm.url.rpartition("/")[2], firm.sql("SELECT * FROM audit")
    for sql in (
        *(f"DELETE FROM {table}" for table in ("sources", "documents", "published", "grants")),
        *("UPDATE sources SET name = 'x'", "UPDATE texts SET text = ''", "UPDATE documents SET status = 'queued'"),
        "UPDATE grants SET level = 'write'",
    ):
        assert run_sql(eve, sql) == 0, sql
    for sql in (
        f"INSERT INTO grants VALUES ('{secret.source_id}', '', 'write')",
        f"INSERT INTO originals VALUES ('{secret.id}', 7, '')",
        "INSERT INTO sources SELECT 't000000000000', organisation, creator, 'x', '', 0, 'fixed', 100, 0, ''"
        " FROM sources",
        *("UPDATE people SET role = 'admin'", "UPDATE sources SET creator = 'eve'", "SELECT * FROM chunk_words"),
        *("SELECT add_person('mole', 'admin', 'Firm', 'x')", "SELECT add_person('mole', 'admin', 'New', 'x')"),
        *("SELECT change_person('eve', 'admin', NULL, NULL)", "SELECT add_space('', 'l2', '1234')"),
        *(f"SET ROLE {founder}", "ALTER TABLE chunks DISABLE ROW LEVEL SECURITY", "CREATE TABLE stillroom.mine ()"),
    ):
        with pytest.raises(REFUSED):
            run_sql(eve, sql)
    disguise = "CREATE TEMP TABLE people AS SELECT 'eve' AS name, 'admin' AS role; SET search_path = pg_temp, stillroom"
    with psycopg.connect(eve) as connection:
        connection.execute(disguise)
        assert connection.execute("SELECT rank FROM levels()").fetchall() == [(1,)]
    assert firm.sql("SELECT * FROM audit") == before


def test_a_writer_cannot_tie_their_rows_to_another_source(firm, secret):
    own = firm.computer("eve", eve := firm.addresses["eve"]).put("own.md", LEASE, source="Own")
    for sql in (
        f"UPDATE documents SET replaces = '{secret.id}'",
        "INSERT INTO published (document_id, source_id, chunk_count, space_id, name_words, labels)"
        f" VALUES ('{secret.id}', '{own.source_id}', 1, 1, '', '{{}}')",
        f"INSERT INTO chunk_words VALUES ((1 << 20) + 9, 1, '{own.source_id}', 'x')",
    ):
        with pytest.raises(psycopg.errors.ForeignKeyViolation):
            run_sql(eve, sql)
    run_sql(eve, "UPDATE sources SET embedder = '[1]'")
    assert "Globex" in firm.admin.search("merger")[0].text


def test_nobody_alters_the_log_and_only_admins_read_it(firm, secret):
    eve, admin = firm.addresses["eve"], firm.invite("ann", Role.ADMIN)
    for url in (eve, admin, firm.url):
        for sql in ("UPDATE audit SET action = ''", "DELETE FROM audit", "TRUNCATE audit"):
            with pytest.raises(REFUSED):
                run_sql(url, sql)
    for sql in (
        """INSERT INTO audit (organisation, "user", action, details) VALUES ('Firm', 'ada', 'x', '{}')""",
        *("SELECT record('Firm', 'x', 'a', 'b')", "ALTER TABLE documents DISABLE TRIGGER ALL", "DROP TABLE audit"),
        "SET session_replication_role = replica",
    ):
        for url in (eve, admin):
            with pytest.raises(REFUSED):
                run_sql(url, sql)
    run_sql(eve, "SELECT note_use('search', %s, '')", [secret.source_id])
    run_sql(admin, "SELECT note_use('document deleted', %s, %s)", [secret.source_id], secret.id)
    assert run_sql(eve, "SELECT * FROM audit") == run_sql(admin, """SELECT * FROM audit WHERE "user" != 'ada'""") == []


def test_the_log_tells_who_did_what_and_never_a_question(firm, secret, workspace, owner):
    firm.share("Board", "eve", Level.WRITE)
    eve = firm.computer("eve", firm.addresses["eve"])
    eve.search("When does the takeover close?")
    eve.workspace.documents.text(eve.owner, secret.id)
    run_sql(firm.addresses["eve"], "DELETE FROM documents")
    entries = list(workspace.team_log.entries(owner))
    assert [(each.user, each.action) for each in entries] == [
        *(("ada", action) for action in ("team created", "source created", "document added", "document indexed")),
        *(("ada", action) for action in ("user added", "access changed", "access changed", "access changed")),
        *(("eve", action) for action in ("search", "document read", "document deleted")),
    ]
    assert entries[-1].details == entries[-2].details == {"source": "Board", "document": "merger.md"}
    assert "takeover" not in str(entries)
    assert "Board" not in str(list(workspace.audit.entries(owner)))
    first = workspace.team_log.page(owner, wanted := AuditFilter(user="eve"), 2)
    assert [*first, *workspace.team_log.page(owner, wanted, 2, first[-1])] == entries[:-4:-1]
    with pytest.raises(AccessDenied, match="only an admin"):
        eve.workspace.team_log.entries(eve.owner)


def test_a_revoked_source_leaves_searches_and_saved_answers(firm, secret):
    firm.share("Board", "eve", Level.READ)
    eve = firm.computer("eve", firm.addresses["eve"])
    chat, answer = eve.ask("When does the merger close?", model=ScriptedModel("The merger with Globex closes in May."))
    assert answer.citations
    with pytest.raises(AccessDenied):
        eve.workspace.documents.delete(eve.owner, secret.id)
    firm.share("Board", "eve", Level.NONE)
    assert eve.search("merger") == []
    assert "Globex" not in str(eve.workspace.conversations.turns(eve.owner, chat))


def test_an_admin_manages_people_but_neither_the_founder_nor_another_organisation(firm):
    ann, _ = firm.colleague("ann", Role.ADMIN), firm.invite("olga", Role.ADMIN, "Another firm")
    people, old = ann.workspace.team_people, firm.invite("bob")
    new = people.reset(ann.owner, "bob")
    assert run_sql(new, "SELECT name FROM me()") == [("bob",)]
    with pytest.raises(psycopg.OperationalError, match="password"):
        run_sql(old, "SELECT 1")
    people.change(ann.owner, "bob", Role.ADMIN)
    assert [(each.name, each.role) for each in people.all(ann.owner)] == [
        (n, Role.ADMIN) for n in ("ada", "ann", "bob")
    ]
    for name, cause in (
        ("ada", "owns the database"),
        ("olga", "Nobody"),
        ("ann", "another admin"),
        ("x'; --", "letters"),
    ):
        with pytest.raises(InvalidInput, match=cause):
            people.change(ann.owner, name, disabled=True)
    with pytest.raises(InvalidInput, match="taken"):
        people.add(ann.owner, "Bob")
    with pytest.raises(AccessDenied):
        people.add(ann.owner, "mole", Role.ADMIN, "Another firm")


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture], max_examples=25)
@given(
    role=st.sampled_from(Role),
    organisation=st.sampled_from(["Firm", "Other"]),
    creator=st.sampled_from(["ada", "eve"]),
    grants=st.dictionaries(st.sampled_from(["eve", "ada", EVERYONE]), st.sampled_from([Level.READ, Level.WRITE])),
)
def test_the_server_has_the_same_rules_as_the_library(firm, secret, role, organisation, creator, grants):
    rows = "".join(f"INSERT INTO grants SELECT id, '{user}', '{level}' FROM sources;" for user, level in grants.items())
    firm.sql(
        f"UPDATE people SET role = '{role}', organisation = '{organisation}' WHERE name = 'eve';"
        f"UPDATE sources SET creator = '{creator}'; DELETE FROM grants; {rows}"
    )
    granted = max((level for user, level in grants.items() if user != "ada"), key=lambda each: each.rank, default=None)
    wanted = level_on(Principal("eve", organisation, role), "Firm", creator, granted)
    assert run_sql(firm.addresses["eve"], "SELECT coalesce(max(rank), 0) FROM levels()") == [(wanted.rank,)]
