"""Give a document its outline, from the headings that its format marks and from the numbers in its text."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from stillroom.core.structure import Section
from stillroom.core.text import one_line, shorten
from stillroom.extract.block import Block, Kind
from stillroom.extract.outline.numbering import Numbering
from stillroom.extract.outline.numbers import Number, Rank, number_at
from stillroom.extract.outline.titles import is_in_contents, is_plain_heading, run_in_title, whole_title

LONGEST_HEADING = 200
_INFERRED, _WITHOUT_TITLE = 100, 200
"""Levels below all that a format gives."""
_SHORT = 80
_SAYS_SOMETHING = 60
_MAY_BEGIN = re.compile(r"\s(?=[0-9]{1,3}[.)]|\(\w{1,4}\)|[a-zA-Z]{1,4}[.)]\s|§|(?:Section|SECTION|Article|ARTICLE) )")
_ENDS = re.compile(r"(?:[.:;][\"”’)]?|; (?:and|or))$")
_REFERS = re.compile(
    r"(?i)(?:\b(?:no|nos|art|sec|para|fig|p|pp|v|vs)\.|[,(§$€£]|(?<!; )\b(?:and|or)"
    r"|\b(?:(?:sub)?(?:sections?|clauses?|paragraphs?)|articles?|in|to|of|under|with|by|see|this|through|version))$"
)
"""What stands before a number that is only mentioned."""


@dataclass(frozen=True, eq=False)
class _Entry:
    section: Section
    level: float
    heading: str
    """Empty if it has no place in a path of headings."""


_Path = tuple[_Entry, ...]


def with_outline(blocks: Sequence[Block], outer: Mapping[str, str]) -> tuple[list[Block], list[Section]]:
    """The blocks, cut where a clause begins and told their places, and the sections.

    `outer` has for each member the one that it is in. Each member has its own numbering.
    """
    result, sections, outliners = list[Block](), list[Section](), {"": _Outliner(())}
    for at, block in enumerate(blocks):
        if block.part not in outliners:
            within = outliners[outer[block.part]].path
            outliners[block.part] = _Outliner(tuple(entry for entry in within if entry.level == -math.inf))
        following = [
            each for each in blocks[at + 1 : at + 6] if each.kind is not Kind.MARGIN and each.part == block.part
        ]
        for piece, opened in outliners[block.part].pieces(
            block, result[-1].end + len(block.gap) if result else 0, following
        ):
            result.append(piece)
            sections += opened
    return result, sections


class _Outliner:
    def __init__(self, base: _Path) -> None:
        self.path = base
        self._numbering = Numbering()
        self._paths: list[_Path] = []
        """Of each clause that the numbering has open."""
        self._has_had_clauses = False
        self._is_under_new_heading = False
        self._lacks_title: Section | None = None
        """A clause whose number stood alone in the block before."""

    def pieces(self, block: Block, start: int, following: Sequence[Block]) -> Iterator[tuple[Block, list[Section]]]:
        """Each part of the block that begins a clause, with the sections that it opens."""
        block.start = start
        while True:
            opened = self._open(block, following)
            is_text = block.kind is Kind.PARAGRAPH or (block.kind is Kind.HEADING and block.level is None)
            rest = self._cut(block) if is_text else None
            if rest and opened and opened[0].number:
                self._title_again(opened[0], block)
            for entry in self.path:
                entry.section.end = block.end
            block.headings = tuple(entry.heading for entry in self.path if entry.heading)
            block.number = next((each.section.number for each in reversed(self.path) if each.section.number), "")
            yield block, opened
            if rest is None:
                return
            block = rest

    def _open(self, block: Block, following: Sequence[Block]) -> list[Section]:
        if block.kind not in (Kind.PARAGRAPH, Kind.HEADING):
            return []
        lacking, self._lacks_title = self._lacks_title, None
        number = None if block.level == -math.inf or is_in_contents(block.text) else number_at(block.text)
        if number and (section := self._open_clause(block, number, following)):
            return [section]
        if lacking and (title := block.text if block.kind is Kind.HEADING else whole_title(block.text)):
            lacking.title, block.kind = shorten(title, LONGEST_HEADING), Kind.HEADING
            self._retitle(lacking)
            return []
        leads_to_text = any(len(each.text) > _SAYS_SOMETHING or each.kind is Kind.TABLE for each in following[:2])
        if block.kind is Kind.HEADING or (leads_to_text and is_plain_heading(block.text)):
            title = shorten(block.text.partition("\n")[0], LONGEST_HEADING)
            block.kind, block.opens_section, self._is_under_new_heading = Kind.HEADING, True, True
            level = _INFERRED if block.level is None else block.level
            is_within_clause = block.level is None and self._numbering.open and not self._numbering.open[0].rank
            level = _INFERRED + 1 if is_within_clause else level
            return [self._push(self._above(level), Section(block.start, block.end, 0, "", title, True), level, title)]
        if not lacking:
            self._leave_last_item(following)
        return []

    def _open_clause(self, block: Block, number: Number, following: Sequence[Block]) -> Section | None:
        rest, is_marked = block.text[number.length :], block.kind is Kind.HEADING
        after = number_at(following[0].text) if following else None
        has_sibling_next = bool(after and after.counts[0].series == number.counts[0].series)
        whole = rest.rstrip(".: ") if is_marked else whole_title(rest) if following and not has_sibling_next else ""
        title = whole or run_in_title(rest)
        if not self._is_believed(number, title, is_short=len(rest) < _SHORT, is_marked=is_marked):
            return None
        if self._is_under_new_heading and not self._numbering.continues(number):
            self._forget(keep_attachment=True)
        upcoming = (number_at(each.text) for each in following)
        before_second = number.cited == "(i)" and next((n.cited for n in upcoming if n), "") == "(ii)"
        depth = self._numbering.add(number, has_title=bool(title) or not rest, before_second=before_second)
        is_heading = is_marked or (number.rank < Rank.ITEM and (bool(whole) or not rest))
        level = block.level if block.level is not None else _INFERRED if title or not rest else _WITHOUT_TITLE
        # A format's own levels are trusted over the numbers, unless they are only sizes of type.
        is_nested = depth > 0 and (block.level is None or block.place.page is not None)
        above = self._paths[depth - 1] if is_nested else self._above(level)
        if not depth and self._paths and (block.level is None or block.place.page) and self._paths[0][-1] in above:
            above = above[: above.index(self._paths[0][-1])]  # The clause before, whose type was bolder.
        section = Section(
            block.start, block.end, 0, self._numbering.open[-1].cited, shorten(title, LONGEST_HEADING), is_heading
        )
        heads = is_heading or (bool(title) and number.rank < Rank.ITEM)
        heading = shorten(block.text if is_heading else block.text[: number.length] + title, LONGEST_HEADING)
        self._push(above, section, level if not is_nested or is_marked else _WITHOUT_TITLE, heading if heads else "")
        self._paths[depth:] = [self.path]
        self._has_had_clauses, self._is_under_new_heading = True, False
        self._lacks_title = None if rest else section
        block.kind, block.opens_section = Kind.HEADING if is_heading else block.kind, heads
        return section

    def _is_believed(self, number: Number, title: str, *, is_short: bool, is_marked: bool) -> bool:
        if number.is_bare:
            return is_marked or (bool(title) and self._numbering.expects(number)) or (title.isupper() and is_short)
        if number.rank is Rank.ATTACHMENT:  # A filed contract is itself headed "Exhibit 10.1".
            return self._has_had_clauses and is_short
        if number.counts[0].series == "A." and not number.counts[0].is_first:  # It may be a person's initial.
            return self._numbering.expects(number) or any(count.is_first for count in number.counts)
        return True

    def _cut(self, block: Block) -> Block | None:
        """Cut off and return what follows the first place inside the paragraph where a clause begins."""
        text, own = block.text, number_at(block.text)
        if (
            own
            and (inner := number_at(text, own.length))
            and inner.rank is Rank.ITEM
            and self._numbering.expects(inner)
        ):
            return self._split(block, len(text[: own.length].rstrip()), own.length)
        for match in _MAY_BEGIN.finditer(text, own.length if own else 0):
            start = match.end()
            before = text[max(0, start - 2 * _SHORT) : start]
            if (number := number_at(text, start)) and self._begins_here(number, before, text[start + number.length :]):
                return self._split(block, start - len(before) + len(before.rstrip()), start)
        return None

    def _begins_here(self, number: Number, before: str, after: str) -> bool:
        """For a number inside a paragraph. The less the layout shows a new clause, the surer the count must be."""
        words, is_expected, has_capital = before.rstrip(), self._numbering.expects(number), after[:1].isupper()
        is_on_a_new_line = "\n" in before[len(words) :]
        if is_on_a_new_line and is_expected and has_capital and number.rank is Rank.ITEM:
            words = re.sub(",$", ";", words)  # Such an item begins a sentence, whatever ends the one before.
        if number.is_bare or not words or _REFERS.search(words[-20:]):
            return False
        has_ended, is_clause = bool(_ENDS.search(words[-6:])), number.rank < Rank.ITEM and has_capital
        if is_on_a_new_line:
            if has_ended or len(words.rpartition("\n")[2]) < _SAYS_SOMETHING:
                return is_expected or number.counts[0].is_first or (is_clause and has_ended)
            return is_expected and is_clause
        is_dotted = number.rank is Rank.SUBCLAUSE and (number.length < len(number.cited) + 3 or words[-1].isupper())
        return is_expected and has_capital and (has_ended or is_dotted)

    def _split(self, block: Block, end: int, start: int) -> Block:
        text = block.text
        rest = replace(block, text=text[start:], gap=text[end:start], start=block.start + start, opens_section=False)
        rest.kind = Kind.PARAGRAPH
        block.text = text[:end]
        return rest

    def _leave_last_item(self, following: Sequence[Block]) -> None:
        """A paragraph after the last item of a list belongs to what the list is in."""
        upcoming = next((number for each in following if (number := number_at(each.text))), None)
        for clause, path in reversed(list(zip(self._numbering.open, self._paths, strict=True))):
            has_successor = upcoming and any(count.follows(clause.count) for count in upcoming.counts)
            if clause.has_title or clause.rank is Rank.SUBCLAUSE or has_successor:
                return
            if self.path[-1:] == path[-1:]:
                self.path = self.path[:-1]

    def _title_again(self, section: Section, block: Block) -> None:
        """Now that the next clause has been cut off, what is left may be a title alone."""
        number = number_at(block.text)
        if number and number.rank < Rank.ITEM and (title := whole_title(block.text[number.length :])):
            section.title, section.is_heading, block.kind, block.opens_section = title, True, Kind.HEADING, True
            self.path = self._paths[-1] = (*self.path[:-1], replace(self.path[-1], heading=one_line(block.text)))

    def _retitle(self, section: Section) -> None:
        last = self.path[-1]
        if last.heading:
            self.path = self._paths[-1] = (*self.path[:-1], replace(last, heading=f"{last.heading} {section.title}"))

    def _forget(self, *, keep_attachment: bool) -> None:
        kept = int(
            keep_attachment
            and bool(self._paths)
            and self._paths[0][-1] in self.path
            and not self._numbering.open[0].rank
        )
        del self._numbering.open[kept:], self._paths[kept:]

    def _above(self, level: float) -> _Path:
        """What is left of the path when something of this level begins."""
        kept = next((at for at, entry in enumerate(self.path) if -math.inf < level <= entry.level), len(self.path))
        return self.path[:kept]

    def _push(self, above: _Path, section: Section, level: float, heading: str) -> Section:
        section.level = len(above) + 1
        self.path = (*above, _Entry(section, level, heading))
        return section
