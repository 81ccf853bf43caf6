"""A conversation as Markdown."""

import json
import re
from collections.abc import Sequence
from datetime import datetime

from markdown_it import MarkdownIt

from stillroom.agent.assessment import assess
from stillroom.agent.events import Answer
from stillroom.chat.conversations import Conversation, Turn
from stillroom.chat.queries import queries_of
from stillroom.core.text import as_markdown, bullets


def conversation_markdown(conversation: Conversation, turns: Sequence[Turn]) -> str:
    parts = [f"# {as_markdown(conversation.title)}"]
    for turn in turns:
        asked = "A draft, checked" if turn.answer.of_draft else turn.question
        parts += [f"## {as_markdown(asked)}", answer_markdown(turn.answer), _how_it_was_made(turn)]
    return "\n\n".join(parts) + "\n"


def answer_markdown(answer: Answer) -> str:
    """The answer, followed by what each of its markers points to."""
    remarks = (assess(answer), answer.notice, answer.coverage and f"{answer.coverage}.")
    parts = [_inert(answer.flagged_text), *(f"*{as_markdown(str(remark))}*" for remark in remarks if remark)]
    parts += [f"*Done: {as_markdown(call.summary)}*" for call in answer.tools if call.changed]
    for citation in answer.citations:
        place = ", ".join(filter(None, (citation.place, citation.passage.heading, citation.passage.url)))
        parts.append(f"[{citation.number}] {as_markdown(place)}\n> {as_markdown(citation.quote)}")
    return "\n\n".join(filter(None, parts))


def parser() -> MarkdownIt:
    """One that makes nothing that would be fetched or followed."""
    return (
        MarkdownIt("commonmark", {"html": False, "breaks": True})
        .enable("table")
        .disable(["image", "link", "autolink", "reference"])
    )


def _how_it_was_made(turn: Turn) -> str:
    answer, asked = turn.answer, datetime.fromtimestamp(turn.asked).astimezone().isoformat(" ", "minutes")
    files = {each.passage.sha256: each.passage.document for each in answer.citations if each.passage.sha256}
    lines = [
        f"Asked: {asked}",
        f"Model: {answer.model or 'none'}",
        *(f"Tool: {c.tool_name} {json.dumps(c.arguments, ensure_ascii=False)[:400]}, {c.status}" for c in answer.tools),
        *(f"SQL: {query.sql}" for query in queries_of(answer.tools)),
        *(f"SHA-256 of {name}: {hash}" for hash, name in files.items()),
    ]
    return f"### How this answer was made\n\n{bullets(lines)}"


def _inert(markdown: str) -> str:
    """Another viewer would fetch a model's images and obey its HTML. Fenced code is left as it is."""
    lines = markdown.split("\n")
    fences = [token.map for token in MarkdownIt().parse(markdown) if token.type == "fence" and token.map]
    fenced = {number for first, last in fences for number in range(first, last)}
    return "\n".join(
        line if number in fenced else re.sub(r"<(?=[A-Za-z/!?])", "&lt;", line).replace("![", "!\\[")
        for number, line in enumerate(lines)
    )
