"""A text that the user wants written, such as an email or a memo. It is the answer, and is saved nowhere."""

from stillroom.solvers.findings import Finding, Form
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.papers import literature
from stillroom.solvers.question import Question
from stillroom.solvers.reading import read_for
from stillroom.solvers.sections import whole_sections
from stillroom.solvers.steps import Steps


def solve(question: Question, means: Means) -> Steps[Finding]:
    if of_papers := (yield from literature(question, means)):
        return of_papers
    return whole_sections((yield from read_for(question, means)), means, Form.DRAFT)


KIND = Kind(
    {
        "Write an email to the landlord about the repairs": "draft",
        "Prepare a memo for the board on our targets": "draft",
    },
    solve,
)
