"""Make a table of the records that a document repeats: its sections, its list items, or its paragraphs."""

import re
from collections import Counter
from collections.abc import Sequence

from stillroom.core.structure import Section, TableOutline, TableRows
from stillroom.core.text import one_line
from stillroom.extract.extraction import Extraction

_FIELD = re.compile(r"^(?:[-•*] )?([^:\n]{1,40}): +(.+)$", re.MULTILINE)
_ITEM = re.compile(r"^(?:[-•*]|\d+[.)]) +(.+)$", re.MULTILINE)

Records = tuple[str, list[str], list[list[str]]]
"""What one record is, the columns' titles, and the rows."""


def records(text: str, sections: Sequence[Section], tables: Sequence[TableOutline]) -> Records:
    """Sections of one level, or else items of a list, or else paragraphs. Lines such as "Price: 4" become columns."""
    headed = [section for section in sections if section.is_heading]
    edges = [0, *(edge for table in tables for edge in (table.start, table.end)), len(text)]
    prose = "\n\n".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
    headings = {text[section.start : section.end].partition("\n")[0] for section in headed}
    texts = [each.strip() for each in prose.split("\n\n") if each.strip() and each not in headings]
    items = [match[1] for each in texts for match in _ITEM.finditer(each)]
    level, count = next(iter(Counter(section.level for section in headed).most_common(1)), (0, 0))
    if count > 2 and not (len(items) > 5 * count and not any(map(_FIELD.match, items))):
        parts = (text[each.start : each.end].partition("\n") for each in headed if each.level == level)
        return _with_fields("section", [{"heading": heading, "text": rest} for heading, _, rest in parts])
    if len(items) > 2:
        return _with_fields("list item", [{"text": each} for each in items])
    return _with_fields("paragraph", [{"text": each} for each in texts])


def as_stored(titles: Sequence[str], rows: Sequence[Sequence[str]]) -> tuple[TableOutline, list[TableRows]]:
    """For rows that are no table of a document."""
    extraction = Extraction()
    extraction.table([[title or "?" for title in titles], *rows], header_rows=1)
    for _ in extraction.finish():
        pass
    return extraction.tables[0].outline, list(extraction.tables[0].runs)


def _with_fields(kind: str, found: list[dict[str, str]]) -> Records:
    rows = [dict(_FIELD.findall(record["text"])) | record for record in found]
    columns = [name for name, count in Counter(name for row in rows for name in row).items() if 2 * count >= len(rows)]
    return kind, columns, [[one_line(row.get(name, "")) for name in columns] for row in rows]
