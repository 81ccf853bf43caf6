"""Put a question to a database, by showing the model one of its tables as if it were a sheet."""

import threading
from collections.abc import Callable, Mapping, Sequence

from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.table import Table
from stillroom.core.text import fold, shorten
from stillroom.evidence.tables.columns import Sheet, for_sql
from stillroom.evidence.tables.records import as_stored
from stillroom.evidence.tables.sql import as_sql
from stillroom.evidence.tables.ties import ties_of
from stillroom.evidence.tables.writing import NO_PLAN, Asked, write_plan
from stillroom.knowledge.terms import stems
from stillroom.llm.model import ChatModel

SAMPLE_ROWS = 2000
Tables = Mapping[tuple[str, str], Sequence[str]]
"""The columns of each schema's each table."""


def quoted(*names: str) -> str:
    return ".".join('"{}"'.format(name.replace('"', '""')) for name in names)


def choose_table(tables: Tables, wanted: str, question: str) -> tuple[str, str]:
    """The one that is named, or else the one whose name or columns fit the question best."""
    named = [table for table in tables if fold(wanted) in ("", fold(table[1]), fold(".".join(table)))]
    if not named:
        there = shorten(", ".join(name for _, name in tables), 300) or "none"
        raise NotFound(f"There is no table {shorten(wanted, 60) or 'to ask'}. The database has: {there}.")
    texts = (text.replace("_", " ") for table in named for text in (table[1], " ".join(tables[table])))
    asked, *words = map(set, stems([question, *texts]))
    fits = [len(asked & words[2 * n]) + len(asked & words[2 * n + 1]) for n in range(len(named))]
    return named[fits.index(max(fits))]


def sql_for(
    model: ChatModel,
    question: str,
    table: tuple[str, str],
    sample: Table,
    as_text: Callable[[str], str],
    stop: threading.Event,
) -> str:
    """`as_text` makes a column one that can be compared with text."""
    shape, cells = for_sql([Sheet("", *as_stored(sample.columns, sample.rows))])
    columns = shape.columns[: len(sample.columns)]
    ties = ties_of(question, columns, cells.values, is_sample=True)
    if not (plan := write_plan(model, Asked(question, has_order=False), columns, ties, stop)):
        raise InvalidInput(NO_PLAN)
    chosen = (
        f"{quoted(real) if column.kind == 'number' else as_text(quoted(real))} AS {column.name}"
        for real, column in zip(sample.columns, columns, strict=True)
    )
    return f"WITH data AS (SELECT {', '.join(chosen)} FROM {quoted(*table)})\n{as_sql(plan, is_portable=True)}"
