"""Word's automatic numbers. The file stores only the rules, so each paragraph's number has to be counted out."""

import re
from dataclasses import dataclass, field

from stillroom.extract.numerals import numeral
from stillroom.extract.office.docx_styles import Styles, setting
from stillroom.extract.package import Element


@dataclass
class _List:
    levels: dict[int, Element]
    counts: dict[int, int]
    """Shared by all lists of one definition, which continue each other."""
    starts: dict[int, int] = field(default_factory=dict)
    restarts: set[int] = field(default_factory=set)
    """Levels that start afresh when this list first uses them."""

    def start(self, level: int) -> int:
        return self.starts.get(level, int(setting(self.levels.get(level), "start") or 0))


class Numbering:
    def __init__(self, root: Element | None, styles: Styles) -> None:
        self._styles = styles
        self._lists = {} if root is None else _lists(root)

    def label(self, paragraph: Element) -> str:
        """Call once for each paragraph, in order."""
        if (found := self._lists.get(self._styles.setting(paragraph, "numPr/numId") or "")) is None:
            return ""
        level = self._level(paragraph, found)
        if (rule := found.levels.get(level)) is None:
            return ""
        _count(found, level)
        if setting(rule, "numFmt") == "bullet":
            return "•"

        def number(match: re.Match[str]) -> str:
            of = int(match[1]) - 1
            style = setting(found.levels.get(of), "numFmt") or "decimal"
            legal = rule.find("isLgl") is not None and style != "decimalZero"
            return numeral(found.counts.get(of, found.start(of)), "decimal" if legal else style)

        return re.sub(r"%([1-9])", number, setting(rule, "lvlText") or "")

    def _level(self, paragraph: Element, found: _List) -> int:
        if (own := setting(paragraph, "pPr/numPr/ilvl")) is not None:
            return int(own)
        for style in self._styles.lineage(paragraph):
            for level, rule in found.levels.items():
                if setting(rule, "pStyle") == style.get("styleId"):
                    return level
        return int(self._styles.setting(paragraph, "numPr/ilvl") or 0)


def _count(found: _List, level: int) -> None:
    if level in found.restarts:
        found.restarts.remove(level)
        found.counts.pop(level, None)
    for above in range(level):  # A level that is skipped counts as begun.
        found.counts.setdefault(above, found.start(above))
    found.counts[level] = found.counts[level] + 1 if level in found.counts else found.start(level)
    for below in [each for each in found.counts if each > level]:
        if level < int(setting(found.levels.get(below), "lvlRestart") or below):
            del found.counts[below]


def _lists(root: Element) -> dict[str, _List]:
    definitions = {each.get("abstractNumId"): each for each in root.findall("abstractNum")}
    by_style = {setting(each, "styleLink"): each for each in definitions.values()}
    counts: dict[Element, dict[int, int]] = {}
    lists = {}
    for use in root.findall("num"):
        if (definition := definitions.get(setting(use, "abstractNumId"))) is None:
            continue
        definition = by_style.get(setting(definition, "numStyleLink") or "", definition)
        levels = {int(rule.get("ilvl", 0)): rule for rule in (*definition.findall("lvl"), *use.iter("lvl"))}
        overrides = ((int(each.get("ilvl", 0)), setting(each, "startOverride")) for each in use.findall("lvlOverride"))
        starts = {level: int(start) for level, start in overrides if start is not None}
        lists[use.get("numId")] = _List(levels, counts.setdefault(definition, {}), starts, set(starts))
    return lists
