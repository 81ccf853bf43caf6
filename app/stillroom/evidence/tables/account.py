"""Say what a query ran over, and what it left out."""

from stillroom.core.text import counted, shorten
from stillroom.evidence.tables.service import Shape
from stillroom.evidence.tables.totals import Verdict

_LONGEST_LIST = 200


def about_the_query(document: str, shape: Shape, sql: str) -> str:
    place = f"“{shape.name}” in {document}" if shape.name and shape.others else document
    facts = [f"The query ran over all {counted(shape.rows, shape.kind)} of {place}."]
    if shape.hidden_rows:
        facts.append(f"The sheet's {counted(shape.hidden_rows, 'hidden row')} counted too, as in Excel's own sums.")
    if shape.notes:
        facts.append(f"Left out as a note below the table: {_listed(shape.notes)}.")
    rows = {verdict: [text for text, each in shape.totals if each is verdict] for verdict in Verdict}
    if totals := rows[Verdict.TOTAL]:
        facts.append(f"Its own totals, in {counted(len(totals), 'row')}, were left out: {_listed(totals)}.")
    if wrong := rows[Verdict.WRONG_TOTAL]:
        facts.append(f"Left out as a total, although the rows do not add up to it: {_listed(wrong)}.")
    if unsure := rows[Verdict.PERHAPS]:
        facts.append(f"Counted as a row, although it equals the sum of those above: {_listed(unsure)}.")
    for column in (each for each in shape.columns if each.name in sql.lower()):
        if column.unread:
            cells = counted(column.unread, "cell")
            facts.append(f"{cells} of {column.name} held no {column.kind}: {_listed(list(column.unread_texts))}.")
        if column.units_in:
            facts.append(f"The amounts of {column.name} are in several currencies or units, which are kept apart.")
    if shape.others:
        facts.append(f"Other tables, which were not used: {shorten(', '.join(shape.others), _LONGEST_LIST)}.")
    return " ".join(facts)


def _listed(texts: list[str]) -> str:
    return shorten("; ".join(texts), _LONGEST_LIST)
