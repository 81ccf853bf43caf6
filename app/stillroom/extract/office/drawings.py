"""The text in Office's shapes, charts and SmartArt, which Word, Excel and PowerPoint share."""

import re
from collections.abc import Mapping
from functools import partial

from stillroom.core.text import shorten
from stillroom.extract.extraction import Extraction, Reading
from stillroom.extract.formats import format_named
from stillroom.extract.package import Element, Package, outermost
from stillroom.extract.pages.pictures import add_picture
from stillroom.extract.reading import extract_member
from stillroom.extract.symbols import as_seen

Links = Mapping[str, tuple[str, str]]


def shape_text(shape: Element) -> str:
    """A line for each paragraph."""
    paragraphs = outermost(shape, {"p"}, {"Fallback"})
    return "\n".join(
        "".join(_of_leaf(leaf) for leaf in p.iter("t", "br") if _applies(leaf.getparent())) for p in paragraphs
    )


def _of_leaf(leaf: Element) -> str:
    """A raised figure is marked, or it would become one more digit of the figure before it."""
    text, run = str(leaf.text or ""), leaf.getparent()
    is_raised = re.fullmatch(r"[1-9][0-9]*%?", run.xpath("string(rPr/@baseline)")) and re.match(r"[-−+]?\d", text)
    return (
        " "
        if leaf.tag == "br"
        else f"^{text}"
        if is_raised
        else as_seen(text, run.xpath("string(rPr/latin/@typeface)"))
    )


def _applies(run: Element) -> bool:
    is_struck = any(format.get("strike", "noStrike") != "noStrike" for format in run.findall("rPr"))
    return run.get("type") != "slidenum" and not is_struck


def add_linked_drawing(reference: Element, package: Package, links: Links, extraction: Extraction) -> None:
    """`reference` is a `chart`, the `blip` of a picture, or the `relIds` of SmartArt."""
    if reference.tag == "blip" and (link := links.get(reference.get("r_embed"))):
        add_picture(link[1], package.read(link[1]), extraction)
    elif link := links.get(reference.get("r_id") or reference.get("r_dm")):
        root = package.xml(link[1])
        if reference.tag == "chart":
            _add_chart(root, extraction)
        else:
            extraction.paragraph("\n".join(filter(None, shape_text(root).split("\n"))))


def read_embedded(reference: Element, package: Package, links: Links, extraction: Extraction) -> Reading:
    """Another program's file, such as a workbook."""
    if (link := links.get(reference.get("r_id"))) and format_named(name := link[1].rpartition("/")[2]):
        yield from extract_member(name, partial(package.read, link[1]), extraction)
    else:
        program = reference.get("ProgID") or reference.get("progId") or "unnamed"
        extraction.warn(f"An embedded object ({shorten(program, 40)}) was not read.")


def _add_chart(chart: Element, extraction: Extraction) -> None:
    for title in chart.iter("title"):
        extraction.paragraph(shape_text(title) or title.findtext(".//v") or "")
    series = list(chart.iter("ser"))
    categories = {index: name for each in series for index, name in _points(each, "cat").items()}
    if categories:
        columns = [_points(each, "val") for each in series]
        names = ["", *(each.findtext("tx//v") or "" for each in series)]
        rows = ([name, *(column.get(index, "") for column in columns)] for index, name in categories.items())
        extraction.table([names, *rows], header_rows=int(any(names)))


def _points(series: Element, kind: str) -> dict[str, str]:
    return {point.get("idx"): point.findtext("v") or "" for point in series.findall(f"{kind}//pt")}
