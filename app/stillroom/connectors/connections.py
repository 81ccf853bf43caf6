"""Add, try and remove a user's connections, and hand their tools to the gate."""

import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.connectors.a2a.connector import A2aConnector
from stillroom.connectors.http.connector import HttpConnector
from stillroom.connectors.loop import Loop
from stillroom.connectors.mcp.connector import McpConnector
from stillroom.connectors.records import Connection, Connector, Offer
from stillroom.connectors.replies import keeping_secrets
from stillroom.connectors.store import ConnectionStore
from stillroom.core.errors import AccessDenied, Cancelled, InvalidInput, StillroomError
from stillroom.core.principal import Principal, Role
from stillroom.network.addresses import host_of
from stillroom.network.gate import Network, NetworkError
from stillroom.network.switches import Switches
from stillroom.tools.approval import Permissions
from stillroom.tools.tool import Caller, Effect, Origin, Output, Step, Tool
from stillroom.tools.toolbox import Toolbox

CONNECT = "connect"


class Connections:
    def __init__(
        self,
        store: ConnectionStore,
        network: Network,
        toolbox: Toolbox,
        permissions: Permissions,
        switches: Switches,
        rules: Rules,
        log: AuditLog,
    ) -> None:
        self._store = store
        self._toolbox = toolbox
        self._permissions = permissions
        self._switches = switches
        self._rules = rules
        self._log = log
        self._loop = Loop(network)
        self._mcp = McpConnector(network, self._loop, store.update_offers)
        self._connectors: dict[Origin, Connector] = {
            Origin.MCP: self._mcp,
            Origin.A2A: A2aConnector(network, self._loop),
            Origin.HTTP: HttpConnector(network),
        }
        toolbox.draw_on(lambda principal, _: [tool for each in store.all(principal) for tool in self.tools_of(each)])

    def all(self, principal: Principal) -> list[Connection]:
        """Without the values of their secrets."""
        return self._store.all(principal)

    def probe(self, principal: Principal, connection: Connection, stop: threading.Event) -> Connection:
        """Ask what it offers, and save nothing. A secret without a value is the one that is stored."""
        connection.check()
        if connection.kind is not Origin.MCP and (
            connection.name in set(Origin) or self._is_taken(principal, connection.name)
        ):
            raise InvalidInput(f"The name {connection.name} is taken by another tool.")
        host = host_of(connection.url) if connection.url and connection.kind is not Origin.HTTP else ""
        with self._log.recording(principal, CONNECT, name=connection.name, kind=connection.kind, host=host):
            (self._rules.require_admin if connection.command else self._rules.require_active)(principal)
            if connection.kind in self._switches.tools_off(principal):
                raise AccessDenied(f"An admin has switched {connection.kind.upper()} tools off.")
            if connection.kind is not Origin.HTTP:
                self._switches.require_open(principal)
            connection = self._store.with_secrets(principal, connection)
            with _naming(connection), keeping_secrets(connection):
                return self._connectors[connection.kind].discover(connection, stop)

    def add(self, principal: Principal, connection: Connection, stop: threading.Event) -> Connection:
        """It replaces one of the same name. If it cannot be reached, nothing changes."""
        self._store.put(principal, found := self.probe(principal, connection, stop))
        self._log.note(principal, "setting", connection=found.name, to=found.kind)
        return replace(found, secrets=dict.fromkeys(found.secrets, ""))

    def add_all(self, principal: Principal, connections: Iterable[Connection], stop: threading.Event) -> list[str]:
        """Return why each of those that could not be added was left out."""
        problems = []
        for connection in connections:
            try:
                self.add(principal, connection, stop)
            except Cancelled:
                raise
            except StillroomError as error:
                problems.append(f"{connection.name} was left out. {error}")
        return problems

    def refresh(self, principal: Principal, name: str, stop: threading.Event) -> Connection:
        return self.add(principal, self._store.get(principal, name), stop)

    def remove(self, principal: Principal, name: str) -> None:
        """With its secrets, and all that was allowed or set for its tools."""
        tools = {offer.name for offer in self._store.get(principal, name).offers}
        self._store.remove(principal, name)
        self.hang_up(name)
        self._toolbox.overrides.forget(principal, tools)
        for tool, host, _ in self._permissions.all(principal):
            if tool in tools:
                self._permissions.revoke(principal, tool, host)
        self._log.note(principal, "setting", connection=name, to="none")

    def tools_of(self, connection: Connection) -> list[Tool]:
        effects = {Effect.NETWORK, *([Effect.DESTROYS] if connection.style == "DELETE" else [])}
        return [
            Tool(
                offer.name,
                offer.description,
                offer.schema,
                frozenset(effects),
                partial(self._prepare, connection, offer),
                Role.ADMIN if connection.command else Role.MEMBER,
                origin=connection.kind,
                is_extra=True,
                takes_exact_text=True,
                fingerprint=offer.fingerprint,
            )
            for offer in connection.offers
        ]

    def hang_up(self, name: str) -> None:
        """The next call connects again."""
        self._mcp.hang_up(name)

    def close(self) -> None:
        self._mcp.hang_up()
        self._loop.close()

    def _prepare(self, connection: Connection, offer: Offer, caller: Caller, arguments: dict[str, Any]) -> Step:
        connection = self._store.with_secrets(caller.principal, connection)
        step = self._connectors[connection.kind].step(connection, offer, caller, arguments)

        def run() -> Output:
            with keeping_secrets(connection):
                return step.run()

        return replace(step, run=run)

    def _is_taken(self, principal: Principal, name: str) -> bool:
        return (tool := self._toolbox.find(principal, name)) is not None and tool.origin in (
            Origin.BUILT_IN,
            Origin.CHAIN,
        )


@contextmanager
def _naming(connection: Connection) -> Iterator[None]:
    try:
        yield
    except NetworkError as error:
        raise NetworkError(f"{connection.name} cannot be reached. {error}") from None
