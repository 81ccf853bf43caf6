"""The pieces of the passages that a claim is held against."""

import functools
import itertools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import PurePath

from stillroom.core.citation import Citation, Passage
from stillroom.core.mail import bare_subject, names_in
from stillroom.evidence.checking.facts import Fact, Kind, facts_of
from stillroom.evidence.checking.sums import is_rounded_from
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.figures.labels import stated_power
from stillroom.evidence.figures.periods import years_in
from stillroom.knowledge.terms import stems

_SENTENCES = 3
_DOCUMENTS = 3
_MOST_JOINED = 5
_WIDE_CHARACTERS = 1100
_LABEL_CHARACTERS = 120


@dataclass(frozen=True)
class Premise:
    """Sentences in reading order, most often of one passage."""

    sentences: tuple[Sentence, ...]
    deciding: Sentence

    @property
    def passage(self) -> Passage:
        return self.deciding.passage

    @functools.cached_property
    def passages(self) -> list[Passage]:
        return list({each.chunk: each.passage for each in self.sentences}.values())

    @functools.cached_property
    def text(self) -> str:
        """For the entailment model."""
        groups = itertools.groupby(self.sentences, lambda each: _labels(each.passage))
        return " ".join(f"{labels}: {' '.join(map(_in_words, own))}" for labels, own in groups)

    @functools.cached_property
    def facts(self) -> list[Fact]:
        return facts_of(" ".join(map(_in_words, self.sentences)))

    @functools.cached_property
    def words(self) -> set[str]:
        return set(stems([self.text])[0])

    @property
    def label_words(self) -> set[str]:
        return set(stems([_labels(self.passage)])[0])

    @functools.cached_property
    def cells(self) -> list[Fact]:
        """The amounts in its deciding row, if it has one, with the scale that their table states."""
        if not (row := self.deciding.row):
            return []
        text, power = self.passage.text, self._power or 0
        amounts = (fact for span in row.cells for fact in facts_of(text[slice(*span)]) if fact.kind is Kind.AMOUNT)
        return [
            each if each.unit == "%" or each.has_a_scale else replace(each, value=each.value.scaleb(power))
            for each in amounts
        ]

    @functools.cached_property
    def dated_cells(self) -> dict[Decimal, tuple[int, str]]:
        """For each that stands under one year, with and without its scale: that year and the cell's own words."""
        years = {cell: years_in(name) for name, cell in _named_cells(self.deciding)}
        pairs = ((each, own) for each in self.cells for cell, own in years.items() if _is_all_of(each, cell))
        return {
            value: (own[0], each.text) for each, own in pairs if len(own) == 1 for value in (each.value, *each.written)
        }

    def holds(self, fact: Fact) -> bool:
        """An amount must be here. What names the subject may be elsewhere in the passage, if this has no other."""
        if fact.kind is Kind.NAME:
            return fact.parts <= set(stems([" ".join(f"{p.member} {p.with_labels}" for p in self.passages)])[0])
        if self.source_of(fact):
            return True
        if fact.kind is Kind.AMOUNT:
            # "Two advisers" may be a count of what the passage lists.
            return fact.text.isalpha() and not any(map(fact.rivals, self.facts))
        has_a_rival = any(map(fact.rivals, self.facts))
        around = (
            f"Of {_name(each)}, {_labels(each).title()}. {'' if has_a_rival else each.text}" for each in self.passages
        )
        return any(map(fact.fits, facts_of(" ".join(around))))

    def source_of(self, fact: Fact) -> Fact | None:
        """Its own fact that bears that one out."""
        for cell in self.cells if fact.kind is Kind.AMOUNT else ():
            if cell.unit in ("", fact.unit) and self._agrees(fact, cell):
                return cell
        if self._power and fact.has_a_scale and not any(each.has_a_scale for each in self.facts):
            return None  # Its digits may be a cell's, and its scale is not.
        return next(filter(fact.fits, self.facts), None)

    def value_of(self, fact: Fact) -> Decimal:
        return (self.source_of(fact) or fact).value

    def cited(self, number: int = 1) -> Citation:
        return Citation(number, self.passage, ((self.deciding.start, self.deciding.end),))

    def further(self) -> tuple[Citation, ...]:
        """Its sentences that stand in other passages."""
        others = (each for each in self.sentences if each.chunk != self.deciding.chunk)
        return tuple(Citation(0, each.passage, ((each.start, each.end),)) for each in others)

    @functools.cached_property
    def _power(self) -> int | None:
        headers = [row.end for row in self.passage.rows if row.is_header] or [0]
        return stated_power(f"{self.passage.heading} {self.passage.text[: headers[-1]]}") if self.deciding.row else None

    @staticmethod
    def _agrees(fact: Fact, cell: Fact) -> bool:
        return fact.fits(replace(cell, unit=fact.unit)) if fact.bound else is_rounded_from(fact, cell.value)


def single_sentences(ranked: Sequence[Sentence]) -> list[Premise]:
    """The best few, and the best of each of the first documents, since another document may say otherwise."""
    firsts = {sentence.passage.document_id: sentence for sentence in reversed(ranked)}
    others = sorted(firsts.values(), key=ranked.index)[:_DOCUMENTS]
    return [Premise((sentence,), sentence) for sentence in dict.fromkeys([*ranked[:_SENTENCES], *others])]


def in_context(ranked: Sequence[Sentence]) -> Premise:
    """The best sentence with as much of its passage as fits, for a claim that draws on several."""
    best = ranked[0]
    kept, room = list[Sentence](), _WIDE_CHARACTERS
    for sentence in (each for each in ranked if each.passage == best.passage):
        if (room := room - len(sentence.text)) > 0 or not kept:
            kept.append(sentence)
    return Premise(tuple(sorted(kept, key=lambda sentence: sentence.start)), best)


def joined(ranked: Sequence[Sentence], claim: str) -> Premise:
    """The best sentence, with those that have the rest of the claim's words, wherever they stand.

    Another document's is taken only if one of the two is named in the other, or the claim names both.
    """
    wanted, *found = map(set, stems([claim, *(each.text for each in ranked)]))
    words, kept = dict(zip(ranked, found, strict=True)), [ranked[0]]
    names = dict(zip(ranked, map(set, stems([_name(each.passage) for each in ranked])), strict=True))

    def goes_with(one: Sentence, other: Sentence) -> bool:
        is_named = names[one] <= words[other] or names[other] <= words[one] or names[one] | names[other] <= wanted
        return one.passage.document_id == other.passage.document_id or bool(is_named and names[one] and names[other])

    while len(kept) < _MOST_JOINED:
        missing = wanted.difference(*(words[each] for each in kept))
        room = _WIDE_CHARACTERS - sum(len(each.text) for each in kept)
        possible = [each for each in ranked if len(each.text) <= room and any(goes_with(each, own) for own in kept)]
        best = max(possible, key=lambda each: len(missing & words[each]), default=None)
        if best is None or not missing & words[best]:
            break
        kept.append(best)
    return Premise(tuple(sorted(kept, key=lambda each: (each.passage.document, each.place))), ranked[0])


def _name(passage: Passage) -> str:
    return re.sub(r"[-_]+| \(.*\)$", " ", PurePath(passage.document).stem).strip()


def _labels(passage: Passage) -> str:
    """What a reader would see above it. It often says whose figures these are, or of which year."""
    if passage.role and passage.envelope:
        sender, to = map(names_in, (passage.envelope.sender, passage.envelope.to))
        facts = (f"{sender or 'Somebody'} wrote", to and f"to {to}", passage.part_date and f"on {passage.part_date}")
        return " ".join(filter(None, (*facts, passage.subject and f"about {bare_subject(passage.subject)}")))
    labels = ", ".join(filter(None, (_name(passage), *passage.headings)))[-_LABEL_CHARACTERS:]
    return ", ".join(filter(None, (labels, passage.cited_as, passage.part_author, passage.part_date)))


def _in_words(sentence: Sentence) -> str:
    """A row of a table names the column of each cell."""
    cells = _named_cells(sentence)
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells) + "." if cells else sentence.text


def _is_all_of(amount: Fact, cell: str) -> bool:
    return [each.text for each in facts_of(cell)] == [amount.text]


def _named_cells(sentence: Sentence) -> list[tuple[str, str]]:
    """Each with its column's name. None, unless it is a row below the headers."""
    if not (row := sentence.row) or row.is_header:
        return []
    text, names = sentence.passage.text, defaultdict[int, list[str]](list)
    for header in (each for each in sentence.passage.rows if each.is_header):
        for (start, end), (first, beyond) in zip(header.cells, header.columns, strict=False):
            for column in range(first, beyond) if start < end else ():
                names[column].append(text[start:end])
    cells = ((" ".join(dict.fromkeys(names[at])), text[start:end]) for at, (start, end) in enumerate(row.cells))
    return [(name, cell) for name, cell in cells if cell]
