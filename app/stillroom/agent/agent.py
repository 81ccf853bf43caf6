"""A turn: search, let the model use tools, and answer."""

import importlib
import itertools
import threading
import time
from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from stillroom.agent.condensing import condense, exceed_budget
from stillroom.agent.drafts import check_draft
from stillroom.agent.events import AgentEvent, Finished, Outcome, PassagesFound, Text, Working, Written
from stillroom.agent.finishing import finish, needs_check
from stillroom.agent.images import BY_OCR, NO_TEXT, image_passages
from stillroom.agent.planning import Planner
from stillroom.agent.prompt import answer_messages, fit_prompt, image_messages
from stillroom.agent.remote import fit_for_model
from stillroom.agent.retrieval import interleave, retrieve
from stillroom.agent.rounds import Rounds
from stillroom.agent.specs.setup import Setup
from stillroom.agent.trial import picks_tools
from stillroom.agent.turn import Draft, Request
from stillroom.agent.writing import write_answer
from stillroom.builtin.research import SEARCH
from stillroom.builtin.scope import Scope
from stillroom.builtin.web import WEB_SEARCH
from stillroom.core.citation import CitedText, Passage
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.parts import PartType
from stillroom.core.principal import Principal
from stillroom.core.text import as_markdown
from stillroom.encoders.embedder import Embedders
from stillroom.encoders.profile import EmbedderChoice
from stillroom.evidence.checking.checker import Checker
from stillroom.evidence.excerpts import rank_sentences, sentences_of
from stillroom.extract.job import Job
from stillroom.knowledge.records import Counts
from stillroom.knowledge.team.notices import LEFT_OUT
from stillroom.llm.model import ChatModel
from stillroom.tools.tool import Effect, ToolResult, ToolStatus
from stillroom.tools.toolbox import Toolbox
from stillroom.tools.vault_guard import VaultGuard

NOTHING_FOUND = "I could not find the answer in your documents."
NO_MODEL = "No chat model is installed yet, so these are the best passages."


class Agent:
    def __init__(
        self,
        toolbox: Toolbox,
        scope: Scope,
        embedders: Embedders,
        checker: Checker,
        new_job: Callable[[], Job],
        guard: VaultGuard,
    ) -> None:
        self._guard = guard
        self._checker = checker
        self._new_job = new_job
        self._toolbox = toolbox
        self._scope = scope
        self._embedders = embedders
        self._planner = Planner(embedders.default)

    def warm(self, principal: Principal, setup: Setup, model: ChatModel, stop: threading.Event, *, think: bool) -> None:
        """Load the model, and have it read what every question begins with."""
        importlib.import_module("rank_bm25")
        model.load(stop)
        model.prepare(answer_messages(setup, "", (), "excerpts", reporting=False), stop, think=think)
        if _plans(setup, model) and self._embedders.default.installed:
            offered = [tool for tool in self._toolbox.offered(principal) if tool.name in setup.tools]
            self._planner.warm(model, offered, stop)

    def picks_tools(self, model: ChatModel, stop: threading.Event) -> bool:
        try:
            self._embedders.ready(EmbedderChoice(), stop)
        except Cancelled:
            raise
        except StillroomError as error:
            raise StillroomError(f"A model is tried with the search model, which is not installed. {error}") from error
        usual = [tool for tool in self._toolbox.tools.values() if tool.listed and not tool.is_extra]
        return picks_tools(self._planner, usual, model, stop)

    def answer(self, request: Request) -> Generator[AgentEvent, None, None]:
        draft, answer = Draft(notices=list(request.setup.problems)), None
        with _ending(draft):
            request = replace(request, caller=replace(request.caller, typed=request.question))
            request = fit_for_model(request, draft, self._guard, self._scope)
            if away := self._scope.all_sources.left_out(request.caller.principal, request.caller.sources()):
                draft.notices.append(f"{LEFT_OUT} {away}")
            if request.call:
                yield from self._take_up(request, draft, *request.call)
            elif request.is_draft:
                yield from check_draft(self._toolbox, request, draft)
            else:
                yield from self._look(request, draft) if request.images else self._work(request, draft)
        draft.ended, counts = time.monotonic(), None if request.images else self._counts(request)
        if needs_check(draft):
            yield Written(finish(request, draft, counts))
            draft.begin("Checking")
            try:
                answer = finish(request, draft, counts, self._checker.judge(request.caller.stop))
            except StillroomError as error:
                draft.notices.append(f"This answer's sentences were not checked. {error}".removesuffix(" Cancelled"))
        if request.model and not request.is_draft:
            self._checker.make_way(request.caller.stop)
        yield Finished(answer or finish(request, draft, counts))

    def _counts(self, request: Request) -> Counts | None:
        if not (SEARCH in request.setup.tools or request.is_draft or request.call):
            return None
        with suppress(StillroomError):
            return self._scope.documents.count(request.caller.principal, self._scope.ids(request.caller))
        return None

    def _take_up(self, request: Request, draft: Draft, name: str, arguments: Any) -> Iterator[AgentEvent]:
        draft.begin("Using tools")
        if (
            result := (yield from draft.call(self._toolbox, request.caller, name, arguments))
        ).status is not ToolStatus.OK:
            raise StillroomError(result.summary)
        yield _conclude(draft, result)

    def _look(self, request: Request, draft: Draft) -> Iterator[AgentEvent]:
        """A question with images is about them, and not about the library."""
        if (model := request.model) and model.sees:
            yield from _load(model, request, draft)
            yield Working("Looking at the image")
            yield from write_answer(model, image_messages(request), request, draft)
            return
        yield Working("Reading the text in the image")
        draft.begin("OCR")
        draft.passages = image_passages(request.images, self._new_job, request.caller.stop)
        if not draft.passages:
            raise StillroomError(NO_TEXT)
        yield PassagesFound(draft.passages)
        if model is None:
            yield from self._write(request, draft, [request.question], ())
            return
        draft.notices.append(BY_OCR)
        yield from _load(model, request, draft)
        yield Working("Reading the text")
        text = "\n\n".join(f"From {passage.document}:\n{passage.text}" for passage in draft.passages)
        draft.shown = [sentence for passage in draft.passages for sentence in sentences_of(passage)]
        yield from write_answer(model, fit_prompt(model, request, (), (), text).messages, request, draft)

    def _work(self, request: Request, draft: Draft) -> Iterator[AgentEvent]:
        draft.begin("Searching")
        self._checker.entailment.rest()
        found = yield from retrieve(self._toolbox, request, draft)
        draft.passages = found.passages
        yield PassagesFound(found.passages)
        planned, results = [SEARCH] * (SEARCH in request.setup.tools), list[ToolResult]()
        if (model := request.model) and _plans(request.setup, model):
            yield from _load(model, request, draft)
            yield Working("Choosing tools")
            draft.begin("Choosing tools")
            rounds = Rounds(self._toolbox, self._planner, model, request, draft)
            planned = rounds.plan([source.name for source in self._scope.sources(request.caller)])
            if planned and set(planned) != {SEARCH}:
                draft.begin("Using tools")
                results = yield from rounds.run(planned)

        looked_up = [
            result for result in results if result.status is ToolStatus.OK and (result.parts or not result.changed)
        ]
        if looked_up:
            draft.passages = interleave(result.citations for result in looked_up)
        elif results and not (found.passages and all(self._only_looks_up(request, each) for each in results)):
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
            yield _conclude(draft, looked_up[-1])
            return
        to_report = [result for result in results if result.status is ToolStatus.OK and not result.citations]
        yield from self._write(request, draft, found.queries, to_report)

    def _write(
        self, request: Request, draft: Draft, queries: Sequence[str], results: Sequence[ToolResult]
    ) -> Iterator[AgentEvent]:
        stop = request.caller.stop
        draft.begin("Choosing sentences")
        passages = _still_in_scope(request, draft.passages)
        choices = {source.id: source.embedder for source in self._scope.sources(request.caller)}
        choice = next((choices[p.source_id] for p in passages if p.source_id in choices), EmbedderChoice())
        if choice.is_remote or not self._embedders.is_at_hand(choice):  # Other sources' passages are among them.
            choice = EmbedderChoice()
        ranked = rank_sentences(queries, passages, self._embedders.ready(choice, stop), stop) if passages else []
        if (model := request.model) is None:
            if SEARCH not in request.setup.tools:
                raise StillroomError("This agent needs a chat model, and none is installed yet.")
            draft.outcome, draft.shown = Outcome.PASSAGES_ONLY, ranked
            draft.notices.append(NO_MODEL)
            return
        yield from _load(model, request, draft)
        notes = ""
        if request.options.summarise and exceed_budget(passages, request):
            draft.begin("Summarising")
            notes = yield from condense(model, passages, request)
        yield Working("Reading the passages" if ranked else "Writing")
        prompt = fit_prompt(model, request, () if notes else ranked, results, notes)
        draft.shown, draft.needs_citations = ranked if notes else prompt.shown, bool(ranked) and not results
        draft.reported = list(results)
        draft.listings = [result.listing for result in results if result.listing]
        yield from write_answer(model, prompt.messages, request, draft)

    def _only_looks_up(self, request: Request, result: ToolResult) -> bool:
        """If such a call came to nothing, the library may still have the answer."""
        tool = self._toolbox.find(request.caller.principal, result.tool_name)
        if tool and tool.is_extra and (result.status is ToolStatus.FAILED or Effect.NETWORK in tool.effects):
            return not tool.changes_data
        return tool is None or tool.name == WEB_SEARCH or tool.effects == {Effect.NONE}


def _plans(setup: Setup, model: ChatModel) -> bool:
    return model.uses_tools and bool(setup.tools - {SEARCH})


@contextmanager
def _ending(draft: Draft) -> Iterator[None]:
    try:
        yield
    except Cancelled:
        draft.outcome = Outcome.STOPPED
    except StillroomError as error:
        draft.outcome = Outcome.FAILED
        draft.notices.append(str(error))


def _conclude(draft: Draft, result: ToolResult) -> Text:
    """The result is the whole answer."""
    draft.passages, draft.written, draft.table = result.citations or draft.passages, result.written, result.table
    draft.shown = [sentence for passage in result.citations for sentence in sentences_of(passage)]
    draft.outcome = Outcome.UNDER_WAY if result.deferred else draft.outcome
    if result.parts:
        return _show_message(draft, result)
    told = f"{as_markdown(result.summary)}\n\n{result.listing}".strip()
    return draft.write(result.written.text if result.written else told)


def _show_message(draft: Draft, result: ToolResult) -> Text:
    """Its opening text is cited and checked like a model's, if it has passages behind it."""
    words = list(itertools.takewhile(lambda part: part.type is PartType.TEXT, result.parts))
    draft.by_model = bool(words)
    draft.listings = [text for part in result.parts[len(words) :] if (text := part.as_markdown())]
    draft.table = next((part.table for part in result.parts if part.table), None)
    draft.attachments = tuple(part for part in result.parts if part.type in (PartType.FILE, PartType.IMAGE_URL))
    text = "\n\n".join(part.text for part in words)
    draft.written = None if result.citations else CitedText(text)
    return draft.write(text)


def _load(model: ChatModel, request: Request, draft: Draft) -> Iterator[AgentEvent]:
    if not model.loaded:
        yield Working("Loading the model")
        draft.begin("Loading the model")
        before = time.monotonic()
        model.load(request.caller.stop)
        draft.started += time.monotonic() - before


def _still_in_scope(request: Request, passages: Sequence[Passage]) -> list[Passage]:
    ticked = request.caller.sources()
    return [passage for passage in passages if not passage.source_id or ticked is None or passage.source_id in ticked]
