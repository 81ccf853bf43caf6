"""Split a message's text into what its sender says, and what it quotes of whom."""

import functools
import itertools
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime

import quotequail

from stillroom.core.dates import date_readings

_DEEPEST = 100
"""What lies deeper in the history stays with the quote that it is in."""
_LANGUAGES = ["en", "de", "fr", "es", "nl", "pt", "sv", "ru"]
"""Those in which quotequail knows the lines that introduce a quote."""
_SIGN = re.compile(r"^> ?", re.MULTILINE)
_GAP_IN_A_QUOTE = re.compile(r"^(>.*\n)\n(?=>)", re.MULTILINE)
_OVERFLOW = re.compile(r"^(>.{60,}[^\s.?!:]) *\n(?!>)(\S+(?: \S+){0,2} ?)$(?=\n>)", re.MULTILINE)
"""The last words of a quoted line, which a mail program has wrapped onto a line without the sign."""
_AFTER_THE_TIME = re.compile(r"(.*\d:\d\d(?:\s?[AaPp]\.?[Mm]\b\.?)?),?\s+(.+)")
_WRAPPED_AT = range(55, 81)
_OWN_LINE = re.compile(r"\s|[-*•]\s|\(?\w{1,3}[.)]\s|.*(?:\t|\S {3})")
"""An indented line, an item of a list, or a row of a table."""

Headers = Mapping[str, str]


@dataclass(frozen=True)
class Saying:
    text: str
    quoted_from: Headers | None
    """None for the sender's own words. It is empty if the message does not say whom it quotes."""


def sayings(text: str) -> list[Saying]:
    """In the order of the text. An earlier quote within a quote follows it."""
    text = _GAP_IN_A_QUOTE.sub(r"\1>\n", _OVERFLOW.sub(r"\1 \2", text))
    return [each for each in _split(text, None, {}, 0) if each.text.strip()]


def unwrapped(text: str) -> str:
    """A line goes on in the next if that one's first word would not have fitted on it."""
    lines = [line.rstrip() for line in text.split("\n")]
    if (width := max((len(line) for line in lines if " " in line), default=0)) not in _WRAPPED_AT:
        return text
    pieces = lines[:1]
    for before, line in itertools.pairwise(lines):
        goes_on = line and not _OWN_LINE.match(line)
        pieces += [" " if goes_on and before and len(before) + 1 + len(line.split()[0]) > width else "\n", line]
    return "".join(pieces)


@functools.lru_cache(10_000)
def time_written(text: str) -> datetime | None:
    """As a mail program writes it above a quote. None for one such as 3/4/2024, which can be read in two ways."""
    import dateparser

    figures = re.search(r"\d{1,2}[-/.]\d{1,2}[-/.]\d{2,4}", text) if not re.search(r"\d{4}[-/]", text) else None
    if figures:
        days = set(date_readings(figures[0]).values())
        return datetime.fromisoformat(days.pop()) if len(days) == 1 else None
    return dateparser.parse(text[:80], languages=_LANGUAGES, settings={"STRICT_PARSING": True}) if text else None


def _split(text: str, speaker: Headers | None, answered: Headers, depth: int) -> Iterator[Saying]:
    """`answered` is whom a quote without an introduction is from, as in a reply between the lines."""
    if depth >= _DEEPEST:
        yield Saying(text, speaker)
        return
    found = quotequail.unwrap(text) or {}
    if headers := _headers(found):
        top = found.get("text_top", "")
        yield from _by_signs(top, speaker, answered, depth)
        yield Saying(_passed_over(text, top) if found["type"] == "reply" else "", speaker)
        yield from _split(found.get("text", ""), headers, {}, depth + 1)
        yield from _split(found.get("text_bottom", ""), speaker, headers, depth + 1)
    elif found.get("type") == "forward" and (rest := found.get("text")) and (at := text.rfind(rest)) > 0:
        yield from _by_signs(text[:at], speaker, answered, depth)  # A rule, or lines that only look like headers.
        yield from _split(text[at:], speaker, answered, depth + 1)
    else:
        yield from _by_signs(text, speaker, answered, depth)


def _by_signs(text: str, speaker: Headers | None, answered: Headers, depth: int) -> Iterator[Saying]:
    for is_quoted, lines in itertools.groupby(text.split("\n"), lambda line: line.startswith(">")):
        run = "\n".join(lines)
        yield from _split(_SIGN.sub("", run), answered, {}, depth + 1) if is_quoted else [Saying(run, speaker)]


def _passed_over(text: str, top: str) -> str:
    """quotequail drops what stands between "wrote:" and the first quoted line."""
    after = re.split(r":[ \t]*\n", text.strip()[len(top) :], maxsplit=1)[-1]
    before_the_quote, *quote = re.split(r"(?m)^>", after, maxsplit=1)
    is_dropped = quote and (quotequail.unwrap(f"{before_the_quote}>\n>\n> x") or {}).get("type") == "quote"
    return before_the_quote if is_dropped else ""


def _headers(found: Headers) -> Headers:
    """Nothing, unless they are a message's. "From: Oslo" and "To: Rome" are a journey."""
    sender, day = found.get("from", ""), found.get("date", "")
    if found.get("type") == "reply" and ":" in sender and (split := _AFTER_THE_TIME.match(f"{day}, {sender}")):
        day, sender = split.groups()
    is_a_reply = found.get("type") == "reply" and ("@" in sender or any(map(str.isdigit, day)))
    if not (sender and (is_a_reply or "@" in sender or (day and "subject" in found))):
        return {}
    return {"from": sender, "date": day} | {name: found[name] for name in ("to", "cc", "subject") if name in found}
