"""The text in Office's shapes, charts and SmartArt, which Word, Excel and PowerPoint share."""

from collections.abc import Mapping

from stillroom.extract.blocks import Extraction
from stillroom.extract.package import Element, Package, outermost

Links = Mapping[str, tuple[str, str]]


def shape_text(shape: Element) -> str:
    """A line for each paragraph."""
    paragraphs = outermost(shape, {"p"}, {"Fallback"})
    leaves = ((leaf for leaf in p.iter("t", "br") if _applies(leaf.getparent())) for p in paragraphs)
    return "\n".join("".join(leaf.text or " " * (leaf.tag == "br") for leaf in each) for each in leaves)


def _applies(run: Element) -> bool:
    is_struck = any(format.get("strike", "noStrike") != "noStrike" for format in run.findall("rPr"))
    return run.get("type") != "slidenum" and not is_struck


def add_linked_drawing(reference: Element, package: Package, links: Links, extraction: Extraction) -> None:
    """`reference` is a `chart`, or the `relIds` of SmartArt."""
    if link := links.get(reference.get("r_id") or reference.get("r_dm")):
        root = package.xml(link[1])
        if reference.tag == "chart":
            _add_chart(root, extraction)
        else:
            extraction.paragraph("\n".join(filter(None, shape_text(root).split("\n"))))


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
