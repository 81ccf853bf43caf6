"""Find the conditions that a question can mean. A small model invents others, so it may choose only among these."""

import itertools
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from pathlib import PurePath

from stillroom.core.structure import Holds, Span
from stillroom.core.text import loosely, shorten
from stillroom.evidence.checking.facts import Fact, Kind, facts_of
from stillroom.evidence.tables.columns import Column, Values
from stillroom.evidence.tables.plan import Condition, Test
from stillroom.knowledge.search.named_documents import proper_spans
from stillroom.knowledge.terms import stems, stop_words, tokens

EMPTY = "empty"
_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[\u3041-\u30fc\u3400-\u9fff]|[^\W_\u3041-\u30fc\u3400-\u9fff]+")
_MOST_WORDS, _LONGEST_VALUE = 200, 60
_COMPARING = (Test.ABOVE, Test.FROM, Test.BELOW, Test.UP_TO)
_OPPOSITE = {Test.IS: Test.IS_NOT, Test.HAS: Test.LACKS}


@dataclass(frozen=True)
class Ties:
    conditions: list[Condition]
    """Those with the longest words of the question first."""
    numbers: list[Fact]
    """Those of the question that are no part of a column's title or of a cell's text."""
    strangers: list[Span]
    """Its proper names that are nowhere in the table."""


def has_words(cell: object, words: object) -> bool:
    return cell is not None and f" {words} " in _spaced(str(cell))


def without_names(question: str, files: Sequence[str]) -> str:
    """Words that name a file are no condition. They are blanked, so that the others keep their places."""
    for name in map(PurePath, files):
        title = r"[\W_]+".join(map(re.escape, _WORD.findall(name.stem)))
        is_plain_word = name.stem.isalpha() and name.stem.islower()  # "refunds" may well be in a cell of refunds.csv.
        named = rf"(?i)(?<!\w){title}(?:{re.escape(name.suffix)}){'' if is_plain_word else '?'}(?!\w)"
        question = re.sub(named, lambda found: " " * len(found[0]), question, count=1) if title else question
    return question


def ties_of(question: str, columns: Sequence[Column], cells: Mapping[str, Values], *, is_sample: bool = False) -> Ties:
    """If the cells are only a sample, any word of the question may be in one of the others."""
    asked = list(itertools.islice(_WORD.finditer(loosely(question)), _MOST_WORDS))
    titles = [span for span, words, _ in _phrases(asked, [each.title for each in columns]) if _is_trimmed(words)]
    title_words = {word for each in stems([column.title for column in columns]) for word in each}
    texts, dated = ([each for each in columns if each.kind is kind] for kind in (Holds.TEXT, Holds.DATE))
    found = [tie for each in texts for tie in _in_texts(question, asked, each, cells[each.name], title_words)]
    found += [tie for each in dated for tie in _in_dates(question, each, cells[each.name])]
    taken = [*titles, *(each.span for each in found if each.span)]
    found = [each for each in found if not _is_within(each.span, taken)]
    numbers = [each for each in facts_of(question) if _numbers(each) and not _is_within((each.start, each.end), taken)]
    for column in (each for each in columns if each.kind is Holds.NUMBER):
        found += _in_numbers(numbers, column, cells[column.name])
    known = [*taken, *((each.start, each.end) for each in facts_of(question) if each.kind is not Kind.NAME)]
    telling, proper = [each.span() for each in asked if each[0] not in stop_words()], proper_spans(question)
    strangers = [each for each in telling if overlaps(each, proper) and not overlaps(each, known)]
    for span, column in itertools.product(telling if is_sample else strangers, texts):
        found.append(Condition(column, Test.HAS, text := question[slice(*span)], (_spaced(text).strip(),), span))
    found.sort(key=lambda each: (not each.is_found, each.span[0] - each.span[1] if each.span else 0))
    in_part = [each for each in found if each.is_found and each.test is Test.HAS]
    unspoken = (each for column in columns for each in _unspoken(column, cells[column.name]))
    found += [each for each in unspoken if not any(_narrows(each, other) for other in in_part)]
    opposites = [replace(each, test=_OPPOSITE[each.test], is_found=False) for each in found if each.test in _OPPOSITE]
    by_name: dict[str, Condition] = {}
    for each in (*found, *opposites):
        by_name.setdefault(str(each), each)
    return Ties(list(by_name.values()), numbers, [] if is_sample else strangers)


def _in_texts(
    question: str, asked: Sequence[re.Match[str]], column: Column, cells: Values, title_words: set[str]
) -> Iterator[Condition]:
    distinct = [each for each in dict.fromkeys(cells) if each]
    for span, words, holders in _phrases(asked, distinct):
        typed, (telling,) = question[slice(*span)], stems([words])
        whole = tuple(each for each in holders if _spaced(each).strip() == words)
        if whole and (telling or (typed in whole and span[0])):  # "No" or "IT" counts only if it is typed so.
            yield Condition(column, Test.IS, shorten(whole[0], _LONGEST_VALUE), whole, span, is_found=True)
        if _is_trimmed(words) and len(whole) < len(holders) and not set(telling) <= title_words:
            yield Condition(column, Test.HAS, typed, (words,), span, is_found=not whole)


def _phrases(asked: Sequence[re.Match[str]], texts: Sequence[str]) -> Iterator[tuple[Span, str, list[str]]]:
    """Each run of the question's words that is in some of the texts: its place, its words there, and those texts."""
    lines = [(each, _spaced(each)) for each in texts]
    vocabulary = {word for _, line in lines for word in line.split()}
    words = [_as_in(vocabulary, each[0]) for each in asked]
    for first in (at for at, word in enumerate(words) if word in vocabulary):
        holders = lines
        for last in range(first, len(words)):
            phrase = " ".join(words[first : last + 1])
            if not (holders := [each for each in holders if f" {phrase} " in each[1]]):
                break
            yield (asked[first].start(), asked[last].end()), phrase, [text for text, _ in holders]


def _as_in(vocabulary: set[str], word: str) -> str:
    """The word itself, or else the form of it that the cells have, as "refund" for "refunds"."""
    if word in vocabulary or word in stop_words() or not word.isalpha():
        return word
    near = sorted(each for each in vocabulary if each.startswith(word[:3]))
    wanted, *found = tokens([word, *near])
    return next((each for each, stem in zip(near, found, strict=True) if stem == wanted), word)


def _in_numbers(numbers: Sequence[Fact], column: Column, cells: Values) -> Iterator[Condition]:
    held = {Decimal(each) for each in set(cells) if each} if numbers else set()
    for fact in numbers:
        for number in _numbers(fact):
            tie = Condition(column, Test.IS, f"{number:f}", (f"{number:f}",), (fact.start, fact.end), number in held)
            yield tie
            yield from (replace(tie, test=test, is_found=False) for test in _COMPARING)


def _numbers(fact: Fact) -> list[Decimal]:
    """With and without its "million", which a table may state in its header."""
    if fact.kind is Kind.ORDINAL:
        return [Decimal(each.removeprefix("#")) for each in fact.parts]
    return sorted(fact.written, reverse=True)


def _in_dates(question: str, column: Column, cells: Values) -> Iterator[Condition]:
    days = {each[:10] for each in set(cells) if each}
    for span, period in _periods(question):
        is_found = "Q" in period or any(period in (day[: len(period)], day[4 : 4 + len(period)]) for day in days)
        tie = Condition(column, Test.IS, question[slice(*span)], (period,), span, is_found)
        yield tie
        yield from (replace(tie, test=test, is_found=False) for test in _COMPARING)


def _periods(question: str) -> Iterator[tuple[Span, str]]:
    """Such as "2024", "2024-Q1", "2024-03" or "2024-03-05", and without their year "-Q1", "-03" or "-03-05"."""
    facts = facts_of(re.sub(r"\b[a-z]", lambda letter: letter[0].upper(), question))
    for fact in facts:
        parts = {each[0]: each[1:] for each in fact.parts}
        if fact.kind in (Kind.YEAR, Kind.DATE) and {"y", "m"} & set(parts) and question[fact.start : fact.end] != "may":
            rest = "".join(f"-{parts[each]:0>2}" for each in "md" if each in parts)
            yield (fact.start, fact.end), parts.get("y", "") + rest
        elif fact.kind is Kind.ORDINAL and (fact.text[0] == "Q" or question[fact.end :].lower().startswith(" quarter")):
            year = next((each for each in facts if each.kind is Kind.YEAR and each.start > fact.start), None)
            yield (fact.start, (year or fact).end), f"{year.text if year else ''}-Q{parts['#']}"


def _unspoken(column: Column, cells: Values) -> Iterator[Condition]:
    """What a question may mean in words of its own: "unpaid" for an empty cell, or "women" for "F"."""
    if None in cells:
        yield Condition(column, Test.IS, EMPTY)
    if column.kind is Holds.NUMBER:
        yield from (Condition(column, test, "0", ("0",)) for test in (Test.IS, Test.ABOVE, Test.BELOW))
    yield from (Condition(column, Test.IS, each, (each,)) for each in column.examples if column.has_few_values)


def _narrows(value: Condition, part: Condition) -> bool:
    """For a question that says "Norway", "Bergen, Norway" would leave out the other towns."""
    return value.column == part.column and has_words(value.text, part.values[0])


def _is_trimmed(words: str) -> bool:
    return not {words.split()[0], words.split()[-1]} & stop_words()


def _spaced(text: str) -> str:
    return f" {' '.join(_WORD.findall(loosely(text)))} "


def _is_within(span: Span | None, others: Sequence[Span]) -> bool:
    return span is not None and any(each != span and each[0] <= span[0] and span[1] <= each[1] for each in others)


def overlaps(span: Span, others: Sequence[Span]) -> bool:
    return any(start < span[1] and span[0] < end for start, end in others)
