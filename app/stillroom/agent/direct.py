"""Search, then answer."""

import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, field

from stillroom.agent.events import AgentEvent, Answer, Exchange, Finished, Outcome, PassagesFound, Text, Working
from stillroom.agent.prompt import ANSWER_TOKENS, fit_prompt
from stillroom.agent.retrieval import retrieve
from stillroom.core.citation import Citation, Passage
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.text import as_markdown, printable
from stillroom.encoders.embedder import Embedder
from stillroom.evidence.attribution import cite
from stillroom.evidence.excerpts import Sentence, rank_sentences
from stillroom.knowledge.search import Search
from stillroom.llm.model import ChatModel, CutOff, Sampling

DECLINED = "The documents do not say."
NOTHING_FOUND = "I could not find the answer in your documents."
NO_MODEL = "No chat model is installed yet, so these are the best passages."
UNSUPPORTED = "No passage supports this answer, so your documents may not hold it. Check it before you rely on it."
CUT_OFF = "The answer reached its length limit, and was cut off."


@dataclass(frozen=True)
class Request:
    principal: Principal
    question: str
    history: Sequence[Exchange]
    sources: Sequence[str] | None
    model: ChatModel | None
    temperature: float
    stop: threading.Event


@dataclass
class _Draft:
    """What a turn has so far, so that it can be finished at any point."""

    started: float = field(default_factory=time.monotonic)
    first_token: float | None = None
    text: str = ""
    passages: tuple[Passage, ...] = ()
    shown: list[Sentence] = field(default_factory=list)
    outcome: Outcome = Outcome.ANSWERED
    notice: str | None = None

    def write(self, text: str) -> Text:
        if self.first_token is None:
            self.first_token = time.monotonic() - self.started
        self.text += text
        return Text(text)


class DirectAgent:
    def __init__(self, search: Search, embedder: Embedder) -> None:
        self._search = search
        self._embedder = embedder

    def answer(self, request: Request) -> Generator[AgentEvent, None, None]:
        draft = _Draft()
        try:
            yield from self._work(request, draft)
        except Cancelled:
            draft.outcome = Outcome.STOPPED
        except StillroomError as error:
            draft.outcome, draft.notice = Outcome.FAILED, str(error)
        yield Finished(_finish(request, draft))

    def _work(self, request: Request, draft: _Draft) -> Iterator[AgentEvent]:
        yield Working("Searching your documents")
        found = retrieve(
            self._search, request.principal, request.question, request.history, request.sources, request.stop
        )
        draft.passages = found.passages
        if not found.passages:
            draft.outcome = Outcome.NOT_FOUND
            yield draft.write(NOTHING_FOUND)
            return
        yield PassagesFound(found.passages)
        ranked = rank_sentences(found.queries, found.passages, self._embedder, request.stop)
        if (model := request.model) is None:
            draft.outcome, draft.notice, draft.shown = Outcome.PASSAGES_ONLY, NO_MODEL, ranked
            return
        if not model.loaded:
            yield Working("Loading the model")
            before = time.monotonic()
            model.load(request.stop)
            draft.started += time.monotonic() - before
        yield Working("Reading the passages")
        prompt = fit_prompt(model, request.question, request.history, ranked, request.stop)
        draft.shown = prompt.shown
        with closing(model.reply(prompt.messages, Sampling(ANSWER_TOKENS, request.temperature), request.stop)) as reply:
            for piece in reply:
                if isinstance(piece, CutOff):
                    draft.notice = CUT_OFF
                elif draft.text or piece.strip():
                    yield draft.write(printable(piece))
        if not draft.text:
            raise StillroomError("The model gave no answer. Try again, or put the question another way.")


def _finish(request: Request, draft: _Draft) -> Answer:
    outcome, notice = draft.outcome, draft.notice
    text, citations = draft.text.strip(), tuple[Citation, ...]()
    if outcome is Outcome.PASSAGES_ONLY:
        text, citations = _quote_passages(draft.shown)
    elif text == DECLINED:
        outcome = Outcome.NOT_FOUND
    else:
        text, citations = cite(text, request.question, draft.shown)
        if outcome is Outcome.ANSWERED and not citations:
            notice = UNSUPPORTED
    seconds = time.monotonic() - draft.started
    model = request.model.id if request.model else None
    return Answer(text, outcome, citations, draft.passages, notice, model, draft.first_token or seconds, seconds)


def _quote_passages(ranked: Sequence[Sentence]) -> tuple[str, tuple[Citation, ...]]:
    best: dict[Passage, Sentence] = {}
    for sentence in ranked:
        best.setdefault(sentence.passage, sentence)
    citations = tuple(Citation(n, s.passage, ((s.start, s.end),)) for n, s in enumerate(best.values(), 1))
    return "\n\n".join(f"> {as_markdown(citation.quote)} [{citation.number}]" for citation in citations), citations
