"""One turn: save the question, answer it, and save the answer however it ended."""

import threading
from collections.abc import Callable, Generator, Sequence
from contextlib import closing, suppress
from dataclasses import dataclass, replace

from stillroom.agent.agent import Agent
from stillroom.agent.events import AgentEvent, Answer, Exchange, Finished, Outcome
from stillroom.agent.request import Request
from stillroom.agent.specs.setup import Setup, Setups
from stillroom.chat.attachments import check_images
from stillroom.chat.conversations import Conversation, Conversations, Turn
from stillroom.chat.jobs import Job, Jobs
from stillroom.core.citation import CitedText, Verdict
from stillroom.core.errors import InvalidInput, NotFound, StillroomError
from stillroom.core.principal import Principal
from stillroom.core.progress import Progress
from stillroom.core.text import printable
from stillroom.evidence.attribution import strip_markers
from stillroom.knowledge.documents import Documents
from stillroom.knowledge.sources import Sources
from stillroom.llm.model import ChatModel
from stillroom.llm.models import Models
from stillroom.solvers.candidates import figures_stated
from stillroom.solvers.library import SEARCHES
from stillroom.solvers.question import OpenPage
from stillroom.tools.approval import Approval, Approver, Decision, nobody
from stillroom.tools.tool import Caller
from stillroom.workers.cpu import Foreground

MAX_QUESTION_CHARACTERS = 20_000
_SECOND_TRY_TEMPERATURE = 0.7
_READING_SECONDS = 120
"""How long a question waits for a chosen document that has only just been added."""
_CANCELLED = "The reading was cancelled."


@dataclass(frozen=True)
class Started:
    """The first event of a turn. The question is saved."""

    chat: str
    turn: int


class Chat:
    def __init__(
        self,
        conversations: Conversations,
        jobs: Jobs,
        sources: Sources,
        documents: Documents,
        models: Models,
        agent: Agent,
        setups: Setups,
        foreground: Foreground,
    ) -> None:
        self._conversations = conversations
        self._jobs = jobs
        self._sources = sources
        self._documents = documents
        self._models = models
        self._agent = agent
        self._setups = setups
        self._foreground = foreground

    def warm(
        self, principal: Principal, stop: threading.Event, model: str | None = None, agent: str | None = None
    ) -> None:
        """Get ready for a question. If the model cannot be loaded, the first question says why."""
        with suppress(StillroomError), self._foreground.hold():
            if answerer := self._models.open(principal, model):
                setup, options = self._setups.named(principal, agent), self._models.options(principal)
                self._agent.warm(principal, setup, answerer, stop, think=options.reasoning)

    def read_ahead(self, principal: Principal, chat: str, stop: threading.Event) -> None:
        """Have the model in memory read a chat's last exchanges, so that the next question need not wait for that."""
        with suppress(StillroomError), self._foreground.hold():
            if (answerer := self._models.in_memory()) is None:
                return
            conversation = self._conversations.get(principal, chat)
            turns = _history(self._conversations.recent_turns(principal, chat, None), conversation.source_ids)
            setup = self._setup_of(principal, conversation, conversation.skills)
            self._agent.read_ahead(setup, list(map(_as_exchange, turns)), answerer, stop)

    def ask(
        self,
        principal: Principal,
        question: str,
        *,
        chat: str | None = None,
        sources: Sequence[str] | None = None,
        documents: Sequence[str] | None = None,
        model: str | ChatModel | None = None,
        agent: str | None = None,
        skills: Sequence[str] | None = None,
        replacing: int | None = None,
        images: Sequence[bytes] = (),
        is_draft: bool = False,
        open_page: OpenPage | None = None,
        look_further: bool = False,
        approve: Approver = nobody,
        progress: Callable[[Progress], object] = bool,
        may_defer: bool = False,
        stop: threading.Event | None = None,
    ) -> Generator[Started | AgentEvent, None, None]:
        """Answer in `chat`, or in a new one.

        `sources`, `documents`, `agent` and `skills` become the chat's. `open_page` is what the user is looking at.
        With `look_further`, the model reads more, and thinks if it can.

        `replacing` is the id of a turn to edit or regenerate: it and
        the turns after it are dropped, and its images are kept unless others are given. A bad argument raises before
        `Started`; any later failure is told by `Finished`. With `is_draft`, the question's own claims are checked.

        `progress` is told how far a long reading is. With `may_defer`, one ends the turn at once as `UNDER_WAY`,
        and the caller is to run it with `take_up`.
        """
        check_images(images)
        question = _checked(question)
        chosen = None if sources is None else self._sources.ids_of(principal, sources)
        answerer = self._models.open(principal, model) if model is None or isinstance(model, str) else model
        before = self._conversations.get(principal, chat) if chat else None
        attached = (
            list(before.skills)
            if before and skills is None
            else [self._setups.skills.find(principal, each).id for each in skills or ()]
        )
        setup = (
            self._setups.named(principal, agent, attached)
            if agent or not before
            else self._setup_of(principal, before, attached)
        )
        setup.require_sources(source_ids := before.source_ids if before and chosen is None else chosen)
        kept = before.document_ids if before else ()
        document_ids = kept if documents is None else self._ids_of(principal, documents, source_ids, kept)
        conversation = before or self._conversations.create(principal, question)
        self._conversations.choose_setup(principal, conversation.id, setup.agent.id, attached)
        if chosen is not None:
            self._conversations.choose_sources(principal, conversation.id, chosen)
        if document_ids != kept:
            self._conversations.choose_documents(principal, conversation.id, document_ids)
        turns = self._conversations.recent_turns(principal, conversation.id, replacing)
        # The first answer is the model's likeliest, so asking again has to leave room for another.
        again = any(
            (turn.id, turn.question) == (replacing, question) and turn.answer.outcome is not Outcome.UNCLEAR
            for turn in turns
        )

        def ticked() -> Sequence[str] | None:
            return self._conversations.get(principal, conversation.id).source_ids

        def ask_user(approval: Approval) -> Decision:
            with self._foreground.released():  # Indexing need not wait while a person thinks.
                return approve(approval)

        stop = stop or threading.Event()
        caller = Caller(
            principal, ask_user, stop, conversation.id, ticked, True, answerer, progress, may_defer=may_defer
        )
        is_draft = is_draft or any(turn.id == replacing and turn.answer.of_draft for turn in turns)
        caller = setup.apply_to(caller, any_tool=is_draft)
        before_this = [turn for turn in turns if replacing is None or turn.id < replacing]
        caller = replace(caller, documents=document_ids, in_view=_in_view(before_this, open_page))
        earlier = _history(before_this, caller.sources())
        history = list(map(_as_exchange, earlier))
        for last in earlier[-1:]:
            written = CitedText(last.answer.flagged_text, last.answer.citations)
            caller = replace(caller, last_answer=written, asked_before=last.question)
        options = self._models.options(principal)
        if again and not look_further:
            options = replace(options, temperature=max(options.temperature, _SECOND_TRY_TEMPERATURE))
        images = tuple(images) or next((turn.images for turn in turns if turn.id == replacing), ())
        request = Request(caller, question, history, answerer, options, setup, images, is_draft)
        request = replace(request, open_page=open_page, looks_further=look_further)
        turn = self._conversations.begin_turn(
            principal, conversation.id, question, replacing, images, [each.id for each in earlier]
        )
        in_scope = self._in_scope(caller)
        yield Started(conversation.id, turn)
        self._documents.wait_until_read(principal, document_ids, _READING_SECONDS, stop)
        with self._foreground.hold(), closing(self._agent.answer(request)) as events:
            event: AgentEvent | None = None
            try:
                for event in events:
                    if isinstance(event, Finished):
                        break
                    yield event
            except GeneratorExit:  # The caller has gone, but what was written so far is kept.
                caller.stop.set()
                *_, event = events
                raise
            finally:
                if isinstance(event, Finished):
                    used = _sources_used(event.answer, in_scope | self._in_scope(caller))
                    for call in (call for call in event.answer.tools if call.deferred):
                        self._jobs.add(principal, turn, call.tool_name, call.arguments)
                    self._conversations.finish_turn(principal, turn, event.answer, used)
        assert event
        yield event

    def reply(
        self,
        caller: Caller,
        question: str,
        history: Sequence[Exchange],
        agent: str | None,
        instructions: str = "",
        temperature: float | None = None,
        *,
        documents: Sequence[str] = (),
    ) -> Generator[AgentEvent, None, None]:
        """Answer without a chat, saving nothing. A bad argument raises at once.

        `instructions` are added to the agent's.
        """
        user, question = caller.principal, _checked(question)
        setup, answerer = self._setups.named(user, agent), self._models.open(user)
        setup = replace(
            setup, agent=replace(setup.agent, prompt=f"{setup.agent.prompt} {printable(instructions)}".strip())
        )
        setup.require_sources(caller.sources())
        options = self._models.options(user)
        options = options if temperature is None else replace(options, temperature=temperature)
        chosen = self._ids_of(user, documents, caller.sources())
        caller = setup.apply_to(replace(caller, loose_names=True, model=answerer, documents=chosen), any_tool=False)

        def events() -> Generator[AgentEvent, None, None]:
            with self._foreground.hold():
                yield from self._agent.answer(Request(caller, question, history, answerer, options, setup))

        return events()

    def take_up(
        self,
        principal: Principal,
        job: Job,
        progress: Callable[[Progress], object],
        stop: threading.Event,
        model: str | None = None,
    ) -> Answer:
        """Run a job to its end, and put the result in its turn. If it is stopped, it waits to be taken up again."""
        try:
            return self._run_job(principal, job, progress, stop, model)
        except Exception:
            self._jobs.hold(job)
            raise

    def _run_job(
        self,
        principal: Principal,
        job: Job,
        progress: Callable[[Progress], object],
        stop: threading.Event,
        model: str | None,
    ) -> Answer:
        def ticked() -> Sequence[str] | None:
            return self._conversations.get(principal, job.chat).source_ids

        answerer, notebook = self._models.open(principal, model), self._jobs.notebook(principal, job.turn)
        conversation = self._conversations.get(principal, job.chat)
        setup, options = self._setup_of(principal, conversation, conversation.skills), self._models.options(principal)
        caller = setup.apply_to(
            Caller(principal, nobody, stop, job.chat, ticked, True, answerer, progress, notebook), any_tool=True
        )
        caller = replace(caller, documents=conversation.document_ids)
        request = Request(caller, job.question, (), answerer, options, setup, call=(job.tool, job.arguments))
        in_scope = self._in_scope(caller)
        *_, finished = self._agent.answer(request)
        assert isinstance(finished, Finished)
        if finished.answer.outcome is not Outcome.STOPPED and job in self._jobs.waiting(principal):
            self._conversations.finish_turn(principal, job.turn, finished.answer, in_scope)
            self._jobs.remove(principal, job.turn)
        return finished.answer

    def cancel(self, principal: Principal, turn: int) -> None:
        """Give up a turn's job."""
        if self._jobs.remove(principal, turn):
            self._conversations.finish_turn(principal, turn, Answer("", Outcome.STOPPED, notice=_CANCELLED), ())

    def _ids_of(
        self, principal: Principal, names: Sequence[str], sources: Sequence[str] | None, kept: Sequence[str] = ()
    ) -> tuple[str, ...]:
        """One that the chat has `kept` stays chosen even if it has gone, or its loss would widen the question."""
        ids = (each if each in kept else self._documents.find(principal, each, sources).id for each in names)
        return tuple(dict.fromkeys(ids))

    def _setup_of(self, principal: Principal, chat: Conversation, skills: Sequence[str]) -> Setup:
        try:
            return self._setups.named(principal, chat.agent, skills)
        except NotFound:
            setup = self._setups.named(principal, None, skills)
            gone = f"This chat's agent, {chat.agent}, is gone or its file is broken, so {setup.agent.name} answered."
            return replace(setup, problems=(gone, *setup.problems))

    def _in_scope(self, caller: Caller) -> set[str]:
        with suppress(NotFound):  # The chat may have been deleted meanwhile.
            if (ticked := caller.sources()) is not None:
                return set(ticked)
        return {source.id for source in self._sources.all(caller.principal)}


def _sources_used(answer: Answer, in_scope: set[str]) -> set[str]:
    """A search shows which it drew on. Any other tool may have looked at all of them."""
    passages = [*answer.passages, *(passage for call in answer.tools for passage in call.citations)]
    used = {each.source_id for each in passages if each.source_id} | {each.source_id for each in answer.documents}
    return used | in_scope if any(call.tool_name not in SEARCHES for call in answer.tools) else used


def _in_view(turns: Sequence[Turn], open_page: OpenPage | None) -> tuple[str, ...]:
    """The documents that a follow-up is about. The user's opening one of the last answer's narrows nothing."""
    settled = (turn.answer for turn in reversed(turns) if turn.answer.outcome is not Outcome.UNCLEAR)
    last = next((tuple(each.id for each in answer.documents) for answer in settled if answer.documents), ())
    return last if open_page is None or open_page.document_id in last else (open_page.document_id,)


def _as_exchange(turn: Turn) -> Exchange:
    answer = turn.answer
    formula = answer.calculation.formula if answer.calculation else None
    if not formula and answer.marks and answer.marks[0].verdict is not Verdict.CONTRADICTED:
        first = strip_markers(answer.text[answer.marks[0].start : answer.marks[0].end])
        formula = figures_stated(first, turn.question, answer.citations)
    return Exchange(
        turn.question, answer.text, _first_cited(answer), formula, any(each.word for each in answer.marks[:1])
    )


def _first_cited(answer: Answer) -> OpenPage | None:
    passages = (citation.passage for citation in answer.citations if citation.passage.source_id)
    return next((OpenPage(each.document_id, each.page, each.part, each.start) for each in passages), None)


def _checked(question: str) -> str:
    if len(question) > MAX_QUESTION_CHARACTERS:
        raise InvalidInput(
            f"A question can have at most {MAX_QUESTION_CHARACTERS:,} characters. Add a long text as a document."
        )
    if not (question := printable(question).strip()):
        raise InvalidInput("The question is empty.")
    return question


def _history(turns: Sequence[Turn], ticked: Sequence[str] | None) -> list[Turn]:
    """Without the answers that cite a source which has since been unticked.

    Checked drafts are left out too, since a model would take their false claims for its own words, and repeat them.
    """
    return [
        turn
        for turn in turns
        if turn.answer.text
        and not turn.answer.of_draft
        and turn.answer.outcome not in (Outcome.NOT_FOUND, Outcome.UNCLEAR, Outcome.UNDER_WAY)
        and (ticked is None or all(c.passage.source_id in ("", *ticked) for c in turn.answer.citations))
    ]
