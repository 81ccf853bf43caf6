"""Make the answer from a draft, however far that has come."""

import time
from collections.abc import Sequence

from stillroom.agent.events import Answer, Outcome
from stillroom.agent.turn import Draft, Request
from stillroom.core.citation import Citation, Passage
from stillroom.core.text import as_markdown
from stillroom.evidence.attribution import cite
from stillroom.evidence.excerpts import Sentence

DECLINED = "The documents do not say."
UNSUPPORTED = "No passage supports this answer, so your documents may not hold it. Check it before you rely on it."


def finish(request: Request, draft: Draft) -> Answer:
    outcome, notices = draft.outcome, list(draft.notices)
    text, citations = draft.text.strip(), tuple[Citation, ...]()
    if outcome is Outcome.PASSAGES_ONLY:
        text, citations = _quote_passages(draft.shown)
    elif text == DECLINED:
        outcome = Outcome.NOT_FOUND
    else:
        text, citations = cite(text, request.question, draft.shown)
        if outcome is Outcome.ANSWERED and draft.needs_citations and not citations:
            notices.append(UNSUPPORTED)
    text = "\n\n".join([text, *draft.listings]).strip()
    seconds = time.monotonic() - draft.started
    return Answer(
        text,
        outcome,
        citations,
        draft.passages,
        " ".join(notices) or None,
        request.model.id if request.model else None,
        draft.first_token or seconds,
        seconds,
        tuple(draft.calls),
        draft.reasoning.strip(),
        draft.timing(),
    )


def _quote_passages(ranked: Sequence[Sentence]) -> tuple[str, tuple[Citation, ...]]:
    best: dict[Passage, Sentence] = {}
    for sentence in ranked:
        best.setdefault(sentence.passage, sentence)
    citations = tuple(Citation(n, s.passage, ((s.start, s.end),)) for n, s in enumerate(best.values(), 1))
    return "\n\n".join(f"> {as_markdown(citation.quote)} [{citation.number}]" for citation in citations), citations
