"""Tell what each of many documents has answered to one question. Code counts and adds the answers."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.amounts import currency_of
from stillroom.core.citation import CitedText, Verdict
from stillroom.core.column import YES, Column, ValueKind
from stillroom.core.table import ROWS_SHOWN, Table, markdown_cell, markdown_header
from stillroom.core.text import as_markdown, counted, shorten
from stillroom.evidence.checking.claims import Check
from stillroom.evidence.values import Value, amount_in, tally, totals
from stillroom.evidence.writer import Writer
from stillroom.knowledge.records import Status
from stillroom.knowledge.subjects import Subject

_MOST_TALLIED = 6
_LONGEST_LIST = 400


@dataclass(frozen=True)
class Answered:
    subject: Subject
    value: Value | None
    """None if the document has not been read."""

    @property
    def shown(self) -> str:
        if self.value is None:
            return "could not be read" if self.subject.document.status is Status.FAILED else "not read yet"
        return self.value.text or "not stated"


def sum_up(column: Column, rows: Sequence[Answered]) -> tuple[str, dict[str, object]]:
    """In words, and as data. An answer whose words are not in its document counts for nothing."""
    values = [row.value for row in rows if row.value]
    is_yes_or_no = column.kind is ValueKind.YES_NO
    answers = [each.text for each in values if each.text and (each.citations or is_yes_or_no)]
    counts = {
        "with an answer": len(answers),
        "with one that could not be traced": sum(bool(each.text) for each in values) - len(answers),
        "without one": sum(not each.text for each in values),
        "unread": len(rows) - len(values),
    }
    told = ", ".join(f"{count:,} {kind}" for kind, count in counts.items() if count)
    account, data = f"Went through {counted(len(rows), 'document')}: {told}.", dict[str, object](answered=len(answers))
    if is_yes_or_no:
        names = [row.subject.name for row in rows if row.shown == YES]
        listed = f": {shorten(', '.join(names), _LONGEST_LIST)}" if names else ""
        opening = f"Yes for {len(names):,} of {counted(len(rows), 'document')}{listed}."
        return f"{opening} {account}", data | {"counts": _folded(tally(answers))}
    amounts = [each for each in map(amount_in, answers) if each]
    amounts = [each for each in amounts if column.kind is ValueKind.AMOUNT or currency_of(each.unit)]
    if 2 * len(amounts) > len(answers) > 1:
        added = totals(amounts)
        sums = (f"{total:,} {unit}".strip() + f" from {counted(n, 'document')}" for unit, (total, n) in added.items())
        data["totals"] = {unit: str(total) for unit, (total, _) in added.items()}
        return f"{account} The total is {', and '.join(sums)}.", data
    if len(counts := tally(answers)) < len(answers) and len(counts) <= _MOST_TALLIED:
        listed = "; ".join(f"“{answer}”: {count:,}" for answer, count in counts.items())
        return f"{account} {listed}.", data | {"counts": _folded(counts)}
    return account, data


def as_text(opening: str, column: Column, rows: Sequence[Answered]) -> CitedText:
    writer = Writer()
    writer.write(f"{as_markdown(opening)}\n\n{markdown_header('Document', column.question)}")
    for row in sorted(rows, key=lambda row: (row.shown != YES, not (row.value and row.value.text)))[:ROWS_SHOWN]:
        writer.write(f"\n| {markdown_cell(row.subject.name)} | ")
        check = Check(row.value.verdict, reason=row.value.reason) if row.value else None
        writer.write_claim(markdown_cell(row.shown), row.value.citations if row.value else (), check)
        writer.write(" |")
    writer.write(f"\n\nThe export has all {len(rows):,} rows." if len(rows) > ROWS_SHOWN else "")
    return writer.finish()


def as_table(column: Column, rows: Sequence[Answered]) -> Table:
    def cells(row: Answered) -> tuple[str, ...]:
        value = row.value or Value(None)
        page = next((str(each.passage.page or "") for each in value.citations), "")
        doubt = "" if value.verdict is Verdict.EVIDENCE_FOUND else value.reason
        return row.subject.name, row.shown, page, value.quote, row.subject.document.sha256, doubt

    return Table(("Document", column.question, "Page", "Quote", "SHA-256", "To check"), tuple(map(cells, rows)))


def _folded(counts: dict[str, int]) -> dict[str, int]:
    return {answer.casefold(): count for answer, count in counts.items()}
