"""A name, a date, a period or another single fact. It is in prose, unless the question names a cell of a table."""

from stillroom.solvers import figure, quote
from stillroom.solvers.findings import Finding, Form
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import read_for
from stillroom.solvers.steps import Steps


def solve(question: Question, means: Means) -> Steps[Finding]:
    reading = yield from read_for(question, means)
    return (yield from figure.from_a_named_cell(reading, means)) or (yield from quote.from_reading(reading, means))


KIND = Kind(
    {
        "When must the deposit be paid back?": "date",
        "Who audited the company that bought our Leeds plant?": "name",
        "Which currency does the Ferris loan use?": "name",
        "Where are the samples of the soil study kept?": "place",
        "Lund and Okoye both studied what subject?": "name",
    },
    solve,
    is_a_lookup=True,
    of_mail=Form.SENTENCE,
)
