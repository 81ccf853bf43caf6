"""Narrow a search to some of the documents."""

import functools
import re
from dataclasses import dataclass
from datetime import date

from stillroom.core.errors import InvalidInput
from stillroom.core.mail import Envelope, bare_subject, people_in
from stillroom.core.text import loosely
from stillroom.extract.formats import FORMATS


@dataclass(frozen=True)
class Filters:
    """A message of a mailbox, an attachment or a file in an archive goes by its own name, type, date and author too."""

    name: str = ""
    """A part of the file name, in any letter case."""
    kinds: tuple[str, ...] = ()
    """Names of formats, such as "PDF", in any letter case."""
    since: date | None = None
    until: date | None = None
    """Both days count. A document goes by its own date, or if it has none, by the day it was added."""
    documents: tuple[str, ...] = ()
    """The ids of the only ones."""
    author: str = ""
    """A part of the author's or the sender's name, in any letter case."""
    part: str = ""
    """The name of the only member, which counts with all that is attached to it."""
    senders: tuple[str, ...] = ()
    recipients: tuple[str, ...] = ()
    copied: tuple[str, ...] = ()
    """Each has words of a name or an address. A message needs one of the senders, and all of the others."""
    subject: str = ""
    """A part of a message's."""
    season: tuple[str, str] | None = None
    """The first and the last day in any year, as MM-DD. It may reach over New Year."""

    def __post_init__(self) -> None:
        names = [format.name for format in FORMATS]
        for kind in self.kinds:
            if kind.lower() not in map(str.lower, names):
                raise InvalidInput(f"There is no type “{kind}”. The types are: {', '.join(names)}.")

    @property
    def is_of_mail(self) -> bool:
        return bool(self.senders or self.recipients or self.copied or self.subject)

    def admits_mail(self, envelope: Envelope, subject: str) -> bool:
        return (
            (not self.senders or any(is_among(each, envelope.sender) for each in self.senders))
            and all(is_among(each, envelope.to) for each in self.recipients)
            and all(is_among(each, envelope.cc) for each in self.copied)
            and (not self.subject or loosely(bare_subject(self.subject)) in loosely(subject))
        )

    def admits_day(self, day: str | None) -> bool:
        """`day` is in ISO form."""
        if not day:
            return not (self.since or self.until or self.season)
        first, last = self.season or ("01-01", "12-31")
        is_in_season = first <= day[5:] <= last if first <= last else not last < day[5:] < first
        return is_in_season and str(self.since or day) <= day <= str(self.until or day)


def is_among(person: str, header: str) -> bool:
    """By whole words, so that Ann is not Joanna."""
    wanted = _words(person)
    is_possible = bool(wanted) and wanted <= _words(header)
    return is_possible and any(wanted <= _words(" ".join(each)) for each in people_in(header))


@functools.lru_cache(20_000)
def _words(text: str) -> frozenset[str]:
    return frozenset(re.findall(r"[^\W_]+", loosely(text)))
