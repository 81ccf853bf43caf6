"""Named collections of documents. Every way to a store leads through here, and so past the access rule."""

from collections.abc import Sequence

from stillroom.access.rules import may_use_source, require_admin
from stillroom.access.users import colleagues
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, Ambiguous, InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, one_line, shorten
from stillroom.knowledge.records import Counts, Source
from stillroom.knowledge.store import Store
from stillroom.storage.data_folder import DataFolder

DEFAULT_SOURCE = "Documents"
VAULT = "My vault"
MAX_DESCRIPTION = 2000
_ABOUT_VAULT = "Notes that only you can read"


class Sources:
    """A `reference` is a source's id, or its name in any letter case."""

    def __init__(self, data: DataFolder, changes: Changes) -> None:
        self._data = data
        self._changes = changes
        self.stores = [Store(database, personal=database is not data.library) for database in data.databases]
        self._library, self._personal = self.stores

    def all(self, principal: Principal) -> list[Source]:
        sources = [source for source, allowed in self._survey(principal) if allowed]
        return sorted(sources, key=lambda source: (source.personal, fold(source.name)))

    def find(self, principal: Principal, reference: str) -> Source:
        wanted = fold(one_line(reference))
        matches = [entry for entry in self._survey(principal) if wanted in (entry[0].id, fold(entry[0].name))]
        allowed = [source for source, may in matches if may]
        if len(allowed) == 1:
            return allowed[0]
        if allowed:
            raise Ambiguous(f"Several sources are named “{reference}”. Give one of: {_ids(allowed)}.")
        if matches:
            raise AccessDenied
        names = shorten(", ".join(source.name for source in self.all(principal)), 400)
        raise NotFound(f"There is no source “{shorten(reference, 80)}”." + (names and f" The sources are: {names}."))

    def select(self, principal: Principal, references: Sequence[str] | None) -> list[Source]:
        """None selects every source that the user may use."""
        if references is None:
            return self.all(principal)
        return list(dict.fromkeys(self.find(principal, reference) for reference in references))

    def store_of(self, source: Source) -> Store:
        """For `knowledge` alone, and for a source that one of the methods above has just returned."""
        return self._personal if source.personal else self._library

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
            source = self._library.insert_source(principal.organisation, principal.user, name, description)
        self._changes.publish(Topic.LIBRARY)
        return source

    def find_or_create(self, principal: Principal, reference: str) -> Source:
        with self._library.database.transaction():
            try:
                return self.find(principal, reference)
            except (NotFound, AccessDenied):
                source = self.create(principal, reference)
        self._changes.publish(Topic.LIBRARY)
        return source

    def vault(self, principal: Principal) -> Source:
        """The user's personal vault, created on first use."""
        with self._data.personal(principal).transaction():
            vault = next((source for source in self.all(principal) if source.personal), None)
            vault = vault or self._personal.insert_source(principal.organisation, principal.user, VAULT, _ABOUT_VAULT)
        self._changes.publish(Topic.LIBRARY)
        return vault

    def others_can_read(self, principal: Principal, source: Source | None) -> bool:
        """None stands for a source that the user is about to create."""
        if source and source.personal:
            return False
        creator = next((user for each, _, user in self._library.sources() if each == source), principal.user)
        others = colleagues(self._data.library, principal)
        return any(may_use_source(other, organisation=principal.organisation, creator=creator) for other in others)

    def edit(self, principal: Principal, reference: str, name: str, description: str) -> None:
        source = self.find(principal, reference)
        self.store_of(source).update_source(source.id, *self._checked(principal, name, description, source))
        self._changes.publish(Topic.LIBRARY)

    def delete(self, principal: Principal, reference: str) -> None:
        """With all of its documents."""
        source = self.find(principal, reference)
        require_admin(principal)
        self.store_of(source).delete_source(source.id)
        self._changes.publish(Topic.LIBRARY)

    def _survey(self, principal: Principal) -> list[tuple[Source, bool]]:
        """The sources of the user's organisation, and whether they may use each. Others do not exist for them."""
        readable = self._data.readable_by(principal)
        return [
            (source, may_use_source(principal, organisation=organisation, creator=creator))
            for store in self.stores
            if store.database in readable
            for source, organisation, creator in store.sources()
            if organisation == principal.organisation
        ]

    def _checked(self, principal: Principal, name: str, about: str, itself: Source | None = None) -> tuple[str, str]:
        name = checked_name(name, "source")
        if any(fold(source.name) == fold(name) and source != itself for source in self.all(principal)):
            raise InvalidInput(f"There is already a source named “{name}”.")
        if fold(name) == fold(VAULT) and not (itself and itself.personal):
            raise InvalidInput(f"“{VAULT}” is the name of your personal vault, which your first saved note creates.")
        if len(about) > MAX_DESCRIPTION:
            raise InvalidInput(f"A description can have at most {MAX_DESCRIPTION:,} characters.")
        return name, one_line(about)


def _ids(sources: Sequence[Source]) -> str:
    return ", ".join(source.id for source in sources)
