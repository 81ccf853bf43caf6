"""Named collections of documents. Every way to a store leads through here, and so past the access rules."""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from dataclasses import replace

from stillroom.access.rules import Level, Rules, level_on, require_level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, Ambiguous, Away, InvalidInput, NotFound
from stillroom.core.principal import Principal, Role
from stillroom.core.text import fold, one_line, shorten
from stillroom.knowledge.journal import Journal
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.naming import DEFAULT_SOURCE, VAULT, away_with, checked, matching, meant
from stillroom.knowledge.records import TEAM_MARK, Counts, Source
from stillroom.knowledge.store import Store
from stillroom.knowledge.team.membership import Standing, Team
from stillroom.storage.data_folder import DataFolder

_ABOUT_VAULT = "Notes and files that only you can read"


class Sources:
    """A `reference` is a source's id, or its name or label in any letter case.

    Of several with that name, one on this computer is meant before the team's, and one's own before another's.
    While the team's server is away its sources are in no list: see `left_out`. The server is never asked within a
    transaction of the library, which a slow answer would keep locked.
    """

    def __init__(self, data: DataFolder, team: Team, rules: Rules, journal: Journal, changes: Changes) -> None:
        self.team = team
        self.rules = rules
        self.journal = journal
        self._data = data
        self._changes = changes
        self.stores = [LocalStore(database, personal=database is not data.library) for database in data.databases]
        """Those on this computer."""
        self._library, self._personal = self.stores

    def local(self, principal: Principal) -> list[Source]:
        return _in_order(source for source in self._survey(principal) if source.level is not Level.NONE)

    def all(self, principal: Principal) -> list[Source]:
        return _in_order([*self.local(principal), *self.team.standing(principal).sources])

    def find(self, principal: Principal, reference: str, need: Level = Level.READ) -> Source:
        here = matching(self._survey(principal), principal, reference)
        allowed = [source for source in here if source.level is not Level.NONE]
        team = Standing() if allowed else self.team.standing(principal)
        allowed = allowed or matching(team.sources, principal, reference)
        allowed = [source for source in allowed if source.is_of(principal)] or allowed
        if len(allowed) == 1:
            require_level(allowed[0].level, need)
            return allowed[0]
        if allowed:
            listed = ", ".join(f"{source.id} ({source.creator}'s)" for source in allowed)
            raise Ambiguous(f"Several sources are named “{reference}”. Give one of: {listed}.")
        if away_with(team, reference):
            raise Away(team.away)
        if here or reference in team.withheld:
            raise AccessDenied
        names = shorten(", ".join(source.name for source in _in_order([*self.local(principal), *team.sources])), 400)
        raise NotFound(f"There is no source “{shorten(reference, 80)}”." + (names and f" The sources are: {names}."))

    def select(self, principal: Principal, references: Sequence[str] | None) -> list[Source]:
        """None selects every source that the user may read. Those that are away are left out."""
        if references is None:
            return self.all(principal)
        known, found = {source.id: source for source in self.local(principal)}, []
        if any(reference.startswith(TEAM_MARK) for reference in references):
            known |= {source.id: source for source in self.team.standing(principal).sources}
        for reference in references:
            with suppress(Away):
                found.append(known.get(reference) or self.find(principal, reference))
        return list(dict.fromkeys(found))

    def ids_of(self, principal: Principal, references: Sequence[str]) -> list[str]:
        """Also of those that are away."""
        ids = []
        for reference in references:
            try:
                ids.append(self.find(principal, reference).id)
            except Away:
                ids += away_with(self.team.standing(principal), reference)
        return list(dict.fromkeys(ids))

    def left_out(self, principal: Principal, references: Sequence[str] | None) -> str | None:
        """Why, if any of these is the team's and cannot be used."""
        here = self.local(principal)
        others = [each for each in references or () if not matching(here, principal, each)]
        if references is not None and not others:
            return None
        team = self.team.standing(principal)
        return team.away if references is None or any(away_with(team, each) for each in others) else None

    def store_of(self, source: Source) -> Store:
        """For `knowledge` alone, and for a source that one of the methods above has just returned."""
        return self.team.store if source.in_team else self.local_store_of(source)

    def local_store_of(self, source: Source) -> LocalStore:
        if source.in_team:
            raise InvalidInput(f"{source.name} is a team source. That can be done only with one on this computer.")
        return self._personal if source.personal else self._library

    def withheld(self, principal: Principal) -> set[str]:
        """The ids of the organisation's sources that the user may not read."""
        here = {source.id for source in self._survey(principal) if source.level is Level.NONE}
        return here | self.team.standing(principal).withheld

    def by_store(self, principal: Principal, references: Sequence[str] | None) -> dict[Store, list[str]]:
        """For `knowledge` alone: the ids of the selected sources in each store."""
        ids: dict[Store, list[str]] = {}
        for source in self.select(principal, references):
            ids.setdefault(self.store_of(source), []).append(source.id)
        return ids

    def counts(self, principal: Principal) -> dict[Source, Counts]:
        sources, counts = self.all(principal), dict[str, Counts]()
        for store in dict.fromkeys(map(self.store_of, sources)):
            with suppress(Away):
                counts |= store.counts([source.id for source in sources if self.store_of(source) is store])
        return {source: counts[source.id] for source in sources if source.id in counts}

    def create(self, principal: Principal, name: str, description: str = "", *, in_team: bool = False) -> Source:
        if in_team:
            team = self.team.store_for(principal)
            source = team.insert_source(*checked([e for e in team.sources() if e.is_of(principal)], name, description))
            self.journal.note(principal, "source created", source)
        else:
            with self._library.database.transaction():
                own = [source for source in self.local(principal) if source.is_of(principal)]
                source = self._library.insert_source(principal, *checked(own, name, description))
                self.journal.note(principal, "source created", source)
        self.changed()
        return source

    def find_or_create(
        self, principal: Principal, reference: str, need: Level = Level.WRITE, *, in_team: bool = False
    ) -> Source:
        """With `in_team`, only the team's sources count, and a new one is the team's."""
        if in_team:
            (team := self.team.store_for(principal)).outdate()
            found = meant(team.sources(), principal, reference)
            if len(found) > 1:
                raise Ambiguous(f"Give one of: {', '.join(source.label(principal) for source in found)}.")
            return self.find(principal, found[0].id, need) if found else self.create(principal, reference, in_team=True)
        if (wanted := fold(one_line(reference))) == fold(VAULT):
            return self.vault(principal)
        if wanted != fold(DEFAULT_SOURCE) and not meant(self.local(principal), principal, reference):
            standing = self.team.standing(principal)
            if matching(standing.sources, principal, reference) or away_with(standing, reference):
                return self.find(principal, reference, need)
        with self._library.database.transaction():
            if meant(self.local(principal), principal, reference) or wanted in (s.id for s in self._survey(principal)):
                return self.find(principal, reference, need)
            source = self.create(principal, reference)
        self.changed()
        return source

    def vault(self, principal: Principal) -> Source:
        """The user's personal vault, created on first use."""
        with self._data.personal(principal).transaction():
            vault = next((source for source in self.local(principal) if source.personal), None)
            vault = vault or self._personal.insert_source(principal, VAULT, _ABOUT_VAULT)
        self._changes.publish(Topic.LIBRARY)
        return vault

    def filled_vault(self, principal: Principal) -> str | None:
        """Its id, if anything is in it."""
        vaults = (source.id for source in self.local(principal) if source.personal)
        return next((id for id in vaults if self._personal.documents(id, 1)), None)

    def without_vault(self, principal: Principal, ids: Sequence[str] | None) -> list[str]:
        here = self.local(principal)
        ids = [*(source.id for source in here), *self.team.standing(principal).last_seen] if ids is None else ids
        return [id for id in ids if id not in {source.id for source in here if source.personal}]

    def changed(self) -> None:
        """A source, its settings or its grants."""
        self.team.outdate()
        self._changes.publish(Topic.LIBRARY)

    def others_can_read(self, principal: Principal, source: Source | None) -> bool:
        """None stands for a source that the user is about to create."""
        if source and source.personal:
            return False
        if source and source.in_team:  # Whoever runs the server can.
            return True
        creator, id = (source.creator, source.id) if source else (principal.user, "")
        return any(
            level_on(other, principal.organisation, creator, self.rules.granted(other).get(id)) is not Level.NONE
            for other in self.rules.colleagues(principal)
        )

    def edit(self, principal: Principal, reference: str, name: str, description: str) -> None:
        source = self.find(principal, reference, Level.MANAGE)
        beside = self.team.store.sources() if source.in_team else self.local(principal)
        others = [each for each in beside if each.creator == source.creator and each.id != source.id]
        name, description = checked(others, name, description, is_vault=source.personal)
        self.store_of(source).update_source(source.id, name, description)
        if name != source.name and not source.personal:
            self.journal.note(principal, "source renamed", source, to=name)
        self.changed()

    def may_delete(self, principal: Principal, source: Source) -> bool:
        """One in the library is for an admin to delete, and one of the team's for an admin of the team."""
        acting = self.team.standing(principal).me if source.in_team else principal
        return source.personal or bool(acting and acting.role is Role.ADMIN)

    def delete(self, principal: Principal, reference: str) -> None:
        """With all of its documents."""
        if not self.may_delete(principal, source := self.find(principal, reference)):
            raise AccessDenied("Access denied: only an admin can do that.")
        with (store := self.store_of(source)).database.transaction():
            self.journal.note(principal, "source deleted", source, documents=store.counts([source.id])[source.id].total)
            store.delete_source(source.id)
        self.changed()
        self._changes.publish(Topic.DELETIONS)

    def _survey(self, principal: Principal) -> list[Source]:
        """The organisation's sources on this computer, each with what the user may do. Others do not exist for them."""
        self.rules.require_active(principal)
        readable, granted = self._data.readable_by(principal), self.rules.granted(principal)
        return [
            replace(source, level=level_on(principal, source.organisation, source.creator, granted.get(source.id)))
            for store in self.stores
            if store.database in readable
            for source in store.sources()
            if source.organisation == principal.organisation
        ]


def _in_order(sources: Iterable[Source]) -> list[Source]:
    return sorted(sources, key=lambda source: (source.personal, fold(source.name), source.in_team))
