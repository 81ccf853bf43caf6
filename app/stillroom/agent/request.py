"""What a turn is asked."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.agent.events import Exchange
from stillroom.agent.specs.setup import Setup
from stillroom.llm.model import ChatModel
from stillroom.llm.options import ModelOptions
from stillroom.solvers.question import OpenPage
from stillroom.tools.tool import Caller


@dataclass(frozen=True)
class Request:
    caller: Caller
    question: str
    history: Sequence[Exchange]
    model: ChatModel | None
    options: ModelOptions
    setup: Setup
    images: tuple[bytes, ...] = ()
    is_draft: bool = False
    """The question is a text whose claims are to be checked."""
    call: tuple[str, Any] | None = None
    """A tool and its arguments, if all that is left of the turn is a call that was deferred."""
    open_page: OpenPage | None = None
    looks_further: bool = False
    """The user wants a wider reading than usual, and thought."""
