"""The pieces of the passages that a claim is held against."""

import functools
import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import PurePath

from stillroom.core.citation import Citation, Passage
from stillroom.evidence.checking.facts import Fact, Kind, facts_of
from stillroom.evidence.excerpts import Sentence
from stillroom.knowledge.terms import stems

_SENTENCES = 3
_DOCUMENTS = 3
_WIDE_CHARACTERS = 1100
_LABEL_CHARACTERS = 120


@dataclass(frozen=True)
class Premise:
    """Sentences of one passage, in order."""

    sentences: tuple[Sentence, ...]
    deciding: Sentence

    @property
    def passage(self) -> Passage:
        return self.deciding.passage

    @functools.cached_property
    def labels(self) -> str:
        """What a reader would see above it. It often says whose figures these are, or of which year."""
        name = re.sub(r"[-_]+", " ", PurePath(self.passage.document).stem)
        return ", ".join(filter(None, (name, *self.passage.headings)))[-_LABEL_CHARACTERS:]

    @functools.cached_property
    def body(self) -> str:
        return " ".join(map(_in_words, self.sentences))

    @functools.cached_property
    def facts(self) -> list[Fact]:
        return facts_of(self.body)

    @functools.cached_property
    def words(self) -> set[str]:
        return set(stems([f"{self.labels} {self.body}"])[0])

    def holds(self, fact: Fact) -> bool:
        """An amount must be here. What names the subject may be elsewhere in the passage, if this has no other."""
        if fact.kind is Kind.NAME:
            return fact.parts <= set(stems([self.passage.with_labels])[0])
        if any(map(fact.fits, self.facts)):
            return True
        if fact.kind is Kind.AMOUNT:
            # "Two advisers" may be a count of what the passage lists.
            return fact.text.isalpha() and not any(map(fact.rivals, self.facts))
        rest = "" if any(map(fact.rivals, self.facts)) else self.passage.text
        return any(map(fact.fits, facts_of(f"Of {self.labels.title()}. {rest}")))

    def cited(self, number: int = 1) -> Citation:
        return Citation(number, self.passage, ((self.deciding.start, self.deciding.end),))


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


def _in_words(sentence: Sentence) -> str:
    """A row of a table names the column of each cell."""
    if not (row := sentence.row) or row.is_header:
        return sentence.text
    text, names = sentence.passage.text, defaultdict[int, list[str]](list)
    for header in (each for each in sentence.passage.rows if each.is_header):
        for (start, end), (first, beyond) in zip(header.cells, header.columns, strict=False):
            for column in range(first, beyond) if start < end else ():
                names[column].append(text[start:end])
    cells = ((" ".join(dict.fromkeys(names[at])), text[start:end]) for at, (start, end) in enumerate(row.cells))
    return "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell) + "."
