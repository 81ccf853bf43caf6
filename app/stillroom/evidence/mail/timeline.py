"""Dated events from passages. Each is in its document's own words, and code works out its day."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date, timedelta

from stillroom.core.citation import Passage
from stillroom.core.dates import MONTHS
from stillroom.core.mail import MailRole
from stillroom.core.periods import period_of
from stillroom.evidence.checking.facts import Kind, facts_of
from stillroom.evidence.excerpts import Sentence, within
from stillroom.evidence.mail.sentences import own_sentences, time_of

_WEEKDAYS = "monday tuesday wednesday thursday friday saturday sunday".split()
_NEAR = {"the day before yesterday": -2, "the day after tomorrow": 2, "yesterday": -1, "last night": -1, "tomorrow": 1}
_COUNTS = "a two three four five six seven eight nine ten".split()
_RELATIVE = re.compile(
    rf"\b(?:(?P<near>{'|'.join(_NEAR)})|(?P<way>last|next) (?P<weekday>{'|'.join(_WEEKDAYS)})"
    rf"|(?P<count>[0-9]{{1,2}}|{'|'.join(_COUNTS)}) (?P<unit>day|week)s? ago)\b",
    re.IGNORECASE | re.ASCII,
)
_IN_FIGURES = re.compile(r"\b[0-9]{1,2}[./][0-9]{1,2}[./][0-9]{4}\b")
_GIST_CHARACTERS, _GREETING_WORDS = 220, 3


@dataclass(frozen=True)
class Event:
    day: str
    """In ISO form, as far as it is known: perhaps only a month."""
    sentences: tuple[Sentence, ...]
    dated_by: str
    """How its day was found."""


def events_in(passages: Sequence[Passage]) -> list[Event]:
    """The earliest first. A sentence that names a day is one, and so are a message's opening words, on its own day."""
    events = []
    for passage in (each for each in passages if each.role is not MailRole.SIGNATURE):
        sentences = [each for each in own_sentences(passage) if not (each.row and each.row.is_header)]
        dated = [Event(day, (each,), how) for each in sentences for day, how in _days_in(each)]
        rest = [each for each in sentences if _says_something(each) and all(each not in e.sentences for e in dated)]
        if passage.role and passage.part_date and rest and not passage.lead:
            events.append(Event(passage.part_date, tuple(within(rest, _GIST_CHARACTERS)), "Sent that day"))
        events += dated
    distinct = {(each.day, each.sentences[0].text): each for each in reversed(events)}.values()
    return sorted(distinct, key=lambda each: (each.day, time_of(each.sentences[0].passage), each.sentences[0].place))


def _says_something(sentence: Sentence) -> bool:
    """A greeting or a name below the text ends with no full stop."""
    return sentence.text.endswith((".", "?", "!", "。")) or len(sentence.text.split()) > 3 * _GREETING_WORDS


def _days_in(sentence: Sentence) -> Iterator[tuple[str, str]]:
    """Only a message is dated surely enough for "yesterday". A file's own date may be when it was scanned."""
    passage, text = sentence.passage, sentence.text
    written = date.fromisoformat(passage.part_date) if passage.role and passage.part_date else None
    named = [each.text for each in facts_of(text) if each.kind is Kind.DATE]
    for words in [*named, *_IN_FIGURES.findall(text)]:
        if (period := period_of(words)) and period.has_year:
            yield period.first.isoformat()[: 10 if period.first == period.last else 7], "As written"
        elif period and written and words.lower() not in MONTHS and (day := _nearest(period.first, written)):
            yield day.isoformat(), f"“{words}”, written on {written}"
    for found in _RELATIVE.finditer(text) if written else ():
        assert written
        yield (written + timedelta(_days_after(found, written))).isoformat(), f"“{found[0]}”, written on {written}"


def _nearest(day: date, written: date) -> date | None:
    years = (written.year + step for step in (-1, 0, 1))
    possible = (each.first for year in years if (each := period_of(f"{year}-{day:%m-%d}")))
    return min(possible, key=lambda each: abs(each - written), default=None)


def _days_after(found: re.Match[str], written: date) -> int:
    if found["near"]:
        return _NEAR[found["near"].lower()]
    if found["weekday"]:
        ahead = (_WEEKDAYS.index(found["weekday"].lower()) - written.weekday()) % 7
        return ahead - 7 if found["way"].lower() == "last" else ahead or 7
    count = int(found["count"]) if found["count"].isdigit() else _COUNTS.index(found["count"].lower()) + 1
    return -count * (7 if found["unit"].lower() == "week" else 1)
