"""What a tool is, what it is given, and what it gives back."""

import threading
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from stillroom.core.citation import CitedText, Passage
from stillroom.core.errors import StillroomError
from stillroom.core.parts import Part
from stillroom.core.principal import Principal, Role
from stillroom.core.progress import Progress
from stillroom.core.table import Table
from stillroom.llm.model import ChatModel
from stillroom.tools.allowance import Allowance
from stillroom.tools.approval import Approver, nobody
from stillroom.tools.notebook import Notebook


class Effect(StrEnum):
    NONE = "none"
    WRITES = "writes"
    DESTROYS = "destroys"
    NETWORK = "network"
    FILES = "files"


class Origin(StrEnum):
    BUILT_IN = "builtin"
    MCP = "mcp"
    A2A = "a2a"
    HTTP = "http"
    CHAIN = "chain"


class Outdated(StillroomError):
    """The tool is no longer the one that was approved, so it has not run. The gate starts the call again."""


class ToolStatus(StrEnum):
    OK = "ok"
    FAILED = "failed"
    DENIED = "denied"
    CANCELLED = "cancelled"


@dataclass(frozen=True)
class Caller:
    """Who calls, and from where. None of this comes from a model."""

    principal: Principal
    approve: Approver = nobody
    stop: threading.Event = field(default_factory=threading.Event)
    chat: str | None = None
    sources: Callable[[], Sequence[str] | None] = lambda: None
    """The ids of the sources in scope, or None for all. Asked at each call, since a box can be unticked mid-turn."""
    loose_names: bool = False
    """Whether "Q3 report" may stand for q3-report.md, as a model would have it."""
    model: ChatModel | None = None
    """The one that is answering. A tool that needs a model takes this one, and so loads no second."""
    progress: Callable[[Progress], object] = bool
    """Told how far a long call has come."""
    notebook: Notebook = field(default_factory=Notebook)
    may_defer: bool = False
    """Whether a long call may return at once, to be made again in the background."""
    may_use: Callable[["Tool"], bool] = lambda tool: True
    """Whether the agent that is answering has this tool."""
    search: Mapping[str, Any] = field(default_factory=dict)
    """The agent's search settings, which override the user's."""
    used_vault: threading.Event | None = None
    """Outside a saved chat, it is set once a call has shown something of the personal vault."""
    typed: str = ""
    """The user's own question. Any other query may hold what a model has read."""
    answered: dict[tuple[str, str], bool] = field(default_factory=dict, compare=False)
    """What the user has allowed or refused for the length of this turn. See `VaultGuard`."""
    allowance: Allowance | None = None
    depth: int = 0
    """How many chains this call is within."""
    result_limit: int = 100_000
    """In characters. A longer result is cut."""
    documents: tuple[str, ...] = ()
    """The ids of those that the user has chosen to ask about. If there are any, no search looks beyond them."""
    last_answer: CitedText = field(default_factory=CitedText)
    """The chat's. A text that a model copies from it keeps its references."""
    asked_before: str = ""
    """The user's own question of the turn before."""
    in_view: tuple[str, ...] = ()
    """The ids of the document that is open, and of those that the last answer was about."""


@dataclass(frozen=True)
class Output:
    summary: str
    result: dict[str, Any]
    passages: tuple[Passage, ...] = ()
    listing: str = ""
    """The result as Markdown. It goes under the answer, since a small model that retells a list drops items."""
    conclusive: bool = False
    """The summary and the listing are the whole answer. A verdict in a model's words could be turned round."""
    notices: tuple[str, ...] = ()
    """What did not go as the user had set it up, although the call succeeded."""
    documents: tuple[str, ...] = ()
    """The ids of those whose words are in the result other than as passages, so that they can be taken out again."""
    read_in_full: tuple[str, ...] = ()
    """The ids of the documents."""
    written: CitedText | None = None
    """A conclusive result as the whole answer, if it has citations of its own."""
    table: Table | None = None
    deferred: bool = False
    """Nothing has been read yet. See `Caller.may_defer`."""
    changed_nothing: bool = False
    """Although the tool can."""
    acted_outside: bool = False
    """Another system has been asked to do something, and only it knows what that changed."""
    parts: tuple[Part, ...] = ()
    """A conclusive result as a message."""


@dataclass(frozen=True)
class Step:
    """A call that is worked out but not yet made, so that what the user approves is exactly what runs."""

    action: str
    """Completes "Stillroom wants to ...", and names what it acts on."""
    run: Callable[[], Output]
    text: str = ""
    """The exact text that will be sent or written, or the list of what will be deleted."""
    hosts: list[str] = field(default_factory=list)
    """Where `text` goes, for a tool with a network effect. `run` adds any host that it is redirected to."""
    always_ask: bool = False


@dataclass(frozen=True)
class Tool:
    name: str
    description: str
    parameters: dict[str, Any]
    """A JSON Schema."""
    effects: frozenset[Effect]
    prepare: Callable[[Caller, dict[str, Any]], Step]
    """Changes nothing and sends nothing."""
    role: Role = Role.MEMBER
    enabled: Callable[[Principal], bool] = lambda principal: True
    hints: Callable[[Caller, str], str] = lambda caller, request: ""
    """Names that a model may need in order to write the arguments for a request."""
    narrowed: Callable[[Caller, str], dict[str, Any]] | None = None
    """A stricter schema, for a model that writes the arguments for a request."""
    aliases: tuple[str, ...] = ()
    listed: bool = True
    """False for one that only Stillroom's own code calls."""
    can_begin: Callable[[str], bool] = lambda request: True
    """Whether a request gives it what it needs, without a search of the web first."""
    is_slow: bool = False
    """If so, a model may call it only when the user's own words ask for it."""
    shows_only_passages: bool = False
    """Whether its result tells nothing of a source beyond the passages that it returns."""
    origin: Origin = Origin.BUILT_IN
    is_extra: bool = False
    """If so, a model with many tools is told of it only when it suits the request."""
    takes_a_topic: bool = False
    """It works on whatever the documents say, so that a request's being about them does not speak against it."""
    lacks: Callable[[Principal], str] = lambda principal: ""
    """What the user has yet to set up for it, as a sentence."""
    takes_exact_text: bool = False
    fingerprint: str = ""
    """Of what others define. A permission holds only while it stays the same."""

    @property
    def changes_data(self) -> bool:
        return bool(self.effects & {Effect.WRITES, Effect.DESTROYS})


@dataclass(frozen=True)
class ToolResult:
    tool_name: str
    status: ToolStatus
    summary: str
    result: dict[str, Any] = field(default_factory=dict)
    citations: tuple[Passage, ...] = ()
    arguments: Any = None
    changed: bool = False
    """Data was really written or deleted, so `summary` is a receipt."""
    listing: str = ""
    conclusive: bool = False
    notices: tuple[str, ...] = ()
    documents: tuple[str, ...] = ()
    read_in_full: tuple[str, ...] = ()
    written: CitedText | None = None
    table: Table | None = None
    deferred: bool = False
    acted_outside: bool = False
    parts: tuple[Part, ...] = ()

    @property
    def quoted(self) -> set[str]:
        """The ids of the documents whose words it holds."""
        return {*self.documents, *(passage.document_id for passage in self.citations if passage.source_id)}
