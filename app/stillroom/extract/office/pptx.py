"""PowerPoint: each slide is a page, with its title, shapes, tables, charts, notes and comments."""

from stillroom.extract.blocks import Extraction, Reading
from stillroom.extract.office.drawings import add_linked_drawing, shape_text
from stillroom.extract.package import Element, Package, outermost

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
            _add_slide(package, link[1], number, extraction)
        else:
            extraction.warn(f"Slide {number} is missing.")
        yield


def _add_slide(package: Package, part: str, number: int, extraction: Extraction) -> None:
    shapes, links = _shapes(slide := package.xml(part)), package.links(part)
    title = " ".join(shape_text(shape) for shape in shapes if _role(shape) in _TITLES)
    hidden = " (hidden slide)" if slide.get("show") in ("0", "false") else ""
    extraction.heading((title.strip() or f"Slide {number}") + hidden, 1)
    for shape in shapes:
        if shape.tag == "tbl":
            extraction.table([shape_text(cell) for cell in row.findall("tc")] for row in shape.findall("tr"))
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


def _shapes(slide: Element) -> list[Element]:
    found = outermost(slide, {"sp", "tbl", "chart", "relIds"}, {"Fallback"})
    return [shape for shape in found if _role(shape) not in _FURNITURE]


def _role(shape: Element) -> str | None:
    placeholder = shape.find("nvSpPr/nvPr/ph")
    return None if placeholder is None else placeholder.get("type")
