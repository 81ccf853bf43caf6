"""Several things in one request, or a comparison in substance: a search for each, and one answer from all."""

from dataclasses import replace

from stillroom.evidence.excerpts import within
from stillroom.llm.examples import Examples
from stillroom.solvers.figure import from_tables
from stillroom.solvers.findings import Excerpts, Finding, Form
from stillroom.solvers.means import Kind, Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import interleaved, read_for
from stillroom.solvers.steps import Steps, Working
from stillroom.solvers.tuning import TUNING

_MOST_PARTS, _PARTS_TOKENS = 3, 60
_PARTS = Examples(
    "List what has to be looked up for each request, in a few words each, with a bar between them.",
    "Request",
    "Look up",
    [
        ("What is the rent, and who pays for repairs?", "the rent | who pays for repairs"),
        ("Which is taller, the Marlow tower or Ferris House?", "height of the Marlow tower | height of Ferris House"),
        ("Give me the start date, the fee and the contact", "the start date | the fee | the contact person"),
    ],
)


def solve(question: Question, means: Means) -> Steps[Finding]:
    """Several documents are searched apart anyway, so only a request about one, or about none, is split."""
    readings = [whole := (yield from read_for(question, means))]
    if calculated := (yield from from_tables(whole, means)):
        return calculated
    for part in _parts(question, means) if len(question.documents) < 2 else ():
        yield Working(f"Looking for “{part}”")
        found = question.found if question.documents else (yield from means.library.search(part)).citations
        readings.append((yield from read_for(replace(question, topic=part, wordings=(part,), found=found), means)))
    in_turn = interleaved(reading.in_context for reading in readings)
    if not (shown := tuple(within(in_turn, means.budget.characters(TUNING.several_tokens)))):
        return whole.missing(())
    return Excerpts(shown, Form.EACH_PART, further=whole.after(shown, means), otherwise=whole.missing(shown))


def _parts(question: Question, means: Means) -> list[str]:
    written = _PARTS.write(means.model, question.topic, _PARTS_TOKENS, means.stop)
    parts = list(dict.fromkeys(filter(None, map(str.strip, written.split("|")))))
    return parts[:_MOST_PARTS] if len(parts) > 1 else []


KIND = Kind(
    {"What is the fee, and when is it due?": "two answers", "How do the two studies differ in method?": "comparison"},
    solve,
    of_mail=Form.EACH_PART,
)
