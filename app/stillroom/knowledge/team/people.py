"""A team's people, each with a database role of their own. The server decides who may change them."""

import secrets
from dataclasses import dataclass

from stillroom.core.changes import Changes, Topic
from stillroom.core.principal import Principal, Role
from stillroom.core.text import checked_name
from stillroom.knowledge.team.membership import Team, person_name
from stillroom.network.team.link import Link

_PASSWORD_BYTES = 18


@dataclass(frozen=True)
class Person:
    name: str
    role: Role
    disabled: bool
    is_founder: bool


class TeamPeople:
    def __init__(self, team: Team, changes: Changes) -> None:
        self._team = team
        self._changes = changes

    def all(self, principal: Principal) -> list[Person]:
        """Of the user's organisation."""
        sql = "SELECT name, role, disabled, is_founder FROM people WHERE organisation = (SELECT (me()).organisation)"
        rows = self._team.store_for(principal).database.run(f"{sql} ORDER BY name")
        return [Person(name, Role(role), *flags) for name, role, *flags in rows]

    def add(self, principal: Principal, name: str, role: Role = Role.MEMBER, organisation: str = "") -> str:
        """Return the address that they join with. It holds their password, which is kept nowhere."""
        store, password = self._team.store_for(principal), secrets.token_urlsafe(_PASSWORD_BYTES)
        link, among = store.database, checked_name(organisation or store.survey().me.organisation, "organisation")
        login = link.value("SELECT add_person(?, ?, ?, ?)", person_name(name), role, among, link.verifier(password))
        self._changes.publish(Topic.TEAM)
        return _invitation(link, login, password)

    def change(self, principal: Principal, name: str, role: Role | None = None, disabled: bool | None = None) -> None:
        """It holds at once, also on connections that are open."""
        link = self._team.store_for(principal).database
        link.run("SELECT change_person(?, ?, ?, NULL)", person_name(name), role, disabled)
        self._changes.publish(Topic.TEAM)

    def reset(self, principal: Principal, name: str) -> str:
        """Give them a new password, and return the address that they join again with."""
        link, password = self._team.store_for(principal).database, secrets.token_urlsafe(_PASSWORD_BYTES)
        login = link.value("SELECT change_person(?, NULL, NULL, ?)", person_name(name), link.verifier(password))
        return _invitation(link, login, password)


def _invitation(link: Link, login: str, password: str) -> str:
    return link.address.for_another(login, password, link.value("SELECT current_database()"))
