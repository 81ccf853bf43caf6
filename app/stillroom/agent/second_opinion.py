"""Tell whether a plan has taken a question for an action. A small model often does, where their words are alike."""

from collections.abc import Sequence

from stillroom.agent.documents_meant import Unclear, question_of
from stillroom.agent.request import Request
from stillroom.agent.retrieval import Retrieved
from stillroom.agent.understanding import kind_of, states_no_claim
from stillroom.builtin.checking import CITE_CHECK
from stillroom.builtin.reading import FOR_EACH
from stillroom.llm.model import ChatModel
from stillroom.solvers import draft
from stillroom.solvers.kinds import GENERAL
from stillroom.solvers.library import QUERY_TABLE, SEARCH, Library
from stillroom.solvers.question import Question
from stillroom.solvers.sheet import sheets_of

_DONE_BETTER_BY_A_SOLVER = {SEARCH, "fetch_catalog_document", "search_local_files", "calculator"}


def is_a_question(
    planned: Sequence[str], writes: bool, request: Request, found: Retrieved, library: Library, model: ChatModel
) -> bool:
    """`writes` says whether any of the planned tools saves or sends something."""
    typed, stop = request.question, request.caller.stop
    if SEARCH not in request.setup.tools:
        return False
    if writes:  # "Write" and "draft" sound like actions.
        return kind_of(Question(typed, typed, ()), model, stop) is draft.KIND
    if list(planned) == [CITE_CHECK]:
        return states_no_claim(typed, model, stop)
    if not set(planned) <= {*_DONE_BETTER_BY_A_SOLVER, FOR_EACH, QUERY_TABLE}:
        return False
    question = question_of(request, found, library, None)
    if isinstance(question, Unclear):
        return False
    if sheets_of(question) and (QUERY_TABLE in planned or (question.documents and FOR_EACH in planned)):
        return True
    if not question.documents or not (planned or question.earlier):
        return False
    if FOR_EACH in planned and len(question.documents) > 1:
        return False
    if QUERY_TABLE in planned and not _is_about_a_report(question):
        return False
    return kind_of(question, model, stop) is not GENERAL


def _is_about_a_report(question: Question) -> bool:
    """Its tables are small and labelled, unlike the records of a sheet."""
    return bool(question.earlier or any(each.rows for each in question.found))
