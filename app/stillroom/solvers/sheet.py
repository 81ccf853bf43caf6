"""A question on the rows of spreadsheets. The model chooses a plan, and a query goes through all rows."""

from stillroom.core.naming import DocumentName
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.figures.periods import year_of
from stillroom.extract.formats import SHEETS, format_named
from stillroom.solvers import figure
from stillroom.solvers.findings import Finding, Queried
from stillroom.solvers.library import MOST_SHEETS, QUERY_TABLE
from stillroom.solvers.means import Means
from stillroom.solvers.question import Question
from stillroom.solvers.reading import read_for
from stillroom.solvers.steps import Stage, Steps, Working


def sheets_of(question: Question) -> list[DocumentName]:
    """Its documents, or else that of its best passage. None, unless they are all spreadsheets."""
    best = [DocumentName(each.document_id, each.document, each.source_id) for each in question.found[:1]]
    documents = list(question.documents) or best
    are_sheets = all(each.source_id and format_named(each.name) in SHEETS for each in documents)
    return documents if are_sheets and len(documents) <= MOST_SHEETS else []


def attempt(question: Question, means: Means) -> Steps[Finding | None]:
    if not ((sheets := sheets_of(question)) and means.library.may_use(QUERY_TABLE)):
        return None
    reading = (yield from read_for(question, means)) if _is_a_statement(sheets[0], question, means) else None
    if reading and (calculated := (yield from figure.from_tables(reading, means))):
        return calculated
    yield Stage("Reading")
    yield Working("Going through the rows")
    found = yield from means.library.query(sheets, question.typed, question.builds_on)
    if not (found.written and found.table and found.table.rows):
        return None
    if not question.documents and not found.result["rows_used"]:  # The search may have found the sheet by chance.
        return None
    shown = tuple(Sentence(each.passage, *span) for each in found.written.citations for span in each.spans)
    return Queried(found.written, found.table, tuple(sheets), shown)


def _is_a_statement(sheet: DocumentName, question: Question, means: Means) -> bool:
    """It has a label for each row and a column for each year, like a table in a report."""
    rows = means.library.rows(sheet.id, [question.topic], 1)
    return any(len(set(map(year_of, row.figures)) - {None}) > 1 for row in rows)
