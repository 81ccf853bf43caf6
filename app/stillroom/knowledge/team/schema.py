"""Create a team's tables, and tell whether this Stillroom can work with those that it finds."""

from stillroom.core.errors import Away, InvalidInput, StillroomError
from stillroom.core.paths import RESOURCES
from stillroom.core.principal import Principal, Role
from stillroom.network.team.link import Link, Refused

FORMAT = 1
_OLDEST_POSTGRES, _OLDEST_PGVECTOR = 15, (0, 8)
_NO_SUCH_TABLE = "42P01"


def create(link: Link, founder: Principal) -> None:
    """All or nothing. The role that does it owns the tables, and is the first admin."""
    with link.transaction():
        home = _prepare(link)
        link.run("CREATE SCHEMA stillroom")
        link.run("SELECT set_config('search_path', ?, false)", f"stillroom, {home}")
        for script in sorted((RESOURCES / "team" / f"{FORMAT:03}").glob("*.sql")):
            link.run_script(script.read_text(encoding="utf-8"))
        sql = "INSERT INTO people VALUES (?, session_user, ?, 'admin', false, true)"
        link.run(sql, founder.user, founder.organisation)
        link.run("SELECT record(?, 'team created', 'by', ?)", founder.organisation, founder.user)


def greet(link: Link) -> Principal:
    """Who this connection's role is in the team. It raises `Away` if the store cannot be used."""
    try:
        if (version := link.value("SELECT version FROM format")) != FORMAT:
            advice = "Update Stillroom on this computer." if version > FORMAT else "Its admin has to upgrade it."
            raise Away(f"The team's store has format {version}, and this Stillroom has format {FORMAT}. {advice}")
    except Refused as error:
        if error.state != _NO_SUCH_TABLE:
            raise
        raise Away(
            "That database has no team store that you may use. An admin makes one with: stillroom team init"
        ) from None
    ((name, organisation, role),) = link.run("SELECT name, organisation, role FROM me()")
    if name is None:
        raise Away("Your account in the team has been disabled, or this role is nobody's. Ask the team's admin.")
    return Principal(name, organisation, Role(role))


def _prepare(link: Link) -> str:
    """Return the schema that pgvector is in."""
    ((version, encoding, taken, may_add_roles, may_create, is_superuser),) = link.run(
        "SELECT current_setting('server_version_num')::integer / 10000, current_setting('server_encoding'),"
        " to_regnamespace('stillroom') IS NOT NULL, rolcreaterole OR rolsuper,"
        " has_database_privilege(current_database(), 'CREATE'), rolsuper FROM pg_roles WHERE rolname = session_user"
    )
    if taken:
        raise InvalidInput("That database has a team store already. Connect to it with: stillroom team join")
    if version < _OLDEST_POSTGRES:
        raise StillroomError(f"A team store needs PostgreSQL {_OLDEST_POSTGRES} or later. That server has {version}.")
    if encoding != "UTF8":
        raise StillroomError(f"The database's encoding is {encoding}. Create one with ENCODING 'UTF8'.")
    if not (may_add_roles and may_create):
        raise StillroomError("That role must own the database and have CREATEROLE, as each person gets a role.")
    if not link.value("SELECT 1 FROM pg_available_extensions WHERE name = 'vector'"):
        raise StillroomError("That server lacks pgvector. Install it there, and try again.")
    if is_superuser:
        link.run("CREATE EXTENSION IF NOT EXISTS vector SCHEMA public")
    found = link.run("SELECT extversion, extnamespace::regnamespace::text FROM pg_extension WHERE extname = 'vector'")
    if not found:
        raise StillroomError("Have a superuser run CREATE EXTENSION vector in that database, and try again.")
    if tuple(map(int, found[0][0].split(".")[:2])) < _OLDEST_PGVECTOR:
        raise StillroomError(f"A team store needs pgvector 0.8 or later. That database has {found[0][0]}.")
    return str(found[0][1])
