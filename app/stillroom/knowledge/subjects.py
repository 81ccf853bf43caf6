"""What gets a row in a table over many documents: a document, a message of a mailbox or a file of an archive."""

from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.principal import Principal
from stillroom.core.structure import PART_SEPARATOR, Member
from stillroom.extract.formats import MAILBOXES, ZIP
from stillroom.knowledge.contents import Contents
from stillroom.knowledge.records import Document

_COLLECTIONS = (*MAILBOXES, ZIP.name)


@dataclass(frozen=True, slots=True)
class Subject:
    document: Document
    member: Member | None = None

    @property
    def part(self) -> str:
        return self.member.part if self.member else ""

    @property
    def envelope(self) -> str:
        """A message's subject, sender and date, which stay the same while its mailbox changes. Empty for a file."""
        if (member := self.member) is None or self.document.kind not in MAILBOXES:
            return ""
        return ", ".join(filter(None, (member.title, member.author, member.date)))

    @property
    def name(self) -> str:
        return PART_SEPARATOR.join(filter(None, (self.document.name, self.envelope or self.part)))


def subjects_of(contents: Contents, principal: Principal, documents: Sequence[Document]) -> list[Subject]:
    """An attachment counts with its message."""
    collections = [each for each in documents if each.kind in _COLLECTIONS]
    members: dict[str, list[Member]] = {}
    for source in {each.source_id for each in collections}:
        members |= contents.members(principal, source, [each.id for each in collections if each.source_id == source])
    subjects = []
    for document in documents:
        parts = {each.part for each in members.get(document.id, ())}
        outermost = [each for each in members.get(document.id, ()) if not _is_in_any(each.part, parts)]
        subjects += [Subject(document, each) for each in outermost] or [Subject(document)]
    return subjects


def _is_in_any(part: str, parts: set[str]) -> bool:
    names = part.split(PART_SEPARATOR)
    return any(PART_SEPARATOR.join(names[:count]) in parts for count in range(1, len(names)))
