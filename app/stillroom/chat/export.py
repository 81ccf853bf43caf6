"""A conversation as Markdown."""

import re
from collections.abc import Sequence

from markdown_it import MarkdownIt

from stillroom.agent.events import Answer
from stillroom.chat.conversations import Conversation, Turn
from stillroom.core.text import as_markdown


def conversation_markdown(conversation: Conversation, turns: Sequence[Turn]) -> str:
    parts = [f"# {as_markdown(conversation.title)}"]
    for turn in turns:
        parts += [f"## {as_markdown(turn.question)}", answer_markdown(turn.answer)]
    return "\n\n".join(parts) + "\n"


def answer_markdown(answer: Answer) -> str:
    """The answer, followed by what each of its markers points to."""
    parts = [_inert(answer.text), f"*{as_markdown(answer.notice)}*" if answer.notice else ""]
    parts += [f"*Done: {as_markdown(call.summary)}*" for call in answer.tools if call.changed]
    for citation in answer.citations:
        place = ", ".join(filter(None, (citation.passage.place, citation.passage.heading, citation.passage.url)))
        parts.append(f"[{citation.number}] {as_markdown(place)}\n> {as_markdown(citation.quote)}")
    return "\n\n".join(filter(None, parts))


def _inert(markdown: str) -> str:
    """Another viewer would fetch a model's images and obey its HTML. Fenced code is left as it is."""
    lines = markdown.split("\n")
    fences = [token.map for token in MarkdownIt().parse(markdown) if token.type == "fence" and token.map]
    fenced = {number for first, last in fences for number in range(first, last)}
    return "\n".join(
        line if number in fenced else re.sub(r"<(?=[A-Za-z/!?])", "&lt;", line).replace("![", "!\\[")
        for number, line in enumerate(lines)
    )
