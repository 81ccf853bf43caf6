"""A review as a report in Markdown: a summary of each column, and then each document's values with their quotes."""

import itertools
from collections.abc import Iterable
from datetime import date

from stillroom.core.citation import clause_in_words
from stillroom.core.table import markdown_cell, markdown_header
from stillroom.core.text import as_markdown, counted
from stillroom.reviews.export.entries import Entry
from stillroom.reviews.records import ReviewTable, State
from stillroom.reviews.typed import summary

_KEY = (
    "A model has read each value from its document. Only a value that is marked as verified has been confirmed by a "
    "person. One that is to check, or out of date, should not be relied on."
)


def as_report(table: ReviewTable, entries: Iterable[Entry]) -> str:
    verified = table.states()[State.VERIFIED]
    size = f"{counted(len(table.rows), 'document')} and {counted(len(table.columns), 'question')}"
    left_out = f" {counted(table.withheld, 'document')} could not be shown." if table.withheld else ""
    cells = counted(len(table.rows) * len(table.columns), "value")
    parts = [f"# {as_markdown(table.review.name)}", f"{size}, as of {date.today()}. {verified:,} of {cells} verified."]
    overview = (_line(each.heading, each.question, summary(table, each, table.rows)) for each in table.columns)
    parts += [_KEY + left_out, "## Summary", "\n".join([markdown_header("Column", "Question", "Result"), *overview])]
    for row, own in itertools.groupby(entries, lambda each: each.row):
        lines = (_line(each.column.heading, each.shown, _state(each), _grounds(each)) for each in own)
        header = markdown_header("Column", "Value", "State", "Source")
        parts += [f"## {as_markdown(row.name)}", "\n".join([header, *lines])]
    return "\n\n".join(parts)


def _line(*texts: str) -> str:
    return f"| {' | '.join(map(markdown_cell, texts))} |"


def _state(entry: Entry) -> str:
    at = entry.verified_at
    return (
        f"verified by {entry.cell.verified_by} on {at.date()}" if at and entry.state is State.VERIFIED else entry.state
    )


def _grounds(entry: Entry) -> str:
    quoted = ""
    if first := entry.first:
        place = (first.passage.page and f"page {first.passage.page_name}", clause_in_words(first.clause))
        where = ", ".join(each for each in place if each)
        quoted = f"“{entry.value.quote}”{f' ({where})' if where else ''}"
    return " ".join(filter(None, (quoted, entry.remark, entry.cell.note and f"Note: {entry.cell.note}")))
