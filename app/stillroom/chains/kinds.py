"""What a kind of action is: its form, the tool that it calls, and what it makes of the result."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any

from stillroom.chains.definition import Chain
from stillroom.tools.tool import Tool

Settings = Mapping[str, Any]


class Form(Enum):
    """How a setting is entered, and whether it is a template."""

    LINE = auto()
    TEXT = auto()
    ADDRESS = auto()
    DATA = auto()
    """Any structure, whose texts are templates."""
    CONDITION = auto()
    """An expression, without braces."""
    NUMBER = auto()
    CHOICE = auto()
    TOOL = auto()
    NAME = auto()
    NAMES = auto()
    SQL = auto()
    SCRIPT = auto()

    @property
    def is_template(self) -> bool:
        return self in (Form.LINE, Form.TEXT, Form.ADDRESS, Form.DATA)


@dataclass(frozen=True)
class Field:
    key: str
    form: Form
    about: str = ""
    required: bool = False
    options: tuple[str, ...] = ()
    most: int = 0
    """Of a number, which is at least 1."""


@dataclass(frozen=True)
class Doing:
    """One action, as it is being run."""

    settings: Settings
    """With their templates filled in."""
    call: Callable[[Settings], dict[str, Any]]
    """Calls its tool through the gate, and gives the result. Arguments that are None are left out."""
    state: Mapping[str, Any]
    chain: Chain


@dataclass(frozen=True)
class Kind:
    name: str
    title: str
    about: str
    fields: tuple[Field, ...]
    tool: Callable[[Settings], str | Tool | None] = lambda settings: None
    """From the settings as they are written, so that a chain's effects are known before it runs."""
    run: Callable[[Doing], Any] = lambda doing: doing.call(doing.settings)
    one_of: tuple[tuple[str, ...], ...] = ()
    """Of each group of settings, exactly one is needed."""
