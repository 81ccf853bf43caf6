"""The sentences of messages."""

import re
from datetime import datetime

from stillroom.core.citation import Passage
from stillroom.core.mail import HEADER_NAMES, bare_subject, moment_of
from stillroom.evidence.excerpts import Sentence, sentences_of

_HEADERS = re.compile(rf"(?:^(?:{'|'.join(HEADER_NAMES)}): .*\n?)+", re.MULTILINE)


def own_sentences(passage: Passage) -> list[Sentence]:
    """Without a message's headers, which its label has anyway."""
    first = _HEADERS.search(passage.text) if passage.role and not passage.lead else None
    return [each for each in sentences_of(passage) if first is None or each.start >= first.end()]


def thread_of(passage: Passage) -> str:
    return bare_subject(passage.subject).casefold()


def follows_in_its_thread(passage: Passage, other: Passage) -> bool:
    is_one_thread = bool(passage.role and other.role) and thread_of(passage) == thread_of(other)
    return is_one_thread and time_of(passage) > time_of(other)


def time_of(passage: Passage) -> datetime:
    return moment_of(passage.envelope.sent if passage.envelope else "")
