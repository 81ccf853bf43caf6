"""Let others read a source, or write to it."""

from stillroom.access.rules import EVERYONE, Level
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import fold, printable, shorten
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.team.people import TeamPeople


class Sharing:
    def __init__(self, sources: Sources, people: TeamPeople) -> None:
        self._sources = sources
        self._people = people

    def colleagues(self, principal: Principal, source: str | None = None) -> list[Principal]:
        """Those with whom it can be shared: for a team source, the team's people."""
        self._sources.rules.require_active(principal)
        if source is None or not (found := self._sources.find(principal, source)).in_team:
            return self._sources.rules.colleagues(principal)
        others = (each for each in self._people.all(principal) if each.name != found.seen_as and not each.disabled)
        return [Principal(each.name, found.organisation, each.role) for each in others]

    def grants(self, principal: Principal, source: str) -> dict[str, Level]:
        """By user. `EVERYONE` stands for the whole organisation."""
        found = self._sources.find(principal, source, Level.MANAGE)
        if found.personal:
            return {}
        return self._sources.store_of(found).grants(found.id)

    def share(self, principal: Principal, source: str, user: str, level: Level) -> None:
        """`Level.NONE` revokes."""
        found, user = self._sources.find(principal, source, Level.MANAGE), fold(printable(user))
        if found.personal:
            raise InvalidInput("Your vault is under your own key, and cannot be shared.")
        if level is Level.MANAGE:
            raise InvalidInput("A source is shared to read or to write.")
        known = {
            EVERYONE,
            *self.grants(principal, found.id),
            *(other.user for other in self.colleagues(principal, found.id)),
        }
        if user not in known:
            raise NotFound(f"You have no colleague named “{shorten(user, 80)}”.")
        with (store := self._sources.store_of(found)).database.transaction():
            store.grant(found.id, user, level)
            self._sources.journal.note(principal, "access changed", found, whom=user or "everyone", to=level)
        self._sources.changed()
