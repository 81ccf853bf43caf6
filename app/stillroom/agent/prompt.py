"""Build the prompt for an answer, within the model's context."""

import functools
import itertools
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.agent.events import Exchange
from stillroom.core.errors import InvalidInput
from stillroom.core.paths import RESOURCES
from stillroom.core.text import shorten
from stillroom.evidence.attribution import strip_markers
from stillroom.evidence.excerpts import Sentence, within
from stillroom.llm.model import ChatModel, Message

EXCERPT_CHARACTERS = 1000
ANSWER_TOKENS = 600
_EARLIER_EXCHANGES = 4
_EARLIER_CHARACTERS = 600


@dataclass(frozen=True)
class Prompt:
    messages: list[Message]
    shown: list[Sentence]


@functools.cache
def instructions(name: str) -> str:
    return (RESOURCES / "prompts" / f"{name}.md").read_text(encoding="utf-8").strip()


def fit_prompt(
    model: ChatModel, question: str, history: Sequence[Exchange], ranked: Sequence[Sentence], stop: threading.Event
) -> Prompt:
    """Leave room for the answer by dropping the oldest exchanges, and then the weakest sentences."""
    context = model.load(stop)
    room = context - min(ANSWER_TOKENS, context // 4)
    earlier, shown = list(history[-_EARLIER_EXCHANGES:]), within(ranked, EXCERPT_CHARACTERS)
    while model.count(messages := _messages(question, earlier, shown), stop) > room:
        if earlier:
            del earlier[0]
        elif len(shown) > 1:
            del shown[len(shown) * 3 // 4 :]
        else:
            raise InvalidInput(
                f"The question is too long for this model, which reads {context:,} tokens at a time. "
                "Shorten it, or add the long text as a document and ask about that."
            )
    return Prompt(messages, shown)


def _messages(question: str, earlier: Sequence[Exchange], shown: Sequence[Sentence]) -> list[Message]:
    messages = [Message("system", instructions("answer"))]
    for exchange in earlier:
        messages.append(Message("user", shorten(exchange.question, _EARLIER_CHARACTERS)))
        messages.append(Message("assistant", shorten(strip_markers(exchange.answer), _EARLIER_CHARACTERS)))
    # A small model copies the excerpts out unless the instruction comes last.
    request = f"{_excerpts(shown)}\n\nUsing only the text above, answer in one or two sentences: {question}"
    return [*messages, Message("user", request)]


def _excerpts(shown: Sequence[Sentence]) -> str:
    """Passages in order of merit, and their sentences in reading order."""
    blocks = []
    for passage in dict.fromkeys(sentence.passage for sentence in shown):
        sentences = sorted((s for s in shown if s.passage == passage), key=lambda sentence: sentence.start)
        body = sentences[0].text
        for before, sentence in itertools.pairwise(sentences):
            body += ("\n" if "\n" in passage.text[before.end : sentence.start] else " ") + sentence.text
        label = ", ".join(filter(None, (passage.document, passage.heading[-100:])))
        blocks.append(f"From {label}:\n{body}")
    return "\n\n".join(blocks)
