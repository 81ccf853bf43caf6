"""Named collections of documents. Every way to a store leads through here, and so past the access rules."""

from collections.abc import Sequence
from dataclasses import replace

from stillroom.access.rules import Level, Rules, level_on, require_level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, Ambiguous, InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, one_line, shorten
from stillroom.knowledge.journal import Journal
from stillroom.knowledge.records import Counts, Source
from stillroom.knowledge.store import Store
from stillroom.storage.data_folder import DataFolder

DEFAULT_SOURCE = "Documents"
VAULT = "My vault"
MAX_DESCRIPTION = 2000
_ABOUT_VAULT = "Notes and files that only you can read"


class Sources:
    """A `reference` is a source's id, or its name in any letter case. Of several with that name, one's own is meant."""

    def __init__(self, data: DataFolder, rules: Rules, journal: Journal, changes: Changes) -> None:
        self.rules = rules
        self.journal = journal
        self._data = data
        self._changes = changes
        self.stores = [Store(database, personal=database is not data.library) for database in data.databases]
        self._library, self._personal = self.stores

    def all(self, principal: Principal) -> list[Source]:
        sources = [source for source in self._survey(principal) if source.level is not Level.NONE]
        return sorted(sources, key=lambda source: (source.personal, fold(source.name)))

    def find(self, principal: Principal, reference: str, need: Level = Level.READ) -> Source:
        wanted = fold(one_line(reference))
        known = self._survey(principal)
        matches = [each for each in known if each.id == wanted] or [each for each in known if fold(each.name) == wanted]
        allowed = [source for source in matches if source.level is not Level.NONE]
        allowed = [source for source in allowed if source.creator == principal.user] or allowed
        if len(allowed) == 1:
            require_level(allowed[0].level, need)
            return allowed[0]
        if allowed:
            listed = ", ".join(f"{source.id} ({source.creator}'s)" for source in allowed)
            raise Ambiguous(f"Several sources are named “{reference}”. Give one of: {listed}.")
        if matches:
            raise AccessDenied
        names = shorten(", ".join(source.name for source in self.all(principal)), 400)
        raise NotFound(f"There is no source “{shorten(reference, 80)}”." + (names and f" The sources are: {names}."))

    def select(self, principal: Principal, references: Sequence[str] | None) -> list[Source]:
        """None selects every source that the user may read."""
        if references is None:
            return self.all(principal)
        return list(dict.fromkeys(self.find(principal, reference) for reference in references))

    def store_of(self, source: Source) -> Store:
        """For `knowledge` alone, and for a source that one of the methods above has just returned."""
        return self._personal if source.personal else self._library

    def withheld(self, principal: Principal) -> set[str]:
        """The ids of the organisation's sources that the user may not read."""
        return {source.id for source in self._survey(principal) if source.level is Level.NONE}

    def by_store(self, principal: Principal, references: Sequence[str] | None) -> dict[Store, list[str]]:
        """For `knowledge` alone: the ids of the selected sources in each store."""
        ids: dict[Store, list[str]] = {}
        for source in self.select(principal, references):
            ids.setdefault(self.store_of(source), []).append(source.id)
        return ids

    def counts(self, principal: Principal) -> dict[Source, Counts]:
        return {source: self.store_of(source).counts(source.id) for source in self.all(principal)}

    def create(self, principal: Principal, name: str, description: str = "") -> Source:
        with self._library.database.transaction():
            name, description = self._checked(principal, name, description)
            source = self._library.insert_source(principal, name, description)
            self.journal.note(principal, "source created", source)
        self._changes.publish(Topic.LIBRARY)
        return source

    def find_or_create(self, principal: Principal, reference: str, need: Level = Level.WRITE) -> Source:
        if fold(one_line(reference)) == fold(VAULT):
            return self.vault(principal)
        with self._library.database.transaction():
            if self._stands_for_one(principal, fold(one_line(reference))):
                return self.find(principal, reference, need)
            source = self.create(principal, reference)
        self._changes.publish(Topic.LIBRARY)
        return source

    def vault(self, principal: Principal) -> Source:
        """The user's personal vault, created on first use."""
        with self._data.personal(principal).transaction():
            vault = next((source for source in self.all(principal) if source.personal), None)
            vault = vault or self._personal.insert_source(principal, VAULT, _ABOUT_VAULT)
        self._changes.publish(Topic.LIBRARY)
        return vault

    def others_can_read(self, principal: Principal, source: Source | None) -> bool:
        """None stands for a source that the user is about to create."""
        if source and source.personal:
            return False
        creator, id = (source.creator, source.id) if source else (principal.user, "")
        return any(
            level_on(other, principal.organisation, creator, self.rules.granted(other).get(id)) is not Level.NONE
            for other in self.rules.colleagues(principal)
        )

    def edit(self, principal: Principal, reference: str, name: str, description: str) -> None:
        source = self.find(principal, reference, Level.MANAGE)
        name, description = self._checked(principal, name, description, source)
        self.store_of(source).update_source(source.id, name, description)
        if name != source.name and not source.personal:
            self.journal.note(principal, "source renamed", source, to=name)
        self._changes.publish(Topic.LIBRARY)

    def delete(self, principal: Principal, reference: str) -> None:
        """With all of its documents. One in the library is for an admin to delete."""
        source = self.find(principal, reference)
        if not source.personal:
            self.rules.require_admin(principal)
        with (store := self.store_of(source)).database.transaction():
            self.journal.note(principal, "source deleted", source, documents=store.counts(source.id).total)
            store.delete_source(source.id)
        self._changes.publish(Topic.LIBRARY, Topic.DELETIONS)

    def _survey(self, principal: Principal) -> list[Source]:
        """The sources of the user's organisation, each with what they may do. Others do not exist for them."""
        self.rules.require_active(principal)
        readable, granted = self._data.readable_by(principal), self.rules.granted(principal)
        return [
            replace(source, level=level_on(principal, source.organisation, source.creator, granted.get(source.id)))
            for store in self.stores
            if store.database in readable
            for source in store.sources()
            if source.organisation == principal.organisation
        ]

    def _stands_for_one(self, principal: Principal, wanted: str) -> bool:
        """An admin sees everybody's default source. What they add without naming one must not land in another's."""
        found = [source for source in self.all(principal) if wanted in (source.id, fold(source.name))]
        if wanted != fold(DEFAULT_SOURCE):
            return bool(found) or any(wanted == source.id for source in self._survey(principal))
        return any(source.creator == principal.user for source in found)

    def _checked(self, principal: Principal, name: str, about: str, itself: Source | None = None) -> tuple[str, str]:
        name, creator = checked_name(name, "source"), itself.creator if itself else principal.user
        others = (source for source in self.all(principal) if source.creator == creator and source != itself)
        if any(fold(source.name) == fold(name) for source in others):
            raise InvalidInput(f"There is already a source named “{name}”.")
        if (fold(name) == fold(VAULT)) != bool(itself and itself.personal):
            raise InvalidInput(f"“{VAULT}” is the name of your personal vault, and of nothing else.")
        if len(about) > MAX_DESCRIPTION:
            raise InvalidInput(f"A description can have at most {MAX_DESCRIPTION:,} characters.")
        return name, one_line(about)
