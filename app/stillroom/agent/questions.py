"""Answer a question from the documents: which of them, what kind of answer, its solver, and then the words."""

from dataclasses import dataclass

from stillroom.agent.composing import ask_which, compose, quote_passages, tell
from stillroom.agent.documents_meant import Unclear, question_of
from stillroom.agent.events import Outcome
from stillroom.agent.prompt import asking_messages
from stillroom.agent.prose import load
from stillroom.agent.recorder import Composition, Recorded
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved
from stillroom.agent.understanding import Understanding
from stillroom.builtin.solving import Solving
from stillroom.core.errors import StillroomError
from stillroom.llm.model import Loaded
from stillroom.solvers import mail
from stillroom.solvers.findings import Finding, Missing
from stillroom.solvers.kinds import ATTEMPTS
from stillroom.solvers.library import SEARCH, Library
from stillroom.solvers.means import Budget, Means, SearchMeans
from stillroom.solvers.papers import absent_paper
from stillroom.solvers.question import Question
from stillroom.solvers.reading import read_for
from stillroom.solvers.steps import Stage, Steps


@dataclass(frozen=True)
class Questions:
    solving: Solving

    def answer(
        self, request: Request, found: Retrieved, library: Library, understanding: Understanding
    ) -> Recorded[None]:
        if SEARCH not in request.setup.tools:
            raise StillroomError("This agent needs a chat model, and none is installed yet.")
        model, stop = request.model, request.caller.stop
        yield Stage("Understanding")
        question = question_of(request, found, library, model if model and model.uses_tools else None)
        if isinstance(question, Unclear):
            yield from ask_which(question.candidates, found.passages)
            return
        if absent := absent_paper(question):
            yield from tell(Composition(absent.in_words(), outcome=Outcome.NOT_FOUND, passages=question.found))
            return
        if not (question.documents or question.found or question.page):
            yield from tell(Composition(Missing().in_words(), outcome=Outcome.NOT_FOUND))
            return
        about = Composition(passages=question.found, documents=question.documents)
        if model is None:
            searching = self.search_means(request, library, Loaded(request.options.context))
            reading = yield from read_for(question, searching)
            yield from quote_passages(reading.best, about)
            return
        yield from load(model, request)
        means = Means(
            **vars(self.search_means(request, library, model.load(stop))),
            model=model,
            prompt=lambda shown, asked: asking_messages(model, request, shown, asked),
            entailment=self.solving.checker.reader(),
        )
        yield from compose((yield from _solve(question, means, understanding)), about, model, request)

    def search_means(self, request: Request, library: Library, model: Loaded) -> SearchMeans:
        budget = Budget(model, request.options.token_budget, request.looks_further)
        return self.solving.search_means(request.caller, library, budget)


def _solve(question: Question, means: Means, understanding: Understanding) -> Steps[Finding]:
    for attempt in ATTEMPTS if means.model.uses_tools else ():
        if finding := (yield from attempt(question, means)):
            return finding
    yield Stage("Understanding")
    if (kind := understanding.kind_of(question, means.model)).of_mail is not None and mail.is_on_mail(question):
        return (yield from mail.solve(question, kind.of_mail, means))
    return (yield from kind.solve(question, means))
