"""Find a chain's mistakes without running it."""

import re
import threading
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.chains.actions import installed
from stillroom.chains.definition import LOOP, PARALLEL, Action, Chain, every_action
from stillroom.chains.kinds import Field, Form, Kind
from stillroom.chains.model_tool import as_schema
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.text import shorten
from stillroom.sandbox.sandbox import Sandbox
from stillroom.tools.tool import Tool

ITERATION = "iteration"
_IDENTIFIER = re.compile(r"[A-Za-z][A-Za-z0-9_]{0,59}")
_RESERVED = {ITERATION, *"true false none True False None and or not in is if else self loop range dict".split()}


@dataclass(frozen=True)
class Problem:
    place: str
    """The name of an action, or empty for the chain as a whole."""
    text: str

    def __str__(self) -> str:
        return f"{shorten(self.place, 60)}: {self.text}" if self.place else self.text


@dataclass(frozen=True)
class Inspection:
    chain: Chain
    sandbox: Sandbox
    tools: Mapping[str, Tool]
    """By every name that they have."""
    find_skill: Callable[[str], object]
    stop: threading.Event

    def problems(self) -> list[Problem]:
        chain, known = self.chain, {each.name for each in self.chain.inputs}
        names = [*(each.name for each in chain.inputs), *(each.name for each in every_action(chain.actions))]
        found = [Problem("", "It needs a description, which tells the model when to use it.")] * (not chain.description)
        found += [Problem("", "It needs at least one action.")] * (not chain.actions)
        for name in dict.fromkeys(names):
            if not _IDENTIFIER.fullmatch(name) or name in _RESERVED:
                found.append(
                    Problem(name, "A name is a letter and then letters, digits and _, and is not a word of Jinja's.")
                )
            elif names.count(name) > 1:
                found.append(Problem(name, "Two inputs or actions have this name."))
        found += self._in_order(chain.actions, known)
        try:
            self._require_known(chain.output, known)
        except InvalidInput as error:
            found.append(Problem("", f"The output: {error}"))
        return found

    def _in_order(self, actions: Sequence[Action], known: set[str]) -> Iterator[Problem]:
        """`known` grows by the names of the actions."""
        for action in actions:
            inner = {each.name for each in every_action(action.actions)}
            if action.type == PARALLEL:
                for branch in action.actions:
                    yield from self._in_order([branch], set(known))
            elif action.type == LOOP:  # From the second round on, each has all the others' outputs.
                yield from self._in_order(action.actions, known | inner | {ITERATION})
            seen = known | inner | {ITERATION} if action.type == LOOP else known
            yield from (Problem(action.name, text) for text in self._mistakes(action, seen))
            known |= inner | {action.name}

    def _mistakes(self, action: Action, known: Collection[str]) -> Iterator[str]:
        kinds, broken = installed()
        if (kind := kinds.get(action.type)) is None:
            yield broken.get(
                action.type, f"There is no type “{shorten(action.type, 40)}”. They are: {', '.join(kinds)}."
            )
            return
        if bool(action.actions) != (action.type in (LOOP, PARALLEL)):
            yield "Only a loop or a parallel action has actions." if action.actions else "It needs at least one action."
        yield from _missing_or_unknown(kind, action.settings)
        for field in (field for field in kind.fields if field.key in action.settings):
            try:
                self._require_sound(field, action, known)
            except (InvalidInput, NotFound) as error:
                yield f"Its {field.key}: {error}"

    def _require_sound(self, field: Field, action: Action, known: Collection[str]) -> None:
        _require_form(field, value := action.settings[field.key])
        if field.form.is_template or field.form is Form.CONDITION:
            self._require_known(as_condition(value) if field.form is Form.CONDITION else value, known)
        if field.form is Form.SCRIPT:
            self.sandbox.check_script(value, self.stop)
        elif field.form is Form.TOOL:
            self._require_call(value, action.settings.get("arguments", {}))
        elif (action.type, field.key) == ("model", "skills"):
            for name in value:
                self.find_skill(name)
        elif (action.type, field.key) == ("model", "schema"):
            as_schema(value)
        elif (action.type, field.key) == ("dataset", "dataset") and value not in self.chain.datasets:
            raise NotFound(f"This chain has no dataset “{shorten(value, 40)}”.")

    def _require_known(self, template: Any, known: Collection[str]) -> None:
        if unknown := sorted(self.sandbox.names_in(template, self.stop) - set(known)):
            raise InvalidInput(f"“{shorten(unknown[0], 40)}” is neither an input nor an earlier action.")

    def _require_call(self, name: str, arguments: Any) -> None:
        if name == self.chain.name:
            raise InvalidInput("A chain cannot call itself. Use a loop.")
        if (tool := self.tools.get(name)) is None:
            raise NotFound(f"There is no tool “{shorten(name, 60)}”.")
        if isinstance(arguments, dict):
            takes, is_closed = (
                tool.parameters.get("properties", {}),
                tool.parameters.get("additionalProperties") is False,
            )
            if missing := [key for key in tool.parameters.get("required", ()) if key not in arguments]:
                raise InvalidInput(f"{name} needs the arguments: {', '.join(missing)}.")
            if is_closed and arguments.keys() - takes.keys():
                raise InvalidInput(f"{name} takes only these arguments: {', '.join(takes) or 'none'}.")


def as_condition(text: str) -> str:
    """As a template."""
    return text if "{{" in text else f"{{{{ {text} }}}}"


def _missing_or_unknown(kind: Kind, settings: Mapping[str, Any]) -> Iterator[str]:
    keys = [field.key for field in kind.fields]
    for key in (key for key in settings if key not in keys):
        yield f"It has no setting “{shorten(key, 40)}”. Its settings are: {', '.join(keys) or 'none'}."
    for field in (field for field in kind.fields if field.required and settings.get(field.key, "") == ""):
        yield f"It needs its {field.key}."
    for group in (group for group in kind.one_of if sum(key in settings for key in group) != 1):
        yield f"It needs exactly one of: {', '.join(group)}."


def _require_form(field: Field, value: Any) -> None:
    if field.form is Form.NUMBER:
        if type(value) is not int or not 1 <= value <= field.most:
            raise InvalidInput(f"It must be a whole number from 1 to {field.most:,}.")
    elif field.form is Form.NAMES:
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise InvalidInput("It must be a list of names.")
    elif field.form is not Form.DATA and not isinstance(value, str):
        raise InvalidInput("It must be text.")
    if field.options and value not in field.options:
        raise InvalidInput(f"It must be one of: {', '.join(field.options)}.")
    if field.form in (Form.SQL, Form.NAME, Form.TOOL) and "{{" in value:
        raise InvalidInput("It is not a template.")
