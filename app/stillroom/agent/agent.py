"""A turn: search, let the model use tools, and answer."""

import time
from collections.abc import Generator, Iterator, Sequence

from stillroom.agent.events import AgentEvent, Answer, Finished, Outcome, PassagesFound, Working
from stillroom.agent.planning import Planner
from stillroom.agent.prompt import fit_prompt
from stillroom.agent.retrieval import Retrieved, interleave, retrieve
from stillroom.agent.rounds import Rounds
from stillroom.agent.turn import Draft, Request
from stillroom.agent.writing import write_answer
from stillroom.builtin.research import SEARCH
from stillroom.builtin.scope import Scope
from stillroom.builtin.web import WEB_SEARCH
from stillroom.core.citation import Citation, Passage
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.text import as_markdown
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import EmbedderChoice
from stillroom.evidence.attribution import cite
from stillroom.evidence.excerpts import Sentence, rank_sentences, sentences_of
from stillroom.llm.model import ChatModel
from stillroom.tools.tool import Effect, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox

DECLINED = "The documents do not say."
NOTHING_FOUND = "I could not find the answer in your documents."
NO_MODEL = "No chat model is installed yet, so these are the best passages."
UNSUPPORTED = "No passage supports this answer, so your documents may not hold it. Check it before you rely on it."


class Agent:
    def __init__(self, toolbox: Toolbox, scope: Scope, embedders: Embedders) -> None:
        self._toolbox = toolbox
        self._scope = scope
        self._embedders = embedders
        self._planner = Planner(embedders.default)

    def answer(self, request: Request) -> Generator[AgentEvent, None, None]:
        draft = Draft()
        try:
            yield from self._work(request, draft)
        except Cancelled:
            draft.outcome = Outcome.STOPPED
        except StillroomError as error:
            draft.outcome = Outcome.FAILED
            draft.notices.append(str(error))
        yield Finished(_finish(request, draft))

    def _work(self, request: Request, draft: Draft) -> Iterator[AgentEvent]:
        found = yield from retrieve(self._toolbox, request, draft)
        draft.passages = found.passages
        yield PassagesFound(found.passages)
        planned, results = [SEARCH], list[ToolResult]()
        if (model := request.model) and model.uses_tools:
            yield from _load(model, request, draft)
            yield Working("Choosing tools")
            rounds = Rounds(self._toolbox, self._planner, model, request, draft)
            planned = rounds.plan([source.name for source in self._scope.sources(request.caller)])
            if planned and set(planned) != {SEARCH}:
                results = yield from rounds.run(planned)

        looked_up = [result for result in results if result.status is ToolStatus.OK and not result.changed]
        if looked_up:
            draft.passages = interleave(result.citations for result in looked_up)
        elif results and not (found.passages and all(map(self._only_looks_up, results))):
            # What was changed or refused is told by code: a model's account of it cannot be trusted.
            draft.passages = ()
            yield draft.write("\n\n".join(as_markdown(result.summary) for result in results))
            return
        elif not planned and not found.stands_alone:  # Small talk.
            draft.passages = ()
        elif not found.passages:
            draft.outcome = Outcome.NOT_FOUND
            yield draft.write(NOTHING_FOUND)
            return
        draft.notices[:0] = [result.summary for result in results if result.status is not ToolStatus.OK]
        if looked_up and looked_up[-1].conclusive:
            final = looked_up[-1]
            draft.shown = [sentence for passage in final.citations for sentence in sentences_of(passage)]
            yield draft.write(f"{as_markdown(final.summary)}\n\n{final.listing}")
            return
        to_report = [result for result in results if result.status is ToolStatus.OK and not result.citations]
        yield from self._write(request, draft, found, to_report)

    def _write(
        self, request: Request, draft: Draft, found: Retrieved, results: Sequence[ToolResult]
    ) -> Iterator[AgentEvent]:
        stop = request.caller.stop
        passages = _still_in_scope(request, draft.passages)
        choices = {source.id: source.embedder for source in self._scope.sources(request.caller)}
        choice = next((choices[p.source_id] for p in passages if p.source_id in choices), EmbedderChoice())
        ranked = rank_sentences(found.queries, passages, self._embedders.ready(choice, stop), stop) if passages else []
        if (model := request.model) is None:
            draft.outcome, draft.shown = Outcome.PASSAGES_ONLY, ranked
            draft.notices.append(NO_MODEL)
            return
        yield from _load(model, request, draft)
        yield Working("Reading the passages" if ranked else "Writing")
        prompt = fit_prompt(model, request.question, request.history, ranked, results, stop)
        draft.shown, draft.needs_citations = prompt.shown, bool(ranked) and not results
        draft.listings = [result.listing for result in results if result.listing]
        yield from write_answer(model, prompt.messages, request.temperature, draft, stop)

    def _only_looks_up(self, result: ToolResult) -> bool:
        """If such a call came to nothing, the library may still have the answer."""
        tool = self._toolbox.tools.get(result.tool_name)
        return tool is None or tool.name == WEB_SEARCH or tool.effects == {Effect.NONE}


def _load(model: ChatModel, request: Request, draft: Draft) -> Iterator[AgentEvent]:
    if not model.loaded:
        yield Working("Loading the model")
        before = time.monotonic()
        model.load(request.caller.stop)
        draft.started += time.monotonic() - before


def _still_in_scope(request: Request, passages: Sequence[Passage]) -> list[Passage]:
    ticked = request.caller.sources()
    return [passage for passage in passages if passage.url or ticked is None or passage.source_id in ticked]


def _finish(request: Request, draft: Draft) -> Answer:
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
    )


def _quote_passages(ranked: Sequence[Sentence]) -> tuple[str, tuple[Citation, ...]]:
    best: dict[Passage, Sentence] = {}
    for sentence in ranked:
        best.setdefault(sentence.passage, sentence)
    citations = tuple(Citation(n, s.passage, ((s.start, s.end),)) for n, s in enumerate(best.values(), 1))
    return "\n\n".join(f"> {as_markdown(citation.quote)} [{citation.number}]" for citation in citations), citations
