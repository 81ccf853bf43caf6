"""The text of a Word paragraph as it applies: without what is struck out or hidden, and with what fields show."""

import re

from stillroom.extract.office.docx_styles import Styles, setting
from stillroom.extract.package import Element, outermost
from stillroom.extract.symbols import as_seen

# Deleted and moved-away text, formatting, ruby, and the second copy that Word keeps of a drawing for older versions.
UNSEEN = {"del", "moveFrom", "pPr", "rPr", "rt", "Fallback"}
ASIDES = {"footnoteReference": "footnote", "endnoteReference": "endnote", "commentReference": "comment"}
FLOATING = {"txbxContent", "chart", "relIds", "blip", "OLEObject", *ASIDES}
_SIGNS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_NOT_APPLYING = ("strike", "dstrike", "vanish")
_OFF = ("0", "false", "off")
_LAYOUTS = {
    "f": "({num})/({den})",
    "sSup": "{e}^({sup})",
    "sSub": "{e}_({sub})",
    "sSubSup": "{e}_({sub})^({sup})",
    "rad": "{deg}√({e})",
}
"""An equation's parts on one line."""


class Runs:
    def __init__(self, styles: Styles) -> None:
        self._styles = styles

    def text(self, paragraph: Element) -> str:
        return self._within(paragraph, self._styles.lineage(paragraph))

    def _within(self, element: Element, styles: list[Element]) -> str:
        pieces, was_raised = [], False
        for part in outermost(element, {"r", *_LAYOUTS}, UNSEEN | FLOATING):
            if part.tag != "r":
                pieces.append(self._laid_out(part, styles))
                continue
            holders = [part, *self._styles.lineage(part, "rPr/rStyle"), *styles]
            formats = [found for holder in holders if (found := holder.find("rPr")) is not None]
            if any(_is_on(_first(formats, name)) for name in _NOT_APPLYING) or not (
                text := self._of_run(part, formats)
            ):
                continue
            is_raised = setting(_first(formats, "vertAlign"), ".") == "superscript"
            # Or a raised digit would become one more digit of the figure before it.
            pieces.append(f"^{text}" if is_raised and not was_raised and re.match(r"[-−+]?\d", text) else text)
            was_raised = is_raised
        return "".join(pieces)

    def _laid_out(self, part: Element, styles: list[Element]) -> str:
        inner = {child.tag: self._within(child, styles) for child in part}
        return re.sub(r"\{(\w+)\}", lambda name: inner.get(name[1], ""), _LAYOUTS[part.tag])

    def _of_run(self, run: Element, formats: list[Element]) -> str:
        fonts = _first(formats, "rFonts")
        font = None if fonts is None else fonts.get("ascii")
        leaves = outermost(run, {"t", "sym", "ffData", *_SIGNS}, UNSEEN | FLOATING)
        return "".join(_SIGNS.get(leaf.tag) or _of_leaf(leaf, font) for leaf in leaves)


def _of_leaf(leaf: Element, font: str | None) -> str:
    if leaf.tag == "t":
        return as_seen(leaf.text or "", font)
    if leaf.tag == "sym":
        code = leaf.get("char", "")
        return as_seen(chr(int(code, 16)), leaf.get("font")) if re.fullmatch("[0-9A-Fa-f]{1,4}", code) else ""
    if (box := leaf.find("checkBox")) is not None:
        ticked = box.find("checked")
        return "☒" if _is_on(box.find("default") if ticked is None else ticked) else "☐"
    entries = leaf.findall("ddList/listEntry")
    chosen = setting(leaf, "ddList/result") or setting(leaf, "ddList/default") or "0"
    return next((str(entry.get("val", "")) for number, entry in enumerate(entries) if str(number) == chosen), "")


def _first(formats: list[Element], name: str) -> Element | None:
    return next((found for each in formats if (found := each.find(name)) is not None), None)


def _is_on(switch: Element | None) -> bool:
    return switch is not None and switch.get("val") not in _OFF
