"""Say what a query ran over, and what it left out."""

from stillroom.core.structure import Total
from stillroom.core.text import counted, shorten
from stillroom.evidence.tables.loading import Loaded

_LONGEST_LIST = 200


def about_the_query(document: str, table: Loaded, sql: str) -> str:
    """`document` is empty if there are several, which the sheets' names then have in them."""
    shape = table.shape
    names = shorten(", ".join(f"“{each}”" for each in table.names if each), _LONGEST_LIST)
    place = " in ".join(filter(None, (names, document)))
    facts = [f"The query ran over all {counted(shape.rows, table.kind)} of {place}."]
    if table.units:
        facts.append(f"It states its amounts {shorten(table.units, _LONGEST_LIST)}.")
    if shape.hidden_rows:
        facts.append(f"The sheet's {counted(shape.hidden_rows, 'hidden row')} counted too, as in Excel's own sums.")
    if shape.notes:
        facts.append(f"Notes below the table, which are none of its rows: {_listed(shape.notes)}.")
    rows = {verdict: [text for text, each in shape.totals if each is verdict] for verdict in Total}
    if totals := rows[Total.SURE]:
        facts.append(f"Its own totals, in {counted(len(totals), 'row')}, were left out: {_listed(totals)}.")
    if wrong := rows[Total.WRONG]:
        facts.append(f"Left out as a total, although the rows do not add up to it: {_listed(wrong)}.")
    if unsure := rows[Total.PERHAPS]:
        facts.append(f"Counted as a row, although it equals the sum of those above: {_listed(unsure)}.")
    for column in (each for each in shape.columns if each.name in sql.lower()):
        if column.unread:
            cells = counted(column.unread, "cell")
            facts.append(f"{cells} of {column.name} held no {column.kind}: {_listed(list(column.unread_texts))}.")
        if column.units_in:
            facts.append(f"The amounts of {column.name} are in several currencies or units, which are kept apart.")
    if table.others:
        facts.append(f"Other tables, which were not used: {shorten(', '.join(table.others), _LONGEST_LIST)}.")
    return " ".join(facts)


def _listed(texts: list[str]) -> str:
    return shorten("; ".join(texts), _LONGEST_LIST)
