"""Find a document's tables, or else the records that it repeats. Used in a child process."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from stillroom.core.text import one_line
from stillroom.extract.blocks import Block, Extraction, Kind
from stillroom.extract.cells import tidied
from stillroom.extract.lines import Box
from stillroom.extract.tables import count_header_rows

_FIELD = re.compile(r"^(?:[-•*] )?([^:\n]{1,40}): +(.+)$", re.MULTILINE)
_ITEM = re.compile(r"^(?:[-•*]|\d+[.)]) +(.+)$", re.MULTILINE)


@dataclass
class Found:
    name: str
    columns: list[str]
    rows: list[list[str]]
    kind: str = "row"


@dataclass
class TableFinder(Extraction):
    """Keeps the cells that an extraction joins into lines."""

    tables: list[Found] = field(default_factory=list)
    keeps_values: bool = True

    def table(self, rows: Iterable[Iterable[str]], box: Box | None = None, header_rows: int | None = None) -> None:
        if not (cells := [row for row in ([tidied(cell, one_line) for cell in row] for row in rows) if any(row)]):
            return
        width, count = max(map(len, cells)), header_rows or count_header_rows(cells)
        cells = [row + [""] * (width - len(row)) for row in cells]
        super().table(cells[:1], box, header_rows)
        name = self.blocks[-1].headings[-1] if self.blocks[-1].headings else ""
        columns = [" ".join(dict.fromkeys(filter(None, parts))) for parts in zip(*cells[:count], strict=True)]
        body = [row for row in cells[count:] if row not in cells[:count]]
        last = self.tables[-1] if self.tables else None
        # A table that goes on over a page's end repeats its headers, or has none.
        if not (last and last.name == name and len(last.columns) == width and columns in ([], last.columns)):
            self.tables.append(last := Found(name, columns or [""] * width, []))
        last.rows += body


def records(blocks: Sequence[Block]) -> Found:
    """Sections of one depth, or else items of a list, or else paragraphs. Lines such as "Price: 4" become columns."""
    depths = Counter(len(block.headings) for block in blocks if block.kind is Kind.HEADING)
    texts = [block.text for block in blocks if block.kind is Kind.PARAGRAPH]
    items = [match[1] for text in texts for match in _ITEM.finditer(text)]
    depth, count = depths.most_common(1)[0] if depths else (0, 0)
    if count > 2 and not (len(items) > 5 * count and not any(map(_FIELD.match, items))):
        sections: list[dict[str, str]] = []
        for block in (block for block in blocks if len(block.headings) >= depth):
            if block.kind is Kind.HEADING and len(block.headings) == depth:
                sections.append({"heading": block.text, "text": ""})
            elif sections:
                sections[-1]["text"] += f"{block.text}\n"
        return _with_fields("section", sections)
    return _with_fields(
        "list item" if len(items) > 2 else "paragraph", [{"text": t} for t in (items if len(items) > 2 else texts)]
    )


def _with_fields(kind: str, found: list[dict[str, str]]) -> Found:
    rows = [dict(_FIELD.findall(record["text"])) | record for record in found]
    columns = [name for name, count in Counter(name for row in rows for name in row).items() if 2 * count >= len(rows)]
    return Found("", columns, [[one_line(row.get(name, "")) for name in columns] for row in rows], kind)
