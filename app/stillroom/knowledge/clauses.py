"""Find where a whole clause begins and ends, and what it cannot be read without."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from stillroom.core.papers import ABSTRACT, AFTER_THE_ABSTRACT
from stillroom.core.structure import Definition, Section, Span
from stillroom.knowledge.references import references_in

_LONGEST_LEAD_IN = 500
_OPENING_WITHIN, _OPENING_CHARACTERS = 2000, 600
_ABSTRACT_WITHIN, _LONGEST_ABSTRACT = 6000, 2500
_MOST_REFERENCES = 4


@dataclass(frozen=True)
class ClauseSpans:
    """Ranges of the document's text."""

    span: Span | None
    """None if the place is in no section, or in one that is too long."""
    lead_in: Span | None = None
    refers_to: tuple[Span, ...] = ()


@dataclass(frozen=True)
class Clauses:
    """Those of one document."""

    sections: Sequence[Section]
    definitions: Sequence[Definition]
    text_between: Callable[[int, int], str]

    def around(self, place: int, longest: int) -> ClauseSpans:
        """An item of a list stands for the whole list, which has its conditions, unless that is too long."""
        holding = [each for each in self.sections if each.start <= place < each.end]
        holding.sort(key=lambda each: each.level)
        while len(holding) > 1 and _is_item(holding[-1]) and holding[-2].end - holding[-2].start <= longest:
            holding.pop()
        if not holding:
            return ClauseSpans(None)
        own = holding[-1]
        lead_in = self._lead_in(holding[-2]) if len(holding) > 1 and _is_item(own) else None
        if own.end - own.start > longest:
            return ClauseSpans(None, lead_in)
        return ClauseSpans((own.start, own.end), lead_in, self._references(own.start, own.end, longest))

    def named_in(self, text: str, longest: int) -> list[ClauseSpans]:
        named = references_in(text, -len(text) - 1, self.sections, ())
        return [
            ClauseSpans((each.start, each.end), None, self._references(each.start, each.end, longest)) for each in named
        ]

    def opening(self, top: int = 0) -> ClauseSpans:
        """The paragraph that defines the first term, which skips a cover page. Without one, the first words.

        `top` is where the text begins that is meant, such as one message of a mailbox.
        """
        first = min((each.start for each in self.definitions if 0 <= each.start - top < _OPENING_WITHIN), default=top)
        start = top + self.text_between(top, first).rfind("\n") + 1
        text = self.text_between(start, start + _OPENING_CHARACTERS)
        end = text.find("\n", first - start) if first > top else -1
        return ClauseSpans((start, start + (end if end > 0 else len(text))))

    def abstract(self) -> ClauseSpans:
        text = self.text_between(0, _ABSTRACT_WITHIN + _LONGEST_ABSTRACT)
        if not (title := ABSTRACT.search(text, 0, _ABSTRACT_WITHIN)):
            return ClauseSpans(None)
        start, after = title.end(), AFTER_THE_ABSTRACT.search(text, title.end() + 100)
        ends = (each.start for each in self.sections if each.start > start + 100)
        return ClauseSpans((start, min(start + _LONGEST_ABSTRACT, after.start() if after else len(text), *ends)))

    def _lead_in(self, parent: Section) -> Span:
        items = (each.start for each in self.sections if parent.start < each.start < parent.end)
        end = min(items, default=parent.start)
        return max(parent.start, end - _LONGEST_LEAD_IN), end

    def _references(self, start: int, end: int, longest: int) -> tuple[Span, ...]:
        found = references_in(self.text_between(start, end), start, self.sections, self.definitions)
        spans = dict.fromkeys((each.start, min(each.end, each.start + longest)) for each in found)
        return tuple(spans)[:_MOST_REFERENCES]


def _is_item(section: Section) -> bool:
    return section.number.endswith(")")
