"""A user's place in a team: founding one, joining, leaving, and the store while they belong."""

import re
import threading
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field, replace

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, Away, InvalidInput, NotFound, StillroomError
from stillroom.core.principal import Principal, Role
from stillroom.core.text import checked_name, counted
from stillroom.knowledge.records import Source, new_id
from stillroom.knowledge.team import schema
from stillroom.knowledge.team.notices import LEFT_OUT
from stillroom.knowledge.team.store import TeamStore
from stillroom.network.gate import Network
from stillroom.network.team.address import Address
from stillroom.network.team.link import Link
from stillroom.storage.preferences import Preferences

_URL, _JOINED, _LAST_SEEN = "team-url", "team", "team_sources"
_NAME = re.compile(r"[a-z0-9][a-z0-9._-]{0,39}")


@dataclass(frozen=True)
class Standing:
    """How things are between a user and their team, just now."""

    server: str | None = None
    """None if they are in no team."""
    me: Principal | None = None
    sources: list[Source] = field(default_factory=list)
    away: str | None = None
    """Why the store cannot be used. `sources` is then empty."""
    last_seen: dict[str, str] = field(default_factory=dict)
    """The name of each source, by its id, when the server last answered."""
    withheld: set[str] = field(default_factory=set)
    needs_upgrade: bool = False

    @property
    def description(self) -> str:
        if self.me is None:
            return f"{LEFT_OUT} {self.away}" if self.server else "You are in no team."
        role = "an admin" if self.me.role is Role.ADMIN else "a member"
        who = f"{self.me.user}, {role} of “{self.me.organisation}”"
        return f"Connected to {self.server} as {who}. You can read {counted(len(self.sources), 'team source')}."


class Team:
    """The address, with its password, is one of the user's secrets. The team's store is theirs alone to use."""

    def __init__(
        self,
        user: Principal,
        network: Network,
        preferences: Callable[[], Preferences],
        rules: Rules,
        log: AuditLog,
        changes: Changes,
    ) -> None:
        self.user = user
        self._network = network
        self._preferences = preferences
        self._rules = rules
        self._log = log
        self._changes = changes
        self._opened: tuple[object, TeamStore] | None = None
        """With the mark of the joining that it is for, since another process may join or leave."""
        self._lock = threading.Lock()
        changes.subscribe(self._on_change)

    @property
    def joined(self) -> bool:
        return bool(self._preferences().get(_JOINED))

    @property
    def store(self) -> TeamStore:
        joined = self._preferences().get(_JOINED)
        with self._lock:
            if self._opened and self._opened[0] != joined:
                self._opened[1].database.close()
                self._opened = None
            if not joined:
                raise NotFound("You are in no team. Join one in Settings, or with: stillroom team join")
            if self._opened is None:
                self._opened = joined, TeamStore(Link(self._network, self._address()))
            return self._opened[1]

    def store_for(self, principal: Principal) -> TeamStore:
        self._require_own(principal)
        (store := self.store).survey()
        return store

    def standing(self, principal: Principal) -> Standing:
        if principal.user != self.user.user or not (joined := self._preferences().get(_JOINED)):
            return Standing()
        seen = self._preferences().get(_LAST_SEEN, {"names": {}, "withheld": []})
        try:
            survey = self.store.survey()
        except (Away, NotFound) as error:
            is_outdated = isinstance(error, schema.Outdated)
            return Standing(joined["server"], None, [], str(error), seen["names"], set(seen["withheld"]), is_outdated)
        names = {source.id: source.name for source in survey.sources}
        if (now := {"names": names, "withheld": sorted(survey.withheld)}) != seen:
            self._preferences().set_unless_busy(_LAST_SEEN, now)
        return Standing(joined["server"], survey.me, survey.sources, None, names, survey.withheld)

    def found(self, principal: Principal, url: str, name: str = "", organisation: str = "") -> Standing:
        """Create a team store in the database at `url`, and join it as its first admin."""
        founder = replace(
            principal,
            user=person_name(name or re.sub(r"[^a-z0-9._-]+", "-", principal.user).strip("._-")[:40] or "admin"),
            organisation=checked_name(organisation or principal.organisation, "organisation"),
        )
        with closing(self._link_to(principal, url)) as link:
            schema.create(link, founder)
        return self.join(principal, url)

    def join(self, principal: Principal, url: str) -> Standing:
        """In place of any team before. Nothing is kept unless the server knows the role."""
        with closing(self._link_to(principal, url)) as link:
            schema.greet(link)
        self._keep(url.strip(), {"server": str(link.address), "mark": new_id()})
        self._log.note(principal, "team joined", host=link.host)
        self._changes.publish(Topic.LIBRARY, Topic.TEAM)
        return self.standing(principal)

    def upgrade(self, principal: Principal, url: str | None = None) -> bool:
        """Bring the store of one's team, or the one at `url`, to this version's format. False if it had it."""
        if url is None and not self.joined:
            raise NotFound("You are in no team. Give the address of its founder's role.")
        self._require_own(principal)
        self._network.require_open()
        with closing(Link(self._network, Address.of(url) if url else self._address())) as link:
            if is_upgraded := schema.upgrade(link) < schema.FORMAT:
                self._log.note(principal, "team upgraded", host=link.host)
        self.close()
        self._changes.publish(Topic.LIBRARY, Topic.TEAM)
        return is_upgraded

    def leave(self, principal: Principal) -> None:
        """Forget the address and the password. Nothing changes on the server."""
        self._require_own(principal)
        if self.joined:
            self._keep("", None)
            self._log.note(principal, "team left")
            self._changes.publish(Topic.LIBRARY, Topic.TEAM)

    def outdate(self) -> None:
        """The list of sources has changed."""
        if opened := self._opened:
            opened[1].outdate()

    def close(self) -> None:
        with self._lock:
            opened, self._opened = self._opened, None
        if opened:
            opened[1].database.close()

    def _require_own(self, principal: Principal) -> None:
        self._rules.require_active(principal)
        if principal.user != self.user.user:
            raise AccessDenied

    def _link_to(self, principal: Principal, url: str) -> Link:
        self._require_own(principal)
        self._network.require_open()
        return Link(self._network, Address.of(url))

    def _address(self) -> Address:
        if (url := self._preferences().secrets.get(_URL)) is None:
            raise Away("The keyring does not give the team's address. Unlock it, or join again.")
        try:
            return Address.of(url)
        except StillroomError as error:
            raise Away(str(error)) from error

    def _keep(self, url: str, joined: dict[str, str] | None) -> None:
        own = self._preferences()
        own.secrets.set(_URL, url)
        own.set(_JOINED, joined)
        own.set(_LAST_SEEN, {"names": {}, "withheld": []})
        self.close()

    def _on_change(self, topic: Topic) -> None:
        if topic is Topic.PRIVACY and (opened := self._opened):
            opened[1].database.pool.drop_idle()


def person_name(text: str) -> str:
    if not _NAME.fullmatch(name := text.strip().lower()):
        raise InvalidInput("A name in a team has up to 40 letters from a to z, digits, dots, hyphens and underscores.")
    return name
