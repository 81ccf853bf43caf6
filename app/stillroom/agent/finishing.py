"""Make the answer from a draft, however far that has come."""

import time
from collections.abc import Sequence
from dataclasses import replace

from stillroom.agent.events import Answer, Coverage, Outcome
from stillroom.agent.prompt import describe_result
from stillroom.agent.turn import Draft, Request
from stillroom.core.citation import Citation, CitedText, Passage
from stillroom.core.text import as_markdown
from stillroom.evidence.checking.claims import Judge
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.writer import Writer
from stillroom.knowledge.records import Counts
from stillroom.knowledge.team.notices import LEFT_OUT
from stillroom.tools.tool import ToolResult

DECLINED = "The documents do not say."
UNSUPPORTED = "No passage supports this answer, so your documents may not hold it. Check it before you rely on it."


def needs_check(draft: Draft) -> bool:
    has_grounds = bool(draft.shown or draft.reported)
    return draft.by_model and has_grounds and draft.outcome is Outcome.ANSWERED and draft.text.strip() != DECLINED


def finish(request: Request, draft: Draft, counts: Counts | None, judge: Judge | None = None) -> Answer:
    outcome, notices = draft.outcome, list(draft.notices)
    if outcome is Outcome.PASSAGES_ONLY:
        written = _quote_passages(draft.shown)
    elif draft.text.strip() == DECLINED:
        outcome, written = Outcome.NOT_FOUND, CitedText(DECLINED)
    elif (known := draft.written) is not None:
        written = known
    else:
        # A follow-up, or a request to act, cannot be read without what came before.
        question = request.question.rstrip("?") if request.history or draft.reported else request.question
        (writer := Writer()).write_answer(
            draft.text, question, draft.shown, judge, list(map(_as_passage, draft.reported))
        )
        written = writer.finish()
        if outcome is Outcome.ANSWERED and draft.needs_citations and not written.citations:
            notices.append(UNSUPPORTED)
    seconds = (draft.ended or time.monotonic()) - draft.started
    read = len({id for call in draft.calls for id in call.read_in_full})
    left_out = any(notice.startswith(LEFT_OUT) for notice in notices)
    return Answer(
        "\n\n".join([written.text, *draft.listings]).strip(),
        outcome,
        written.citations,
        draft.passages,
        " ".join(notices) or None,
        request.model.id if request.model else None,
        draft.first_token or seconds,
        seconds,
        tuple(replace(call, written=None, table=None, parts=()) for call in draft.calls),
        draft.reasoning.strip(),
        draft.timing(),
        written.marks,
        Coverage(counts.ready, read, counts.failed, counts.partly_read, counts.indexing, left_out) if counts else None,
        draft.table,
        request.is_draft,
        draft.attachments,
    )


def _as_passage(result: ToolResult) -> Passage:
    return Passage("", "", "", "", None, "", describe_result(result, 4000), 0, 1, None)


def _quote_passages(ranked: Sequence[Sentence]) -> CitedText:
    best: dict[Passage, Sentence] = {}
    for sentence in ranked:
        best.setdefault(sentence.passage, sentence)
    citations = tuple(Citation(n, s.passage, ((s.start, s.end),)) for n, s in enumerate(best.values(), 1))
    return CitedText("\n\n".join(f"> {as_markdown(each.quote)} [{each.number}]" for each in citations), citations)
