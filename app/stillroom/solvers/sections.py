"""A list or an explanation, which the model writes from whole sections."""

from collections.abc import Iterator
from dataclasses import replace

from stillroom.evidence.excerpts import Sentence, within
from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.focus import focus_on
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import Reading, read_for
from stillroom.solvers.steps import Steps
from stillroom.solvers.tuning import TUNING

_FOLLOWED = 2
"""So many of the best clauses are read with the clauses and definitions that they refer to."""


def solve(question: Question, means: Means) -> Steps[Finding]:
    reading = yield from read_for(question, means)
    if not (focus := focus_on(reading, reading.first(means), means)) or focus.fit < TUNING.answers:
        return whole_sections(reading, means, Form.FULL)
    # A list may run through a whole document, so only other documents are left out.
    likely = {each.passage.document_id for each, fit in focus.fits.items() if fit >= TUNING.may_answer}
    likely.update(each.id for each in question.documents)
    best = tuple(each for each in dict.fromkeys([*reading.best, *focus.fits]) if each.passage.document_id in likely)
    found = whole_sections(replace(reading, best=best), means, Form.FULL)
    # A small model may overlook in a whole section what it finds in the one sentence.
    return replace(found, further=focus.first(means)) if isinstance(found, Excerpts) else found


def whole_sections(reading: Reading, means: Means, form: Form) -> Finding:
    in_order = list(dict.fromkeys(_in_order(reading)))
    if not (shown := tuple(within(in_order, means.budget.characters(TUNING.section_tokens)))):
        return reading.missing(())
    return Excerpts(shown, form, further=reading.after(shown, means), otherwise=reading.missing(shown))


def _in_order(reading: Reading) -> Iterator[Sentence]:
    """A request that names its clauses is about those alone."""
    clauses = reading.named or tuple(dict.fromkeys(map(reading.clause_of, reading.best)))
    first = len(reading.named) or _FOLLOWED
    for rank, clause in enumerate(clauses, 1):
        yield from (*clause.lead_in, *clause.sentences)
        if rank == min(first, len(clauses)):
            yield from (each for earlier in clauses[:rank] for target in earlier.refers_to for each in target[:2])


KIND = Kind(
    {
        "What are the landlord's rights?": "list",
        "Explain how the bonus scheme works": "explanation",
        "How can a member be expelled from the club?": "explanation",
        "Which risks does the report name?": "list",
    },
    solve,
    of_mail=Form.FULL,
)
