"""Trace the sentences of an answer to those that the model was shown. Small models do not write markers reliably.

A sentence cites a passage that the model was shown only if the passage holds each of its figures, most of its words,
and of the words that it adds to the question, most, and every name. That shows where a statement came from, not that it
was rightly read.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal

from stillroom.core.amounts import IN_PROSE, number_in_prose
from stillroom.core.citation import Passage
from stillroom.core.sentences import sentence_spans
from stillroom.evidence.checking.facts import is_negated
from stillroom.evidence.excerpts import Sentence
from stillroom.evidence.mail.sentences import follows_in_its_thread
from stillroom.knowledge.terms import stems

MIN_NEW_WORDS_FOUND = 0.5
MIN_WORDS_FOUND = 0.6
_MOST_PER_SENTENCE = 3

_CODE = r"```.*?(?:```|\Z)|`[^`\n]+`"
_MARKER = re.compile(rf"({_CODE})| ?\[\^?\d{{1,3}}(?:\s*[,–-]\s*\d{{1,3}})*\](?!\()", re.DOTALL)
_LIST_MARK = re.compile(r"^(?:\d+[.)]|[-*+>])\s")
_FIGURE = re.compile(IN_PROSE)
_NUMBER_WORDS = "two three four five six seven eight nine ten eleven twelve"
# Not "one", which is as often a pronoun.
_SMALL_NUMBERS = {word: str(number) for number, word in enumerate(_NUMBER_WORDS.split(), start=2)}
_FRAMING = "according answer based document excerpt given information mentioned provided says stated text yes"


@dataclass(frozen=True)
class _Content:
    words: frozenset[str]
    figures: frozenset[Decimal]
    names: frozenset[str]


def strip_markers(text: str) -> str:
    """Remove what looks like a citation marker, outside code."""
    return _MARKER.sub(lambda match: match[1] or "", text)


class Attribution:
    def __init__(self, question: str, shown: Sequence[Sentence]) -> None:
        """`shown` has the most relevant sentence first."""
        self._asked, self._framing = _content(question), _content(_FRAMING)
        self._evidence = {sentence: _content(sentence.text) for sentence in shown}

    def support(self, claim: str) -> list[Sentence]:
        content = _content(claim)
        return _support(replace(content, words=content.words - self._framing.words), self._asked, self._evidence)

    def without_source(self, claim: str, passages: Sequence[Passage]) -> tuple[str, Sequence[Passage]]:
        """An ending such as ", as stated in the lease" is not in the lease. It says which passages must bear it out."""
        for comma in re.finditer(", ", claim):
            words = _content(ending := claim[comma.end() :]).words
            if words & self._framing.words and not is_negated(ending):
                name = words - self._framing.words
                if named := [each for each in passages if name <= _content(f"{each.document} {each.heading}").words]:
                    return f"{claim[: comma.start()]}.", named
        return claim, passages


def statement(markdown: str) -> str:
    """A sentence without its formatting."""
    return re.sub(r"\\(?=\W)|[*`]", "", _LIST_MARK.sub("", markdown)).strip("| ")


def statement_spans(answer: str, headings: Iterable[str] = ()) -> Iterator[tuple[int, int]]:
    """Its sentences, other than code, headings, and lines that only lead to a list."""
    fences = [match.span() for match in re.finditer(_CODE, answer, re.DOTALL) if match[0].startswith("```")]
    for start, end in sentence_spans(_unbroken(answer, headings)):
        says_something = re.search(r"\w", text := answer[start:end]) and not (
            text.rstrip("*").endswith(":") or text[0] == "#"
        )
        if says_something and not any(start < last and first < end for first, last in fences):
            yield start, end


def _unbroken(answer: str, headings: Iterable[str]) -> str:
    """Where it quotes a heading such as "6. Termination", that full stop is hidden: it ends no sentence."""
    for heading in headings:
        answer = answer.replace(heading, heading.replace(". ", ", "))
    return answer


def _content(text: str) -> _Content:
    figures = list(map(number_in_prose, _FIGURE.findall(text)))
    text = _FIGURE.sub(lambda match: re.sub(r"[^0-9.]", "", match[0]), text)
    written = re.findall(r"\w+", text)
    plain = " ".join(_SMALL_NUMBERS.get(word.lower(), word) for word in written)
    spelled = [_SMALL_NUMBERS[word.lower()] for word in written if word.lower() in _SMALL_NUMBERS]
    capitalised = " ".join(word for position, word in enumerate(written) if (word[0] if position else word).isupper())
    words, names = map(frozenset, stems([plain, capitalised]))
    return _Content(words, frozenset([*figures, *map(Decimal, spelled)]), names & words)


def _support(claim: _Content, asked: _Content, evidence: dict[Sentence, _Content]) -> list[Sentence]:
    """The fewest sentences that bear the claim out, or none."""
    new = claim.words - asked.words
    missing, figures = set(new or claim.words), set(claim.figures)
    chosen: list[Sentence] = []

    def gain(sentence: Sentence) -> int:
        return len(missing & evidence[sentence].words) + 2 * len(figures & evidence[sentence].figures)

    def merit(sentence: Sentence) -> float:
        on_topic = len((claim.words | asked.words) & evidence[sentence].words)
        return gain(sentence) and gain(sentence) + 0.5 * on_topic + sentence.passage.score

    while evidence and len(chosen) < _MOST_PER_SENTENCE:
        best = max(evidence, key=merit)
        # One stray word in common is no reason to cite a further passage.
        if gain(best) < (2 if chosen and all(best.passage != other.passage for other in chosen) else 1):
            break
        chosen.append(best)
        missing -= _content(best.passage.with_labels).words
        labels = f"{best.passage.document} {best.passage.cited_as} {best.passage.heading}"
        figures -= evidence[best].figures | _content(labels).figures
    found = frozenset[str]().union(*(_content(sentence.passage.with_labels).words for sentence in chosen))
    # A reply seldom says again what it is about.
    answered = (each for each in evidence if any(follows_in_its_thread(own.passage, each.passage) for own in chosen))
    found = found.union(*(evidence[each].words for each in answered))
    borne_out = _share(new, found) >= MIN_NEW_WORDS_FOUND and _share(claim.words, found) >= MIN_WORDS_FOUND
    return chosen if borne_out and not figures and claim.names & new <= found else []


def _share(words: frozenset[str], found: frozenset[str]) -> float:
    return len(words & found) / len(words) if words else 1.0
