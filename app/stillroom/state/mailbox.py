"""The list of a mailbox's messages, as the reader shows it."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from stillroom.core.mail import names_in
from stillroom.core.principal import Principal
from stillroom.core.text import counted
from stillroom.knowledge.mail import Message, in_threads
from stillroom.workspace import Workspace


@dataclass(frozen=True, slots=True)
class Line:
    message: Message
    is_a_reply: bool = False

    @property
    def id(self) -> tuple[str, str]:
        return self.message.id

    @property
    def sent(self) -> str:
        """By the sender's clock, as a citation has it."""
        return self.message.member.envelope.sent[:16].replace("T", " ")

    @property
    def sender(self) -> str:
        return names_in(self.message.member.envelope.sender)

    @property
    def recipients(self) -> str:
        envelope = self.message.member.envelope
        return names_in(f"{envelope.to}; {envelope.cc}")

    @property
    def subject(self) -> str:
        return f"{'    ↳ ' if self.is_a_reply else ''}{self.message.subject}"


@dataclass(frozen=True)
class Listing:
    lines: list[Line]
    status: str


@dataclass(frozen=True)
class Mailbox:
    messages: Sequence[Message] = ()
    """The oldest first."""

    @cached_property
    def threads(self) -> list[list[Message]]:
        """Of all messages, since one that a filter leaves out may be what ties two others."""
        return in_threads(self.messages)


def listing_of(workspace: Workspace, user: Principal, mailbox: Mailbox, query: str, *, as_threads: bool) -> Listing:
    """The latest message first, or the thread that has it."""
    found, status = mailbox.messages, counted(len(mailbox.messages), "message")
    threads = mailbox.threads if as_threads else []
    if query.strip():
        found = workspace.mail.matching(user, found, query)
        wanted, status = set(map(id, found)), f"{len(found):,} of {status}"
        threads = [own for thread in threads if (own := [each for each in thread if id(each) in wanted])]
    if not as_threads:
        return Listing([Line(each) for each in reversed(found)], status)
    lines = [Line(each, at > 0) for thread in threads for at, each in enumerate(thread)]
    return Listing(lines, f"{status}, {counted(len(threads), 'thread')}")
