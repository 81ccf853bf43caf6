"""Tell whether a plan has taken a question for an action. A small model often does, where their words are alike."""

import functools
from collections.abc import Sequence

from stillroom.agent.documents_meant import Unclear, question_of
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved
from stillroom.agent.understanding import Understanding, states_no_claim
from stillroom.builtin.checking import CITE_CHECK, COMPARE
from stillroom.builtin.each_document import FOR_EACH
from stillroom.builtin.timeline import TIMELINE
from stillroom.llm.model import ChatModel
from stillroom.solvers import draft
from stillroom.solvers.kinds import GENERAL
from stillroom.solvers.library import QUERY_TABLE, SEARCH, Library
from stillroom.solvers.question import Question
from stillroom.solvers.sheet import sheets_of
from stillroom.solvers.tuning import TUNING

_READING = frozenset({SEARCH, "fetch_catalog_document", "search_local_files", "calculator"})


class SecondOpinion:
    def __init__(
        self, request: Request, found: Retrieved, library: Library, model: ChatModel, understanding: Understanding
    ) -> None:
        self._kind_of = functools.partial(understanding.kind_of, model=model)
        self._request, self._model, self._stop = request, model, request.caller.stop
        judge = model if any(each.formula for each in request.history[-1:]) else None
        question = question_of(request, found, library, judge) if SEARCH in request.setup.tools else None
        self._question = None if isinstance(question, Unclear) else question

    @functools.cached_property
    def answering(self) -> frozenset[str]:
        """The tools whose work a solver does better for this request."""
        if not (question := self._question):
            return frozenset({SEARCH})
        of_one = {FOR_EACH} if len(question.documents) == 1 else set()
        if sheets_of(question):
            return frozenset({SEARCH, QUERY_TABLE, "calculator", *([FOR_EACH] if question.documents else [])})
        if not (question.documents and (question.earlier or self._is_of_a_kind)):
            return frozenset({SEARCH})
        of_one |= {COMPARE} if question.earlier else set()  # "How did it change?" is about the figure.
        return _READING | of_one | ({QUERY_TABLE} if _is_about_a_report(question) else set())

    def is_a_lookup(self) -> bool:
        """It is put as a question, the documents bear on it, and the model finds that it asks for a single fact."""
        if not ((question := self._question) and question.typed.endswith("?")) or sheets_of(question):
            return False
        is_covered = question.documents or any(each.relevance >= TUNING.covered for each in question.found)
        return bool(is_covered) and self._kind_of(question).is_a_lookup

    def takes_for_a_question(self, planned: Sequence[str], writes: bool) -> bool:
        """`writes` says whether any of the planned tools saves or sends something."""
        typed, question = self._request.question, self._question
        if SEARCH not in self._request.setup.tools:
            return False
        if writes:  # "Write" and "draft" sound like actions.
            return self._kind_of(Question(typed, typed, ())) is draft.KIND
        if list(planned) == [CITE_CHECK]:
            return states_no_claim(typed, self._model, self._stop)
        if list(planned) == [TIMELINE]:  # A year in a question sounds like a chronology.
            return self._kind_of(question or Question(typed, typed, ())).is_a_lookup
        if planned and self.answering >= set(planned):
            return True
        if not (question and question.documents and (planned or question.earlier)):
            return False
        return self.answering | _READING >= set(planned) and self._is_of_a_kind

    @functools.cached_property
    def _is_of_a_kind(self) -> bool:
        return bool(self._question and self._kind_of(self._question) is not GENERAL)


def _is_about_a_report(question: Question) -> bool:
    """Its tables are small and labelled, unlike the records of a sheet."""
    return bool(question.earlier or any(each.rows for each in question.found))
