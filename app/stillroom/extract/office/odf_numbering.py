"""The automatic numbers of OpenDocument's lists and headings."""

from collections.abc import Sequence

from stillroom.extract.numerals import numeral
from stillroom.extract.package import Element

_STYLES = {"": "none", "a": "lowerLetter", "A": "upperLetter", "i": "lowerRoman", "I": "upperRoman"}
_OUTLINE = ""


class Numbering:
    def __init__(self, roots: Sequence[Element]) -> None:
        self._rules = {
            _OUTLINE if style.tag == "outline-style" else style.get("name"): {
                int(rule.get("level", 1)): rule for rule in style
            }
            for root in roots
            for style in root.iter("list-style", "outline-style")
        }
        self._counts: dict[Element | str, dict[int, int]] = {}
        """For each outermost list, and under its id and its style, by which a later one continues it."""

    def label(self, paragraph: Element) -> str:
        """Call once for each paragraph, in order."""
        item = paragraph.getparent()
        if item.tag == "list-item" and paragraph.getprevious() is None:
            lists = list(paragraph.iterancestors("list"))
            style = next((name for each in lists if (name := each.get("style-name"))), _OUTLINE)
            return self._next(self._counts_of(lists[-1], style), style, len(lists), item.get("start-value"))
        if paragraph.tag == "h" and paragraph.get("is-list-header") != "true":
            level = int(paragraph.get("outline-level", 1))
            return self._next(self._counts.setdefault(_OUTLINE, {}), _OUTLINE, level, paragraph.get("start-value"))
        return ""

    def _counts_of(self, outer: Element, style: str) -> dict[int, int]:
        if outer not in self._counts:
            earlier = outer.get("continue-list") or (style if outer.get("continue-numbering") == "true" else None)
            counts = self._counts.get(earlier, {})
            self._counts |= {key: counts for key in (outer, outer.get("id"), style) if key is not None}
        return self._counts[outer]

    def _next(self, counts: dict[int, int], style: str, level: int, start: str | None) -> str:
        rules = self._rules.get(style, {})
        if (rule := rules.get(level)) is None:
            return ""
        if rule.tag in ("list-level-style-bullet", "list-level-style-image"):
            return "•"
        counts[level] = int(start) if start else counts.get(level, int(rule.get("start-value", 1)) - 1) + 1
        for below in [each for each in counts if each > level]:
            del counts[below]
        if not rule.get("num-format"):
            return ""
        shown = [each for each in sorted(rules) if level - int(rule.get("display-levels", 1)) < each <= level]
        numbers = (numeral(counts.get(n, 1), _STYLES.get(rules[n].get("num-format", ""), "decimal")) for n in shown)
        return f"{rule.get('num-prefix', '')}{'.'.join(filter(None, numbers))}{rule.get('num-suffix', '')}"
