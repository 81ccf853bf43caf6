"""A chat's answers as a memo."""

import json
from collections.abc import Sequence
from datetime import datetime

from stillroom.agent.assessment import assess
from stillroom.agent.events import Answer
from stillroom.chat.conversations import Turn
from stillroom.chat.export.memo import Memo, Part
from stillroom.chat.queries import queries_of
from stillroom.core.citation import Verdict
from stillroom.core.text import as_markdown, bullets


def memo_of(title: str, turns: Sequence[Turn], *, appendix: bool) -> Memo:
    made = ["## Appendix: how the answers were made", *map(_how_it_was_made, turns)] if appendix else []
    return Memo(title, [as_part(_heading(turn), turn.answer) for turn in turns], "\n\n".join(made))


def as_part(heading: str, answer: Answer) -> Part:
    """Every warning goes with it. That an answer has passed its check is for the appendix."""
    whole = assess(answer)
    warning = whole if whole and whole.verdict is not Verdict.EVIDENCE_FOUND else None
    gaps = f"{answer.coverage}." if answer.coverage and answer.coverage.has_gaps else None
    return Part(
        heading, answer.flagged_text, answer.citations, [str(each) for each in (warning, answer.notice, gaps) if each]
    )


def _heading(turn: Turn) -> str:
    return "A draft, checked" if turn.answer.of_draft else turn.question


def _how_it_was_made(turn: Turn) -> str:
    answer, asked = turn.answer, datetime.fromtimestamp(turn.asked).astimezone().isoformat(" ", "minutes")
    files = {each.passage.sha256: each.passage.document for each in answer.citations if each.passage.sha256}
    lines = [
        f"Asked: {asked}",
        f"Model: {answer.model or 'none'}",
        *(str(each) for each in (assess(answer), answer.coverage) if each),
        *(f"Tool: {c.tool_name} {json.dumps(c.arguments, ensure_ascii=False)[:400]}, {c.status}" for c in answer.tools),
        *(f"Done: {call.summary}" for call in answer.tools if call.changed),
        *(f"SQL: {query.sql}" for query in queries_of(answer.tools)),
        *(f"SHA-256 of {name}: {hash}" for hash, name in files.items()),
    ]
    return f"### {as_markdown(_heading(turn))}\n\n{bullets(lines)}"
