"""Ask the model which tools a request needs, and then for each call's arguments.

A small model does these two jobs far better apart. The choice continues a list of examples, of which only the last
few depend on the request, so the rest is read only once. Even those few are left out if the model is sure without them
that it has a plain question. The arguments are written with one tool in view.
"""

import json
import re
import threading
from collections.abc import Sequence, Set
from typing import Any

from stillroom.agent.actions.examples import NOTHING, Example, examples, stems_in, words_for_tools
from stillroom.agent.actions.tool_shortlist import Likeness, always_listed, as_menu, most_suitable, suitability
from stillroom.agent.events import Exchange
from stillroom.builtin.web import WEB_SEARCH
from stillroom.core.citation import Passage
from stillroom.core.text import shorten
from stillroom.encoders.base import Embedder
from stillroom.llm.examples import abridged
from stillroom.llm.model import ChatModel, Choice, Message
from stillroom.llm.prompts import instructions
from stillroom.solvers.library import SEARCH
from stillroom.tools.tool import Tool

_NEAREST = 4
_PLAIN_QUESTION = 2 / 3
"""The likelihood of a search alone that is enough."""
_ALIKE = 0.65
_HANDICAP = 0.1
_EARLIER_CHARACTERS = 800


class Planner:
    def __init__(self, embedder: Embedder) -> None:
        self._likeness = Likeness(embedder)

    def warm(self, model: ChatModel, offered: Sequence[Tool], stop: threading.Event) -> None:
        self._others("", offered, self._alike("", offered, stop), 0, stop)
        model.prepare(_prompt(offered, ""), stop)

    def hints_at_a_tool(
        self,
        request: str,
        offered: Sequence[Tool],
        found: Sequence[Passage],
        answering: Set[str],
        stop: threading.Event,
    ) -> bool:
        """Whether it is like any request for more than a search, by meaning or by a word that the passages lack."""
        unexplained = stems_in([request]) - stems_in(each.with_labels for each in found)
        if unexplained & words_for_tools(frozenset(tool.name for tool in offered)):
            return True
        alike, covered = self._alike(request, offered, stop), max((each.relevance for each in found), default=0.0)
        return not _looks_plain(alike, answering) or bool(self._others(request, offered, alike, covered, stop))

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
        earlier: str = "",
        covered: float = 0.0,
        answering: Set[str] = frozenset({SEARCH}),
    ) -> list[str]:
        """`done` has a line for each call so far, and `among` narrows the choice without changing the prompt.

        `earlier` is the last exchange, from which a request may take what a tool needs. `covered` is the relevance
        of the library's best passage. A request that needs only the tools `answering` is a plain question.
        """
        request = abridged(request)
        alike = {} if done else self._alike(request, offered, stop)
        others = [] if done else self._others(request, offered, alike, covered, stop)
        shown = {tool.name for tool in (*always_listed(offered), *others)}
        nearest = dict([(each, score) for each, score in alike.items() if shown >= set(each.tools)][:_NEAREST])
        question = f"Further tools:\n{as_menu(others)}\n\n" if others else ""
        question += "".join([f"Request: {request}\n", *(f"Done: {line}\n" for line in done), "Tools:"])
        options = tuple(tool.name for tool in (*always_listed(offered), *others) if among is None or tool in among)
        may_be_plain = SEARCH in shown and not (done or others or model.host) and _looks_plain(nearest, answering)
        choice = Choice(options, most, NOTHING)
        if may_be_plain and _is_plain(model, _prompt(offered, question), choice, answering, stop):
            return [SEARCH]
        if model.host:
            messages = _dialogue(offered, list(reversed(nearest)), question.removesuffix("\nTools:"))
        else:
            messages = _prompt(offered, "".join(map(str, reversed(nearest))) + question)
        chosen = model.choose(messages, choice, stop) if options else []
        unfit = {tool.name for tool in offered if not (done or tool.can_begin(f"{earlier} {request}"))}
        if unfit.intersection(chosen[:1]):
            return model.choose(messages, Choice(tuple(o for o in options if o not in unfit), most, NOTHING), stop)
        at = next((at for at, name in enumerate(chosen) if name in unfit), 0)
        if at and WEB_SEARCH in options and WEB_SEARCH not in chosen[:at]:  # Only that can give it an address.
            return [*chosen[:at], WEB_SEARCH, *chosen[at:]][:most]
        return chosen

    def _alike(self, request: str, offered: Sequence[Tool], stop: threading.Event) -> dict[Example, float]:
        """The pool's examples for these tools, the most like the request first."""
        names = {tool.name for tool in offered}
        pool = [example for example in examples()[1] if names >= set(example.tools)]
        scores = dict(zip(pool, self._likeness.to(request, [each.request for each in pool], stop), strict=True))
        return dict(sorted(scores.items(), key=lambda entry: entry[1], reverse=True))

    def _others(
        self, request: str, offered: Sequence[Tool], alike: dict[Example, float], covered: float, stop: threading.Event
    ) -> list[Tool]:
        """The few that suit the request, of those that are not always listed."""
        listed = {tool.name for tool in always_listed(offered)}
        others = [tool for tool in offered if tool.name not in listed]
        scores = suitability(request, others, self._likeness, stop)
        for example, score in alike.items():
            scores |= {name: max(score, scores[name]) for name in example.tools if name in scores}
        usual = next((score for example, score in alike.items() if listed >= set(example.tools)), 0.0)
        rivals = {tool.name: (usual if tool.takes_a_topic else max(covered, usual)) - _HANDICAP for tool in others}
        return most_suitable(others, scores, rivals)


def _looks_plain(nearest: dict[Example, float], answering: Set[str]) -> bool:
    """The nearest example is a plain question too, or is too far off to teach the model anything."""
    example, likeness = next(iter(nearest.items()))
    return (bool(example.tools) and answering >= set(example.tools)) or likeness < _ALIKE


def _is_plain(
    model: ChatModel, prompt: Sequence[Message], choice: Choice, answering: Set[str], stop: threading.Event
) -> bool:
    if model.likelihoods(prompt, [f" {SEARCH}\n"], stop)[0] >= _PLAIN_QUESTION:
        return True
    chosen = set(model.choose(prompt, choice, stop)) if len(answering) > 1 else None
    return bool(chosen and chosen <= answering)


def _prompt(offered: Sequence[Tool], ending: str) -> list[Message]:
    listed = always_listed(offered)
    shown = "".join(map(str, _fixed_examples(listed)))
    return [
        Message("system", instructions("plan")),
        Message("user", f"The tools are:\n{as_menu(listed)}"),
        Message("assistant", shown + ending, fixed=len(shown)),
    ]


def _dialogue(offered: Sequence[Tool], nearest: Sequence[Example], question: str) -> list[Message]:
    """The same for a model server, which cannot continue a message."""
    listed = always_listed(offered)
    messages = [Message("system", f"{instructions('plan')}\n\nThe tools are:\n{as_menu(listed)}")]
    for each in (*_fixed_examples(listed), *nearest):
        messages.append(Message("user", f"Request: {each.request}"))
        messages.append(Message("assistant", ", ".join(each.tools) or NOTHING))
    return [*messages, Message("user", question)]


def _fixed_examples(listed: Sequence[Tool]) -> list[Example]:
    return [example for example in examples()[0] if {tool.name for tool in listed} >= set(example.tools)]


def mark_sources(request: str, names: Sequence[str]) -> str:
    """Tell the model which words are the name of a source, since it cannot know."""
    if not names:
        return request
    longest_first = "|".join(map(re.escape, sorted(names, key=len, reverse=True)))
    return re.sub(rf"(?<!\w)(?:{longest_first})(?!\w)", r"\g<0> (source)", request)


def arguments_prompt(
    tool: Tool, request: str, earlier: Exchange | None, results: Sequence[str], hints: str = ""
) -> list[Message]:
    """What the rounds have in common comes first, so that each reads only the latest result."""
    required = tool.parameters.get("required", ())
    lines = [
        _parameter(name, schema, name in required) for name, schema in tool.parameters.get("properties", {}).items()
    ]
    parts = list(results)
    if earlier:
        asked, answered = (shorten(text, _EARLIER_CHARACTERS) for text in (earlier.question, earlier.answer))
        parts.insert(0, f"Earlier the user asked: {asked}\nThe answer was: {answered}")
    settled = len("\n\n".join(parts))
    parts += [hints] * bool(hints)
    parts += [f"Function {tool.name}: {tool.description}\n" + "\n".join(lines), f"Request: {request}"]
    parts.append(f"Write the arguments of {tool.name} for this request, as JSON.")
    return [Message("system", instructions("arguments")), Message("user", "\n\n".join(parts), 0, settled)]


def _parameter(name: str, schema: dict[str, Any], required: bool) -> str:
    kind = f"{schema.get('type', 'any')}{'' if required else ', optional'}"
    values = f" One of {json.dumps(schema['enum'])}." if "enum" in schema else ""
    return f"- {name} ({kind}): {schema.get('description', '')}{values}"
