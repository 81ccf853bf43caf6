"""PowerPoint: each slide is a page, with its title, shapes, tables, charts, notes and comments."""

from collections.abc import Iterator

from stillroom.core.structure import Box
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.office.drawings import add_linked_drawing, read_embedded, shape_text
from stillroom.extract.office.slide_order import in_reading_order
from stillroom.extract.package import Element, Package, outermost
from stillroom.extract.tables.cells import MergedCells
from stillroom.extract.tables.headers import is_amount

_TITLES = {"title", "ctrTitle"}
_FURNITURE = {"sldNum", "sldImg"}


def read(data: bytes, extraction: Extraction) -> Reading:
    package = Package(data, extraction.job)
    main = package.open_office_document(extraction)
    links, slides = package.links(main), package.xml(main).findall("sldIdLst/sldId")
    extraction.about.pages = len(slides)
    for number, slide in enumerate(slides, 1):
        extraction.turn_to(number)
        if link := links.get(slide.get("r_id")):
            yield from _add_slide(package, link[1], number, extraction)
        else:
            extraction.warn(f"Slide {number} is missing.")
        yield


def _add_slide(package: Package, part: str, number: int, extraction: Extraction) -> Reading:
    slide, links = package.xml(part), package.links(part)
    layouts = [package.xml(each) for each in package.linked(part, "slideLayout")]
    shapes = [shape for tree in slide.findall("cSld/spTree") for shape in _as_seen(tree, layouts)]
    title = " ".join(shape_text(shape) for shape in shapes if _role(shape) in _TITLES)
    hidden = " (hidden slide)" if slide.get("show") in ("0", "false") else ""
    extraction.heading((title.strip() or f"Slide {number}") + hidden, 1)
    for shape in shapes:
        if shape.tag == "tbl":
            extraction.table(_rows(shape))
        elif shape.tag == "oleObj":
            yield from read_embedded(shape, package, links, extraction)
        elif shape.tag != "sp":
            add_linked_drawing(shape, package, links, extraction)
        elif _role(shape) not in _TITLES:
            extraction.paragraph(shape_text(shape))
    for notes in package.linked(part, "notesSlide"):
        if text := "\n".join(map(shape_text, _shapes(package.xml(notes)))).strip():
            extraction.paragraph(f"Notes: {text}")
    for comments in package.linked(part, "comments"):
        for comment in package.xml(comments).iter("cm"):
            extraction.paragraph(f"Comment: {comment.findtext('text') or shape_text(comment)}")


def _rows(table: Element) -> Iterator[list[str]]:
    rows = [row.findall("tc") for row in table.findall("tr")]
    merged = MergedCells(
        (top, top + int(cell.get("rowSpan", 1)) - 1, left, left + int(cell.get("gridSpan", 1)) - 1)
        for top, row in enumerate(rows)
        for left, cell in enumerate(row)
        if cell.get("rowSpan") or cell.get("gridSpan")
    )
    for number, row in enumerate(rows):
        cells = list(map(shape_text, row))
        yield merged.filled(number, cells, {at for at, cell in enumerate(cells) if is_amount(cell)})


def _as_seen(group: Element, layouts: list[Element]) -> list[Element]:
    """A box without a place of its own has that of its layout, or else follows the one before it."""
    placed, box = list[tuple[Box, list[Element]]](), (0.0, 0.0, 0.0, 0.0)
    for child in (each for each in group if each.xpath("string(*/cNvPr/@hidden)") not in ("1", "true")):
        index = child.xpath("string(*/nvPr/ph/@idx)")
        holders = (
            child,
            *(each for root in layouts if index for each in root.xpath(".//sp[*/nvPr/ph/@idx=$i]", i=index)),
        )
        if frames := [frame for holder in holders for frame in holder.xpath("xfrm[off] | */xfrm[off]")]:
            x, y, width, height = (
                frames[0].xpath(f"number({each})") for each in ("off/@x", "off/@y", "ext/@cx", "ext/@cy")
            )
            box = x, y, x + width, y + height
        inner = _as_seen(child, layouts) if child.tag == "grpSp" else _shapes([child])
        if any(shape.tag != "sp" or shape_text(shape).strip() for shape in inner):
            placed.append((box, inner))
    return [shape for inner in in_reading_order(placed) for shape in inner]


def _shapes(slide: Element) -> list[Element]:
    found = outermost(slide, {"sp", "tbl", "chart", "relIds", "blip", "oleObj"}, {"Fallback"})
    return [shape for shape in found if _role(shape) not in _FURNITURE]


def _role(shape: Element) -> str | None:
    placeholder = shape.find("nvSpPr/nvPr/ph")
    return None if placeholder is None else placeholder.get("type")
