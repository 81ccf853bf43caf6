"""Turn a user's name into a `Principal`."""

from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal, Role
from stillroom.storage.database import Database


def find_principal(library: Database, name: str) -> Principal:
    for organisation, role in library.run("SELECT organisation, role FROM users WHERE name = ?", name):
        return Principal(name, organisation, Role(role))
    raise NotFound(f"There is no user named “{name}”.")


def colleagues(library: Database, principal: Principal) -> list[Principal]:
    sql = "SELECT name, role FROM users WHERE organisation = ? AND name != ?"
    rows = library.run(sql, principal.organisation, principal.user)
    return [Principal(name, principal.organisation, Role(role)) for name, role in rows]
