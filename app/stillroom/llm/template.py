"""Lay messages out by a model's own chat template, keeping their content as plain text."""

import json
import re
from collections.abc import Collection, Sequence
from datetime import datetime
from typing import Any, NoReturn

import jinja2
from jinja2.sandbox import ImmutableSandboxedEnvironment

from stillroom.core.errors import StillroomError
from stillroom.llm.model import Message

ZERO_WIDTH_SPACE = "\u200b"


class ChatTemplate:
    def __init__(self, source: str, *, bos: str, eos: str, special_tokens: Collection[str]) -> None:
        environment = ImmutableSandboxedEnvironment(
            trim_blocks=True, lstrip_blocks=True, extensions=["jinja2.ext.loopcontrols"]
        )
        environment.filters["tojson"] = _to_json
        environment.globals.update(
            raise_exception=_refuse,
            strftime_now=lambda form: datetime.now().strftime(form),
            bos_token=bos,
            eos_token=eos,
        )
        try:
            # `generation` marks what to train on, and has no bearing on a prompt.
            self._template = environment.from_string(re.sub(r"{%-?\s*(end)?generation\s*-?%}", "", source))
        except jinja2.TemplateError as error:
            raise StillroomError(f"This model's chat template cannot be read ({error}).") from error
        markup = [re.escape(token) for token in special_tokens if len(token.strip()) > 1]
        self._special = re.compile(f"(?=(?:{'|'.join(markup)}))(.)" if markup else "(?!)(.)", re.DOTALL)

    def render(self, messages: Sequence[Message]) -> str:
        """A last message from the assistant is left open, for the model to go on with."""
        turns = [{"role": message.role, "content": self._defuse(message.content)} for message in messages]
        opening = turns.pop()["content"] if turns[-1]["role"] == "assistant" else ""
        try:
            prompt = self._render(turns)
        except jinja2.TemplateError:
            prompt = self._render_without_system_role(turns)
        # Some templates open a thought whatever they are told.
        return prompt + ("\n</think>\n\n" if prompt.rstrip().endswith("<think>") else "") + opening

    def _defuse(self, text: str) -> str:
        """Break up whatever would be read as a special token, so that a document cannot start a turn of its own."""
        return self._special.sub(rf"\1{ZERO_WIDTH_SPACE}", text)

    def _render(self, turns: list[dict[str, str]]) -> str:
        return self._template.render(messages=turns, add_generation_prompt=True, enable_thinking=False)

    def _render_without_system_role(self, turns: list[dict[str, str]]) -> str:
        if len(turns) > 1 and turns[0]["role"] == "system":
            turns = [{"role": "user", "content": f"{turns[0]['content']}\n\n{turns[1]['content']}"}, *turns[2:]]
        try:
            return self._render(turns)
        except jinja2.TemplateError as error:
            raise StillroomError(f"This model's chat template refused the conversation ({error}).") from error


def _refuse(message: str) -> NoReturn:
    raise jinja2.TemplateError(message)


def _to_json(value: Any, **options: Any) -> str:
    """Jinja's own filter escapes for HTML, which no model was trained on."""
    return json.dumps(value, **{"ensure_ascii": False, **options})
