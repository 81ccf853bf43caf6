"""What a Word paragraph takes from its style, and from the styles that this is based on."""

import re

from stillroom.extract.package import Element

_BODY_TEXT = 9


def setting(element: Element | None, path: str) -> str | None:
    found = None if element is None else element.find(path)
    return None if found is None else found.get("val")


class Styles:
    def __init__(self, root: Element | None) -> None:
        self._styles = {} if root is None else {style.get("styleId"): style for style in root.findall("style")}

    def lineage(self, element: Element, path: str = "pPr/pStyle") -> list[Element]:
        """The style that is named at `path`, and then each that it is based on."""
        lineage: list[Element] = []
        style = self._styles.get(setting(element, path))
        while style is not None and style not in lineage:
            lineage.append(style)
            style = self._styles.get(setting(style, "basedOn"))
        return lineage

    def setting(self, paragraph: Element, path: str) -> str | None:
        values = (setting(holder, f"pPr/{path}") for holder in (paragraph, *self.lineage(paragraph)))
        return next((value for value in values if value is not None), None)

    def heading_level(self, paragraph: Element) -> int | None:
        for holder in (paragraph, *self.lineage(paragraph)):
            name = (setting(holder, "name") or "").lower()
            if name == "title":
                return 0
            if numbered := re.fullmatch(r"heading (\d)", name):
                return int(numbered[1])
            if (outline := setting(holder, "pPr/outlineLvl")) is not None:
                return int(outline) + 1 if int(outline) < _BODY_TEXT else None
        return None
