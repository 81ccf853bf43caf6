"""Narrow a search to some of the documents."""

from dataclasses import dataclass
from datetime import date

from stillroom.core.errors import InvalidInput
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

    def __post_init__(self) -> None:
        names = [format.name for format in FORMATS]
        for kind in self.kinds:
            if kind.lower() not in map(str.lower, names):
                raise InvalidInput(f"There is no type “{kind}”. The types are: {', '.join(names)}.")
