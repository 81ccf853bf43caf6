"""What people have put on a PDF page: the values of its form, and their comments."""

from collections.abc import Iterator

import pymupdf

from stillroom.core.structure import Box
from stillroom.core.text import one_line
from stillroom.extract.lines import Line, top_down

_TICKED = (pymupdf.mupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_TYPE_SIZE = 10


def with_form_values(page: pymupdf.Page, lines: list[Line]) -> list[Line]:
    """Each value beside its label. The text layer has them all at its end, and only if the form was drawn."""
    values: list[Line] = []
    for widget in page.widgets():
        area, value = widget.rect, widget.field_value
        if widget.field_type in _TICKED:
            text = "☐" if value in (None, False, "", "Off") else "☑"
        else:
            text = one_line(", ".join(map(str, value)) if isinstance(value, list | tuple) else str(value or ""))
        if not text:
            continue
        inside = [line for line in lines if area.contains((pymupdf.Rect(line.box).tl + line.box[2:]) / 2)]
        drawn = [line for line in inside if widget.field_type not in _TICKED or len(line.text) == 1]
        if widget.field_type in _TICKED:
            lines = [line for line in lines if line not in drawn]
        elif any(line.text.strip("_. ") for line in drawn):
            continue
        top = area.y0 + min(area.height, 2 * _TYPE_SIZE) / 2 - _TYPE_SIZE / 2
        values.append(
            Line(text, area.x0, top, area.x1, top + _TYPE_SIZE, (area.x0, area.y0, area.x1, area.y1), False, -1)
        )
    return top_down([*lines, *values])


def comments_on(page: pymupdf.Page) -> Iterator[tuple[str, Box]]:
    for note in page.annots():
        # The text of a typed-on note is in the text layer already.
        if note.type[0] != pymupdf.mupdf.PDF_ANNOT_FREE_TEXT and (text := note.info["content"].strip()):
            name = " by ".join(filter(None, ("Comment", note.info["title"])))
            yield f"{name}: {text}", tuple(note.rect)
