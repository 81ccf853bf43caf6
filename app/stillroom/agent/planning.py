"""Ask the model which tools a request needs, and then for each call's arguments.

A small model does these two jobs far better apart. The choice continues a list of examples, of which only the last
few depend on the request, so the rest is read only once. The arguments are written with one tool in view.
"""

import functools
import json
import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from stillroom.agent.events import Exchange
from stillroom.agent.prompt import instructions
from stillroom.core.paths import RESOURCES
from stillroom.core.text import one_line, shorten
from stillroom.encoders.embedder import Embedder
from stillroom.llm.model import ChatModel, Choice, Message
from stillroom.tools.tool import Tool

NOTHING = "none"
_NEAREST = 4
_REQUEST_CHARACTERS = 700
_EARLIER_CHARACTERS = 800


@dataclass(frozen=True)
class _Example:
    request: str
    tools: tuple[str, ...]

    def __str__(self) -> str:
        return f"Request: {self.request}\nTools: {', '.join(self.tools) or NOTHING}\n\n"


class Planner:
    def __init__(self, embedder: Embedder) -> None:
        self._embedder = embedder
        self._vectors: list[bytes] = []

    def plan(
        self,
        model: ChatModel,
        request: str,
        offered: Sequence[Tool],
        most: int,
        stop: threading.Event,
        *,
        among: Sequence[Tool] | None = None,
        done: Sequence[str] = (),
    ) -> list[str]:
        """`done` has a line for each call so far, and `among` narrows the choice without changing the prompt."""
        request, names = _abridged(request), {tool.name for tool in offered}
        fixed, pool = _examples()
        nearest = (
            []
            if done
            else [example for example in self._by_likeness(request, pool, stop) if names >= set(example.tools)]
        )
        examples = [*(example for example in fixed if names >= set(example.tools)), *reversed(nearest[:_NEAREST])]
        menu = "\n".join(f"- {tool.name}: {tool.description}" for tool in offered)
        question = "".join([f"Request: {request}\n", *(f"Done: {line}\n" for line in done), "Tools:"])
        messages = [
            Message("system", instructions("plan")),
            Message("user", f"The tools are:\n{menu}"),
            Message("assistant", "".join(map(str, examples)) + question),
        ]
        options = tuple(tool.name for tool in (offered if among is None else among))
        return model.choose(messages, Choice(options, most, NOTHING), stop)

    def _by_likeness(self, request: str, pool: Sequence[_Example], stop: threading.Event) -> list[_Example]:
        import numpy as np

        self._vectors = self._vectors or self._embedder.embed([example.request for example in pool], stop)
        wanted = np.frombuffer(self._embedder.embed([request], stop)[0], np.float32)
        cosines = [float(wanted @ np.frombuffer(vector, np.float32)) for vector in self._vectors]
        return [pool[index] for index in np.argsort(cosines)[::-1]]


def mark_sources(request: str, names: Sequence[str]) -> str:
    """Tell the model which words are the name of a source, since it cannot know."""
    if not names:
        return request
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", r"\g<0> (source)", request)


def arguments_prompt(tool: Tool, request: str, earlier: Exchange | None, known: Sequence[str]) -> list[Message]:
    """`known` holds names that the arguments may need, and the results so far."""
    required = tool.parameters.get("required", ())
    lines = [
        _parameter(name, schema, name in required) for name, schema in tool.parameters.get("properties", {}).items()
    ]
    parts = list(known)
    if earlier:
        asked, answered = (shorten(text, _EARLIER_CHARACTERS) for text in (earlier.question, earlier.answer))
        parts.insert(0, f"Earlier the user asked: {asked}\nThe answer was: {answered}")
    parts += [f"Function {tool.name}: {tool.description}\n" + "\n".join(lines), f"Request: {request}"]
    parts.append(f"Write the arguments of {tool.name} for this request, as JSON.")
    return [Message("system", instructions("arguments")), Message("user", "\n\n".join(parts))]


def _parameter(name: str, schema: dict[str, Any], required: bool) -> str:
    kind = f"{schema.get('type', 'any')}{'' if required else ', optional'}"
    values = f" One of {json.dumps(schema['enum'])}." if "enum" in schema else ""
    return f"- {name} ({kind}): {schema.get('description', '')}{values}"


def _abridged(request: str) -> str:
    """What to do with a long pasted text is said at its start or at its end."""
    request, half = one_line(request), _REQUEST_CHARACTERS // 2
    return request if len(request) <= _REQUEST_CHARACTERS else f"{request[:half]} … {request[-half:]}"


@functools.cache
def _examples() -> list[list[_Example]]:
    """Those that are always shown, and the pool."""
    text = re.sub(r"(?m)^#.*\n", "", (RESOURCES / "prompts" / "plan-examples.txt").read_text(encoding="utf-8"))
    return [
        [
            _Example(asked.replace(" // ", "\nDone: "), () if tools == NOTHING else tuple(tools.split(", ")))
            for asked, tools in (line.split(" => ") for line in group.splitlines())
        ]
        for group in text.split("\n\n")
    ]
