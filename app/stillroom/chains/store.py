"""A user's chains, in their personal store: each has a draft, and numbered versions that never change."""

import json
import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from stillroom.chains.definition import Chain, from_data, to_data
from stillroom.chains.files import templates
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import one_line, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.database import Database
from stillroom.storage.preferences import Preferences

LIVE, LATEST, DRAFT = "live", "latest", "draft"
_SEEDED = "chain_templates_added"


@dataclass(frozen=True)
class Listing:
    name: str
    description: str
    latest: int | None
    live: int | None


@dataclass(frozen=True)
class Version:
    chain: Chain
    number: int | None
    """None for a draft."""
    deployed: float | None = None


class ChainStore:
    def __init__(self, data: DataFolder, changes: Changes) -> None:
        self._data = data
        self._changes = changes

    def all(self, principal: Principal) -> list[Listing]:
        latest = "SELECT max(number) FROM chain_versions WHERE chain = name"
        sql = f"SELECT name, draft ->> 'description', ({latest}), live FROM chains ORDER BY name"
        return [Listing(*row) for row in self._database(principal).run(sql)]

    def live(self, principal: Principal) -> list[Version]:
        if principal.user != self._data.user:
            return []
        return self._select(principal, "JOIN chains ON chain = name AND number = live ORDER BY name")

    def versions(self, principal: Principal, name: str) -> list[Version]:
        """The newest first."""
        return self._select(principal, "WHERE chain = ? ORDER BY number DESC", name)

    def get(self, principal: Principal, reference: str) -> Version:
        """From NAME, which is the live one, or NAME@ and a number, `live`, `latest` or `draft`."""
        name, _, wanted = one_line(reference).partition("@")
        listings = {each.name: each for each in self.all(principal)}
        if (listing := listings.get(name)) is None:
            raise NotFound(f"There is no chain “{shorten(name, 60)}”. There are: {', '.join(listings) or 'none'}.")
        if wanted == DRAFT:
            return Version(
                _parsed(self._database(principal).value("SELECT draft FROM chains WHERE name = ?", name)), None
            )
        number = {"": listing.live, LIVE: listing.live, LATEST: listing.latest}.get(wanted, wanted)
        for version in self._select(principal, "WHERE chain = ? AND CAST(number AS TEXT) = ?", name, str(number)):
            return version
        there = f"Its latest is {listing.latest}." if listing.latest else "It has not been deployed."
        raise NotFound(f"{name} has no version “{shorten(wanted or LIVE, 20)}”. {there}")

    def save(self, principal: Principal, chain: Chain) -> None:
        _save(self._database(principal), chain)
        self._changes.publish(Topic.CHAINS)

    def deploy(self, principal: Principal, chain: Chain) -> int:
        with self._changing(principal) as database:
            return _deploy(database, chain)

    def promote(self, principal: Principal, name: str, number: int) -> None:
        with self._changing(principal) as database:
            database.run("UPDATE chains SET live = ? WHERE name = ?", number, name)

    def delete(self, principal: Principal, name: str) -> None:
        with self._changing(principal) as database:
            database.run("DELETE FROM chains WHERE name = ?", name)
            database.after_commit(database.scrub)

    def _select(self, principal: Principal, rest: str, *values: str) -> list[Version]:
        rows = self._database(principal).run(f"SELECT definition, number, deployed FROM chain_versions {rest}", *values)
        return [Version(_parsed(definition), number, deployed) for definition, number, deployed in rows]

    @contextmanager
    def _changing(self, principal: Principal) -> Iterator[Database]:
        with (database := self._database(principal)).transaction():
            yield database
        self._changes.publish(Topic.TOOLS)

    def _database(self, principal: Principal) -> Database:
        """The templates are deployed in it once."""
        database, own = self._data.personal(principal), Preferences(self._data, principal)
        if not own.get(_SEEDED):
            with database.transaction():
                for chain in () if own.get(_SEEDED) else templates():
                    database.run("UPDATE chains SET live = ? WHERE name = ?", _deploy(database, chain), chain.name)
                own.set(_SEEDED, True)
        return database


def _save(database: Database, chain: Chain) -> None:
    sql = "INSERT INTO chains (name, draft) VALUES (?, ?) ON CONFLICT DO UPDATE SET draft = excluded.draft"
    database.run(sql, chain.name, json.dumps(to_data(chain)))


def _deploy(database: Database, chain: Chain) -> int:
    _save(database, chain)
    number = int(database.value("SELECT coalesce(max(number), 0) + 1 FROM chain_versions WHERE chain = ?", chain.name))
    database.run(
        "INSERT INTO chain_versions VALUES (?, ?, ?, ?)", chain.name, number, time.time(), json.dumps(to_data(chain))
    )
    return number


def _parsed(definition: str) -> Chain:
    return from_data(json.loads(definition))
