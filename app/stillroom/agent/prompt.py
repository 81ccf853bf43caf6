"""Build the prompt for an answer, within the model's context."""

import functools
import json
import textwrap
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from stillroom.agent.events import Exchange
from stillroom.agent.request import Request
from stillroom.agent.specs.setup import Setup
from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten
from stillroom.evidence.excerpts import Sentence, as_excerpts
from stillroom.llm.model import ChatModel, Message
from stillroom.llm.prompts import instructions
from stillroom.solvers.findings import Form
from stillroom.tools.capping import capped
from stillroom.tools.tool import ToolResult, ToolStatus

ANSWER_TOKENS = 600
_RESULTS_CHARACTERS, _TEXT_CHARACTERS = 1500, 4000
_ALWAYS_RECALLED, _DROPPED_AT_ONCE = 2, 4
"""Old exchanges go several at a time, so that most prompts only add to the one before."""
_EARLIER_CHARACTERS = 600


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    shown: list[Sentence]
    material: str


def fit_prompt(
    model: ChatModel,
    request: Request,
    excerpts: Sequence[Sentence],
    results: Sequence[ToolResult],
    notes: str = "",
    form: Form = Form.USUAL,
) -> Prompt:
    """Leave room for the answer by dropping the oldest exchanges, then the ends of results, then weak sentences.

    `notes` go after the sentences.
    """
    stop = request.caller.stop
    context = model.load(stop).context
    room = context - min(ANSWER_TOKENS, context // 4)
    earlier, shown = recalled(request.history), list(excerpts)
    most = _TEXT_CHARACTERS if any(map(_own_text, results)) else _RESULTS_CHARACTERS
    size = most // len(results) if results else 0
    while True:
        parts = [as_excerpts(shown), notes, *(describe_result(result, size) for result in results)]
        material = "\n\n".join(filter(None, parts))
        messages = answer_messages(request.setup, request.question, earlier, material, form, reporting=bool(results))
        if model.count(messages, stop) <= room:
            return Prompt(messages, shown, material)
        if earlier:
            del earlier[0]
        elif size > 200:
            size //= 2
        elif len(shown) > 1:
            del shown[len(shown) * 3 // 4 :]
        elif len(notes) > 200:
            notes = notes[: len(notes) * 3 // 4]
        else:
            own = len(request.setup.agent.prompt + request.setup.skill_instructions) > len(request.question)
            raise InvalidInput(
                f"The agent's and the skills' instructions are too long for this model, which reads {context:,} tokens."
                if own
                else f"The question is too long for this model, which reads {context:,} tokens at a time. "
                "Shorten it, or add the long text as a document and ask about that."
            )


def recalled(history: Sequence[Exchange]) -> list[Exchange]:
    return list(history[max(0, len(history) - _ALWAYS_RECALLED) // _DROPPED_AT_ONCE * _DROPPED_AT_ONCE :])


def asking_messages(model: ChatModel, request: Request, excerpts: Sequence[Sentence], asked: str) -> list[Message]:
    """A solver's own question about the excerpts. Up to that question, it is the prompt of the answer."""
    prompt = fit_prompt(model, request, excerpts, ())
    *before, last = prompt.messages
    return [*before, replace(last, content=f"{prompt.material}\n\n{asked}")]


def describe_result(result: ToolResult, characters: int) -> str:
    """A result as a model reads it. Ids are left out: names serve as well, in fewer tokens."""
    as_json = functools.partial(json.dumps, ensure_ascii=False)
    if result.status is not ToolStatus.OK:
        return f"{result.tool_name} {as_json(result.arguments)[:200]} failed: {result.result['error']}"
    if result.listing:
        data = textwrap.shorten(result.listing, characters) if len(result.listing) > characters else result.listing
    elif text := _own_text(result):
        data = text if len(text) <= characters else f"{text[:characters]}… (cut)"
    else:
        data = "" if result.changed else as_json(capped(_without_ids(result.result), characters))
    return f"Result of {result.tool_name}: {result.summary}\n{data}".strip()


def _own_text(result: ToolResult) -> str:
    """A reply or a file, which a model reads better as it is than inside JSON."""
    return text if isinstance(text := result.result.get("text"), str) else ""


def _without_ids(value: Any) -> Any:
    if isinstance(value, dict):
        return {name: _without_ids(item) for name, item in value.items() if name != "id" and item not in (None, "")}
    return [_without_ids(item) for item in value] if isinstance(value, list) else value


def answer_messages(
    setup: Setup,
    question: str,
    earlier: Sequence[Exchange],
    material: str,
    form: Form = Form.USUAL,
    *,
    reporting: bool = False,
) -> list[Message]:
    """A small model copies the material out, and forgets a skill, unless what it is to do comes last."""
    skills, request = setup.skill_instructions, question
    if material:
        manner = _manner(setup, form, reporting=reporting)
        request = f"{material}\n\nUsing only the text above, answer{f' {manner}' if manner else ''}: {question}"
    name = "report" if reporting else "answer" if material else "converse"
    if not reporting and (setup.shapes_prose or form in (Form.FULL, Form.DRAFT, Form.LITERATURE)):
        name += "-freely"
    return _chat(setup, name, earlier, Message("user", f"{request}\n\n{skills}".rstrip()))


def _manner(setup: Setup, form: Form, *, reporting: bool) -> str:
    """An agent or a skill that shapes the prose decides its length."""
    if setup.shapes_prose:
        return form if form in (Form.DRAFT, Form.LITERATURE, Form.VERDICT, Form.OUTCOME) else ""
    return "in one sentence, without a list" if reporting else form or "in one or two sentences"


def image_messages(request: Request) -> list[Message]:
    asked = f"{request.question}\n\n{request.setup.skill_instructions}".rstrip()
    return _chat(request.setup, "see", request.history[-1:], Message("user", asked, images=request.images))


def _chat(setup: Setup, name: str, earlier: Sequence[Exchange], last: Message) -> list[Message]:
    turns = []
    for exchange in earlier:
        turns.append(Message("user", shorten(exchange.question, _EARLIER_CHARACTERS)))
        turns.append(Message("assistant", shorten(exchange.own_words, _EARLIER_CHARACTERS)))
    first, *rest = (*turns, replace(last, settled=0))
    return [Message("system", f"{setup.agent.prompt} {instructions(name)}".strip()), replace(first, fixed=0), *rest]
