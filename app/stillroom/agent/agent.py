"""A turn: search, let the model use tools or answer from the documents, and check what it has written."""

import importlib
import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any

from stillroom.agent.actions.planning import Planner
from stillroom.agent.actions.reporting import Reporter
from stillroom.agent.actions.rounds import Rounds
from stillroom.agent.actions.trial import picks_tools
from stillroom.agent.composing import conclude, write_from
from stillroom.agent.draft_check import check_draft
from stillroom.agent.events import AgentEvent, Exchange, Finished, Outcome, PassagesFound, Working, Written
from stillroom.agent.finishing import Facts, finish, needs_check
from stillroom.agent.images import answer_about_images
from stillroom.agent.prompt import answer_messages, recalled
from stillroom.agent.prose import load
from stillroom.agent.questions import Questions
from stillroom.agent.recorder import Composition, Ended, Notice, Recorded, Recorder
from stillroom.agent.remote import fit_for_model
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved, retrieve
from stillroom.agent.second_opinion import SecondOpinion
from stillroom.agent.specs.setup import Setup
from stillroom.agent.understanding import Understanding, examples_of_kinds
from stillroom.builtin.checking import COMPARE
from stillroom.builtin.solving import Solving
from stillroom.core.errors import Cancelled, StillroomError
from stillroom.core.principal import Principal
from stillroom.encoders.profile import EmbedderChoice
from stillroom.extract.job import Job
from stillroom.knowledge.records import Counts
from stillroom.knowledge.team.notices import LEFT_OUT
from stillroom.llm.model import ChatModel
from stillroom.solvers.findings import Excerpts
from stillroom.solvers.library import SEARCH, Library
from stillroom.solvers.means import is_slow_reader
from stillroom.solvers.steps import Stage, call_in_view
from stillroom.tools.tool import ToolResult, ToolStatus
from stillroom.tools.vault_guard import VaultGuard


class Agent:
    def __init__(self, solving: Solving, new_job: Callable[[], Job], guard: VaultGuard) -> None:
        self._guard = guard
        self._checker = solving.checker
        self._new_job = new_job
        self._toolbox = solving.toolbox
        self._scope = solving.scope
        self._embedders = solving.embedders
        self._planner = Planner(solving.embedders.default)
        self._questions = Questions(solving)
        self._reranker = solving.reranker

    def warm(self, principal: Principal, setup: Setup, model: ChatModel, stop: threading.Event, *, think: bool) -> None:
        """Load the model, and have it read what every question begins with."""
        importlib.import_module("rank_bm25")
        if is_slow_reader(model.load(stop)) and self._reranker.files.installed:
            self._reranker.rank("", [""], stop)
        self._checker.warm(stop)
        for thinks in dict.fromkeys((think, False)):
            model.prepare(answer_messages(setup, "", (), "excerpts"), stop, think=thinks)
        if _plans(setup, model) and self._embedders.default.installed:
            offered = [tool for tool in self._toolbox.offered(principal) if tool.name in setup.tools]
            self._planner.warm(model, offered, stop)
        if model.uses_tools:  # Last, since a question needs it first.
            examples_of_kinds().warm(model, stop)

    def read_ahead(self, setup: Setup, history: Sequence[Exchange], model: ChatModel, stop: threading.Event) -> None:
        """Have it read the exchanges that the next answer's prompt will begin with."""
        model.prepare(answer_messages(setup, "", recalled(history), "excerpts"), stop)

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
        recorder, stop, answer = Recorder(), request.caller.stop, None
        request = replace(request, caller=replace(request.caller, typed=request.question))
        try:
            request, left_out = fit_for_model(request, self._guard, self._scope)
            for text in (*request.setup.problems, *left_out):
                recorder.note(Notice(text))
            if away := self._team_away(request):
                recorder.note(Notice(f"{LEFT_OUT} {away}"))
            yield from recorder.follow(self._turn(request))
        except Cancelled:
            recorder.note(Ended(Outcome.STOPPED))
        except StillroomError as error:
            recorder.note(Ended(Outcome.FAILED))
            recorder.note(Notice(str(error)))
        facts = Facts(*recorder.seconds(), self._counts(request), bool(self._team_away(request)))
        if needs_check(recorder):
            yield Written(finish(request, recorder, facts))
            recorder.note(Stage("Checking"))
            try:
                answer = finish(request, recorder, facts, self._checker.judge(stop))
            except StillroomError as error:
                cause = "" if isinstance(error, Cancelled) else f" {error}"
                recorder.note(Notice(f"This answer's sentences were not checked.{cause}"))
        if request.model and not request.is_draft:
            self._checker.make_way(stop)
        yield Finished(replace(answer or finish(request, recorder, facts), timing=recorder.timing()))

    def _turn(self, request: Request) -> Recorded[None]:
        if request.call:
            return self._take_up(request, *request.call)
        if request.is_draft:
            return check_draft(self._toolbox, request)
        if request.images:
            return answer_about_images(request, self._new_job)
        return self._respond(request)

    def _take_up(self, request: Request, name: str, arguments: Any) -> Recorded[None]:
        yield Stage("Using tools")
        result = yield from call_in_view(self._toolbox, request.caller, name, arguments)
        if result.status is not ToolStatus.OK:
            raise StillroomError(result.summary)
        yield from conclude([result])

    def _respond(self, request: Request) -> Recorded[None]:
        """A message is an action, small talk, or a question for the documents."""
        yield Stage("Searching")
        self._checker.make_way(request.caller.stop)
        library, model = Library(self._toolbox, request.caller), request.model
        found = yield from retrieve(library, request)
        yield PassagesFound(found.passages)
        understanding = Understanding(request.caller.stop)
        planned, results = yield from self._use_tools(request, found, library, understanding)
        if model and results:
            means = self._questions.search_means(request, library, model.load(request.caller.stop))
            if (yield from Reporter(self._toolbox, model, request, means).report(results, found)):
                return
            found = replace(found, compared=next((each.documents for each in results if each.tool_name == COMPARE), ()))
        if model and not planned and not found.stands_alone:
            yield from load(model, request)
            yield from write_from(Excerpts(()), Composition(), model, request)
        else:
            yield from self._questions.answer(request, found, library, understanding)

    def _use_tools(
        self, request: Request, found: Retrieved, library: Library, understanding: Understanding
    ) -> Recorded[tuple[Sequence[str], Sequence[ToolResult]]]:
        """The tools that were planned, and how those ended that were more than the search."""
        if not ((model := request.model) and _plans(request.setup, model)):
            return [SEARCH] if SEARCH in request.setup.tools else [], []
        yield from load(model, request)
        yield Working("Choosing tools")
        yield Stage("Choosing tools")
        rounds, stop = Rounds(self._toolbox, self._planner, model, request, found), request.caller.stop
        opinion = SecondOpinion(request, found, library, model, understanding)
        names, is_slow = [each.name for each in self._scope.sources(request.caller)], is_slow_reader(model.load(stop))
        if is_slow and not rounds.hints_at_a_tool(names, opinion.answering) and opinion.is_a_lookup():
            return [SEARCH], []
        planned = rounds.plan(names, opinion.answering)
        if planned != [SEARCH] and opinion.takes_for_a_question(planned, rounds.would_write(planned)):
            planned = [SEARCH]
        if set(planned) <= {SEARCH}:
            return planned, []
        yield Stage("Using tools")
        return planned, (yield from rounds.run(planned))

    def _team_away(self, request: Request) -> str | None:
        with suppress(StillroomError):
            return self._scope.all_sources.left_out(request.caller.principal, request.caller.sources())
        return None

    def _counts(self, request: Request) -> Counts | None:
        if request.images or not (SEARCH in request.setup.tools or request.is_draft or request.call):
            return None
        with suppress(StillroomError):
            return self._scope.documents.count(request.caller.principal, self._scope.ids(request.caller))
        return None


def _plans(setup: Setup, model: ChatModel) -> bool:
    return model.uses_tools and bool(setup.tools - {SEARCH})
