"""Lay messages out by a model's own chat template, keeping their content as plain text."""

import json
import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stillroom.core.errors import StillroomError
from stillroom.llm.model import Message
from stillroom.llm.thoughts import MARKERS, open_thought

ZERO_WIDTH_SPACE = "\u200b"
IMAGE_MARKER = "<__media__>"
_HERE = "\0"
_NO_DATE = "not given"
"""Today's date would outdate the saved start of every prompt each day, and a fixed one would be untrue."""


class ChatTemplate:
    def __init__(self, source: str, *, bos: str, eos: str, special_tokens: Collection[str]) -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = _to_json
        environment.globals.update(
            raise_exception=_refuse,
            strftime_now=lambda form: _NO_DATE,
            bos_token=bos,
            eos_token=eos,
        )
        try:
            # `generation` marks what to train on, and has no bearing on a prompt.
            self._template = environment.from_string(
                re.sub(r"(?<=%)([-\s]*)(end)?generation(?=[-\s]*%})", _as_if, source)
            )
        except jinja2.TemplateError as error:
            raise StillroomError(f"This model's chat template cannot be read ({error}).") from error
        self.reasons = "enable_thinking" in source or any(opening in source for opening in MARKERS)
        markup = [re.escape(token) for token in (*special_tokens, IMAGE_MARKER) if len(token.strip()) > 1]
        self._special = re.compile(f"(?=(?:{'|'.join(markup)}))(.)", re.DOTALL)
        # Some templates know only content that is a list of typed parts, and leave a plain text out.
        self._wants_parts = self._has_system_role = False
        with suppress(StillroomError):
            self._wants_parts = _HERE not in self.render([Message("user", _HERE)])
        # Some move the system's text to the last turn, so that no two prompts of a chat would begin alike.
        with suppress(jinja2.TemplateError):
            chat = self._render([("system", _HERE), ("user", "\1"), ("assistant", "-"), ("user", "-")], think=False)
            self._has_system_role = 0 <= chat.find(_HERE) < chat.find("\1")

    def render(self, messages: Sequence[Message], *, think: bool = False) -> str:
        """A last message from the assistant is left open, for the model to go on with."""
        turns = [(each.role, IMAGE_MARKER * len(each.images) + self._defuse(each.content)) for each in messages]
        opening = turns.pop()[1] if turns[-1][0] == "assistant" else ""
        if not self._has_system_role and len(turns) > 1 and turns[0][0] == "system":
            turns = [("user", f"{turns[0][1]}\n\n{turns[1][1]}"), *turns[2:]]
        try:
            prompt = self._render(turns, think)
        except jinja2.TemplateError as error:
            raise StillroomError(f"This model's chat template refused the conversation ({error}).") from error
        closing = None if think else open_thought(prompt)  # Some templates open a thought whatever they are told.
        return prompt + (f"\n{closing}\n\n" if closing else "") + opening

    def render_up_to(self, messages: Sequence[Message], number: int, place: int, *, think: bool = False) -> str:
        """The start of the prompt, as far as a place in one message."""
        cut = replace(messages[number], content=messages[number].content[:place] + _HERE)
        return self.render([*messages[:number], cut, *messages[number + 1 :]], think=think).partition(_HERE)[0]

    def _defuse(self, text: str) -> str:
        """Break up whatever would be read as a special token, so that a document cannot start a turn of its own."""
        return self._special.sub(rf"\1{ZERO_WIDTH_SPACE}", text)

    def _render(self, turns: Sequence[tuple[str, str]], think: bool) -> str:
        messages = [
            {"role": role, "content": [{"type": "text", "text": text}] if self._wants_parts else text}
            for role, text in turns
        ]
        return self._template.render(messages=messages, add_generation_prompt=True, enable_thinking=think)


def _as_if(tag: re.Match[str]) -> str:
    """A block that is always rendered, and that trims the same white space."""
    return tag[1] + ("endif" if tag[2] else "if true")


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _to_json(value: Any, **options: Any) -> str:
    """Jinja's own filter escapes for HTML, which no model was trained on."""
    return json.dumps(value, **{"ensure_ascii": False, **options})
