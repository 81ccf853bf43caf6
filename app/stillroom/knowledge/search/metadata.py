"""Find documents by what is known about them: free text, and `key:value`."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import PurePath

from stillroom.core.errors import InvalidInput
from stillroom.core.structure import Member
from stillroom.core.text import loosely, shorten
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.terms import stop_words


@dataclass(frozen=True)
class Key:
    description: str
    read: Callable[[Source, Document], object]
    ordered: bool = False
    """Whether its value may follow < or >."""


KEYS = {
    "name": Key("The file name", lambda _, d: d.name),
    "part": Key("The name of a message, an attachment, or a file in an archive", lambda _, d: None),
    "title": Key("The title that the file states", lambda _, d: d.title),
    "author": Key("Its author or sender", lambda _, d: d.author),
    "type": Key("The format", lambda _, d: d.kind),
    "source": Key("The source that holds it", lambda s, _: s.name),
    "folder": Key("Where it was added from", lambda _, d: d.path and PurePath(d.path).parent),
    "date": Key("Its own date, as YYYY-MM-DD", lambda _, d: d.date, ordered=True),
    "added": Key("The day it was added", lambda _, d: date.fromtimestamp(d.added), ordered=True),
    "pages": Key("How many pages it has", lambda _, d: d.pages, ordered=True),
    "status": Key("Such as ready or failed", lambda _, d: d.status),
    "hash": Key("The SHA-256 of the file", lambda _, d: d.sha256),
}
_FREE_TEXT = ("name", "part", "title", "author", "type", "source", "folder", "date")
_PART = re.compile(r'(?:([A-Za-z]{2,}):\s*)?(?:"([^"]*)"|(\S+))')


def describe(source: Source, document: Document, member: Member | None = None) -> dict[str, str]:
    """A member has its own title, author, type and date, and shares the rest with its document."""
    if member:
        document = replace(
            document, title=member.title, author=member.author, kind=member.kind, date=member.date, pages=None
        )
    facts = {name: str(value) for name, key in KEYS.items() if (value := key.read(source, document))}
    return facts | {"part": member.part} if member else facts


def condition(query: str) -> Callable[[dict[str, str]], bool]:
    """Every part of the query must hold."""
    parts = [(name.lower(), loosely(quoted or bare)) for name, quoted, bare in _PART.findall(query)]
    if unknown := next((name for name, _ in parts if name and name not in KEYS), None):
        raise InvalidInput(f"There is no key “{shorten(unknown, 40)}”. The keys are: {', '.join(KEYS)}.")
    parts = [(name, wanted) for name, wanted in parts if name or wanted not in stop_words()] or parts

    def fits(facts: dict[str, str]) -> bool:
        return all(
            any(
                _holds(each, loosely(facts[each]), wanted) for each in ([name] if name else _FREE_TEXT) if each in facts
            )
            for name, wanted in parts
        )

    return fits


def _holds(name: str, value: str, wanted: str) -> bool:
    if not KEYS[name].ordered:
        return wanted in value
    bound = wanted.lstrip("<>=")
    # A date is compared as far as it is given, so that >2023 begins with 2024.
    ours, theirs = (value.zfill(12), bound.zfill(12)) if name == "pages" else (value[: len(bound)], bound)
    return ("<" if ours < theirs else ">" if ours > theirs else "=") in (wanted.removesuffix(bound) or "=")
