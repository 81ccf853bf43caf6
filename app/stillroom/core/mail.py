"""What is known of a message besides its words."""

import re
from dataclasses import dataclass
from datetime import UTC, datetime
from enum import StrEnum

HEADER_NAMES = ("From", "To", "Cc", "Bcc", "Date")
"""These head a message in its document's text."""

_PERSON = re.compile(r"""\s*("[^"]*"|[^,;<]*(?:,[^,;<@]*(?=<))?)\s*(?:<([^>]*)>?)?\s*[,;]?""")
_PREFIXES = re.compile(r"^(?:\s*[^\W\d]{1,3}(?:\[\d+\])? ?:)+")
"""Such as "Re:", "Fwd:" and "AW:"."""


class MailRole(StrEnum):
    NONE = ""
    MESSAGE = "message"
    QUOTE = "quote"
    """An earlier message, or a part of one, as a later one repeats it."""
    SIGNATURE = "signature"


@dataclass(frozen=True, slots=True)
class Envelope:
    sender: str = ""
    to: str = ""
    cc: str = ""
    """With those in Bcc."""
    sent: str = ""
    """In ISO form, by the sender's clock."""
    ids: str = ""
    """Its Message-ID and those that it refers to, with spaces between them."""


def people_in(header: str) -> list[tuple[str, str]]:
    """Each name with its address, of which either may be missing. Unlike the standard's parser, it drops nobody."""
    found = []
    for written, address in _PERSON.findall(header.replace("[mailto:", "<").replace("]", ">")):
        name = written.strip("\"' ")
        if name or address:
            found.append(("", name) if "@" in name and not address else (name, address))
    return found


def names_in(header: str) -> str:
    return ", ".join(name or address for name, address in people_in(header))


def bare_subject(subject: str) -> str:
    return _PREFIXES.sub("", subject).strip()


def moment_of(sent: str) -> datetime:
    """For putting in order. A time without a zone counts as UTC, and no time as the earliest."""
    moment = datetime.fromisoformat(sent) if sent else datetime.min
    return moment if moment.tzinfo else moment.replace(tzinfo=UTC)
