"""A request about what the user is looking at, which takes no search."""

from stillroom.evidence.excerpts import within
from stillroom.solvers.findings import Excerpts, Finding, Form, Missing
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.steps import Steps, Working
from stillroom.solvers.tuning import TUNING


def solve(question: Question, means: Means) -> Steps[Finding]:
    assert question.page
    yield Working("Reading the page")
    shown = within(means.library.page(question.page), means.budget.characters(TUNING.page_tokens))
    return Excerpts(tuple(shown), Form.FULL) if shown else Missing()


def _has_its_page(question: Question) -> bool:
    ids = [each.id for each in question.documents]
    return question.page is not None and (not ids or question.page.document_id in ids)


KIND = Kind(
    {"What am I looking at here?": "this page", "Put this passage into simpler words": "this page"},
    solve,
    _has_its_page,
)
