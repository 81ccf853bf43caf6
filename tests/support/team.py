"""A team on a real server, with a data folder for each computer."""

import dataclasses
from contextlib import ExitStack

import pytest

from stillroom.core.principal import Role
from stillroom.workspace import Workspace
from tests.support.library import Library


class TeamLibrary(Library):
    """Its new sources are the team's."""

    def submit(self, *paths, source="Documents", **options):
        found = self.workspace.sources.find_or_create(self.owner, source, in_team=True)
        return super().submit(*paths, source=found.id, **options)


class Firm:
    def __init__(self, server, library, folders, stack):
        self.server, self.url = server, server.new_database()
        self._folders, self._stack = folders, stack
        library.workspace.team.found(library.owner, self.url, "ada", "Firm")
        self.admin = TeamLibrary(library.workspace, library.folder)
        self.addresses = {"ada": self.url}

    def computer(self, name, url):
        home = self.admin.folder.parent / f"computer of {name}"
        workspace = self._stack.enter_context(Workspace(dataclasses.replace(self._folders, home=home)))
        workspace.team.join(workspace.user, url)
        return TeamLibrary(workspace, self.admin.folder)

    def invite(self, name, role=Role.MEMBER, organisation=""):
        self.addresses[name] = self.admin.workspace.team_people.add(self.admin.owner, name, role, organisation)
        return self.addresses[name]

    def colleague(self, name, role=Role.MEMBER, organisation=""):
        return self.computer(name, self.invite(name, role, organisation))

    def share(self, source, name, level):
        self.admin.workspace.sharing.share(self.admin.owner, source, name, level)

    def sql(self, sql, *values):
        """As the superuser."""
        return self.server.run(sql, *values, database=self.url.rpartition("/")[2])


@pytest.fixture
def eager_team(monkeypatch):
    """No waiting for a list to grow stale, for the next look at the queue, or for the next try to connect."""
    monkeypatch.setattr("stillroom.knowledge.team.store.FRESH_SECONDS", 0)
    monkeypatch.setattr("stillroom.knowledge.team.ingestion.POLL_SECONDS", 0.1)
    monkeypatch.setattr("stillroom.network.team.pool.RETRY_SECONDS", 0.05)


@pytest.fixture
def firm(postgres_server, library, folders, eager_team):
    with ExitStack() as stack:
        yield Firm(postgres_server, library, folders, stack)
