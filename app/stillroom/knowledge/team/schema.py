"""Create and upgrade a team's tables, and tell whether this Stillroom can work with those that it finds."""

from stillroom.core.errors import AccessDenied, Away, InvalidInput, StillroomError
from stillroom.core.paths import RESOURCES
from stillroom.core.principal import Principal, Role
from stillroom.network.team.link import Link, Refused

FORMAT = 2
_OLDEST_POSTGRES, _OLDEST_PGVECTOR = 15, (0, 8)
_NO_SUCH_TABLE = "42P01"


class Outdated(Away):
    """The store is of an earlier format."""


def create(link: Link, founder: Principal) -> None:
    """All or nothing. The role that does it owns the tables, and is the first admin."""
    with link.transaction():
        home = _prepare(link)
        link.run("CREATE SCHEMA stillroom")
        link.run("SELECT set_config('search_path', ?, false)", f"stillroom, {home}")
        _run_steps(link, after=0)
        sql = "INSERT INTO people VALUES (?, session_user, ?, 'admin', false, true)"
        link.run(sql, founder.user, founder.organisation)
        link.run("SELECT record(?, 'team created', 'by', ?)", founder.organisation, founder.user)


def upgrade(link: Link) -> int:
    """All or nothing, by the role that owns the tables. Return the format that the store had."""
    with link.transaction():
        _format_of(link)
        if not link.value("SELECT pg_has_role(nspowner, 'USAGE') FROM pg_namespace WHERE nspname = 'stillroom'"):
            raise AccessDenied("Access denied: only whoever founded the team can upgrade its store.")
        link.run("LOCK TABLE format")
        if (version := _format_of(link)) > FORMAT:
            raise _other_format(version)
        if version < FORMAT:
            _run_steps(link, after=version)
            link.run("SELECT record((me()).organisation, 'team upgraded', 'to', ?)", f"format {FORMAT}")
        return version


def greet(link: Link) -> Principal:
    """Who this connection's role is in the team. It raises `Away` if the store cannot be used."""
    if (version := _format_of(link)) != FORMAT:
        raise _other_format(version)
    ((name, organisation, role),) = link.run("SELECT name, organisation, role FROM me()")
    if name is None:
        raise Away("Your account in the team has been disabled, or this role is nobody's. Ask the team's admin.")
    return Principal(name, organisation, Role(role))


def _format_of(link: Link) -> int:
    try:
        return int(link.value("SELECT version FROM format"))
    except Refused as error:
        if error.state != _NO_SUCH_TABLE:
            raise
        raise Away(
            "That database has no team store that you may use. An admin makes one with: stillroom team init"
        ) from None


def _other_format(version: int) -> Away:
    formats = f"The team's store has format {version}, and this Stillroom has format {FORMAT}."
    if version > FORMAT:
        return Away(f"{formats} Update Stillroom on this computer.")
    return Outdated(
        f"{formats} Whoever founded the team has to upgrade it, in Settings or with: stillroom team upgrade"
    )


def _run_steps(link: Link, after: int) -> None:
    """`resources/team/NNN/` holds the step to format NNN. A released step is never edited."""
    for number in range(after + 1, FORMAT + 1):
        for script in sorted((RESOURCES / "team" / f"{number:03}").glob("*.sql")):
            link.run_script(script.read_text(encoding="utf-8"))
    link.run("UPDATE format SET version = ?", FORMAT)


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
