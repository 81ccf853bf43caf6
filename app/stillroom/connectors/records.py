"""What a connection is, and what each kind of connector does with one."""

import hashlib
import json
import re
import threading
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Protocol

from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten
from stillroom.tools.tool import Caller, Origin, Step

AUTO, STDIO, SSE, STREAMABLE = "auto", "stdio", "sse", "http"
GOOGLE, MICROSOFT = "google", "microsoft"
STYLES = {
    Origin.MCP: (AUTO, STREAMABLE, SSE, STDIO),
    Origin.A2A: (AUTO, GOOGLE, MICROSOFT),
    Origin.HTTP: ("GET", "POST", "PUT", "PATCH", "DELETE"),
}
USUAL_SECONDS, MAX_SECONDS = 60, 3600
_NAME = re.compile(r"(?!.*__)[A-Za-z0-9](?:[\w-]{0,38}[A-Za-z0-9])?", re.ASCII)
_HEADER = re.compile(r"[\w!#$%&'*+.^`|~-]+", re.ASCII)
_SECRET_NAME = re.compile(r"key|token|secret|pass|pwd|auth|credential|cookie|session|sig|dsn|_pat$", re.IGNORECASE)
_SECRET_VALUE = re.compile(r"://\S*@|^(?=.*\d)(?=.*[A-Za-z])[^\s/~]\S{15,}$")
"""An address with a password in it, or what looks like a token."""


@dataclass(frozen=True)
class Offer:
    """One tool of a connection, as it was when last asked. It is kept, so that listing tools sends nothing."""

    name: str
    description: str
    schema: dict[str, Any]
    fingerprint: str
    only_reads: bool = False
    remote_name: str = ""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: str = "string"
    description: str = ""
    required: bool = True
    default: str = ""


@dataclass(frozen=True)
class Connection:
    name: str
    kind: Origin
    style: str = AUTO
    """The transport of an MCP server, the format of an agent, or the method of a request."""
    url: str = ""
    command: tuple[str, ...] = ()
    folder: str = ""
    """Where the command is run."""
    secrets: Mapping[str, str] = field(default_factory=dict, repr=False)
    """Headers, or the command's environment. Their values are kept as credentials."""
    seconds: int = USUAL_SECONDS
    description: str = ""
    body: str = ""
    parameters: tuple[Parameter, ...] = ()
    card: dict[str, Any] = field(default_factory=dict)
    offers: tuple[Offer, ...] = ()

    @property
    def hidden(self) -> tuple[str, ...]:
        """What must not come back in a reply, with and without a word such as Bearer."""
        values = [
            value for name, value in self.secrets.items() if _SECRET_NAME.search(name) or _SECRET_VALUE.search(value)
        ]
        return tuple(part for value in values for part in (value, value.rpartition(" ")[2]))

    @property
    def place(self) -> str:
        """Without a query or arguments, which may hold a key."""
        return self.url.partition("?")[0] or "".join(self.command[:1])

    @property
    def target(self) -> object:
        """Who gets its secrets."""
        return self.command[:1] or re.split("[/?#]", self.url.lower())[:3]

    def check(self) -> None:
        if not _NAME.fullmatch(self.name):
            raise InvalidInput("A connection's name has up to 40 letters and digits, with - or one _ between them.")
        if self.style not in STYLES[self.kind]:
            raise InvalidInput(f"“{shorten(self.style, 40)}” is not one of: {', '.join(STYLES[self.kind])}.")
        if (self.style == STDIO) != bool(self.command) or bool(self.url) == bool(self.command):
            raise InvalidInput("Give an address, or for an MCP server over stdio, a command.")
        if "${" in self.url:
            raise InvalidInput("An address cannot have a ${VARIABLE}. A key belongs in a header.")
        if not 0 < self.seconds <= MAX_SECONDS:
            raise InvalidInput(f"The time limit is from 1 to {MAX_SECONDS:,} seconds.")
        for name, value in self.secrets.items():
            if not _HEADER.fullmatch(name):  # It is not shown, as it may be a key in the wrong place.
                raise InvalidInput("The name of a header or a variable is empty, or has a stray character.")
            if "\0" in value or not (self.command or (value.isprintable() and value == value.strip())):
                raise InvalidInput(f"The value of {shorten(name, 40)} has a line break or another stray character.")


class Connector(Protocol):
    def discover(self, connection: Connection, stop: threading.Event) -> Connection:
        """The same, with its offers and with `auto` settled."""

    def step(self, connection: Connection, offer: Offer, caller: Caller, arguments: dict[str, Any]) -> Step: ...


def fingerprint(*facts: Any) -> str:
    return hashlib.sha256(json.dumps(facts, sort_keys=True, default=str).encode()).hexdigest()
