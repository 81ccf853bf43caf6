"""Find the table of which a question names a cell, by its row and its column, as one does with a table of results."""

from collections.abc import Sequence

from stillroom.evidence.figures.periods import years_in
from stillroom.knowledge.terms import stems
from stillroom.solvers.library import Row


def rows_with_a_named_cell(question: str, rows: Sequence[Row]) -> list[Row]:
    """Those whose cell has the most of the question's words.

    A table by years has none. Every report has those, and a column beside them, such as "Change", tells nothing apart.
    """
    asked, scores = set(stems([question])[0]), dict[Row, tuple[int, int]]()
    for row in (row for row in rows if not any(years_in(each.column) for each in row.figures)):
        first, columns = row.figures[0], [each.column for each in row.figures]
        label, caption, *headers = map(set, stems([first.label, first.table, *columns]))
        for header in (each for each in headers if each and each <= asked and asked & label - each):
            named = asked & (label | header)
            scores[row] = max(scores.get(row, (0, 0)), (len(named), len(asked & caption - named)))
    return [row for row, score in scores.items() if score == max(scores.values())]
