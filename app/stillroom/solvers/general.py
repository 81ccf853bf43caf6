"""Any other question: the best sentences, and the model's own words. The other kinds are short cuts to this."""

from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.quote import first_reading
from stillroom.solvers.reading import read_for
from stillroom.solvers.steps import Steps


def solve(question: Question, means: Means) -> Steps[Finding]:
    reading = yield from read_for(question, means)
    if not (shown := first_reading(reading, means)):
        return reading.missing(())
    further, otherwise = reading.after(shown, means), reading.missing(shown)
    return Excerpts(shown, further=further, otherwise=otherwise, is_a_chain=reading.is_a_chain)


KIND = Kind(
    {
        "Send kim@example.org an email that the meeting has moved": "sending",
        "Write a file rota.txt in Staff, saying that Monday is covered": "saving",
        "Print the full text of rules.md": "showing",
        "Thanks, that helps": "remark",
        "Set up a new collection for the tenders": "creating",
        "Keep a note that the gate code has changed": "saving",
    },
    solve,
    of_mail=Form.SENTENCE,
)
