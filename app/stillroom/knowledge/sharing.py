"""Let others read a source, or write to it."""

from stillroom.access.rules import EVERYONE, Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import fold, printable, shorten
from stillroom.knowledge.sources import Sources


class Sharing:
    def __init__(self, sources: Sources, changes: Changes) -> None:
        self._sources = sources
        self._changes = changes

    def colleagues(self, principal: Principal) -> list[Principal]:
        self._sources.rules.require_active(principal)
        return self._sources.rules.colleagues(principal)

    def grants(self, principal: Principal, source: str) -> dict[str, Level]:
        """By user. `EVERYONE` stands for the whole organisation."""
        found = self._sources.find(principal, source, Level.MANAGE)
        if found.personal:
            return {}
        sql = "SELECT user, level FROM grants WHERE source_id = ? ORDER BY user"
        return {user: Level(level) for user, level in self._sources.store_of(found).database.run(sql, found.id)}

    def share(self, principal: Principal, source: str, user: str, level: Level) -> None:
        """`Level.NONE` revokes."""
        found, user = self._sources.find(principal, source, Level.MANAGE), fold(printable(user))
        if found.personal:
            raise InvalidInput("Your vault is under your own key, and cannot be shared.")
        if level is Level.MANAGE:
            raise InvalidInput("A source is shared to read or to write.")
        known = {EVERYONE, *self.grants(principal, found.id), *(other.user for other in self.colleagues(principal))}
        if user not in known:
            raise NotFound(f"You have no colleague named “{shorten(user, 80)}”.")
        with (library := self._sources.store_of(found).database).transaction():
            library.run("DELETE FROM grants WHERE source_id = ? AND user = ?", found.id, user)
            if level is not Level.NONE:
                library.run("INSERT INTO grants VALUES (?, ?, ?)", found.id, user, level)
            self._sources.journal.note(principal, "access changed", found, whom=user or "everyone", to=level)
        self._changes.publish(Topic.LIBRARY)
