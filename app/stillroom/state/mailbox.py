"""The list of a mailbox's messages, as the reader shows it."""

from collections.abc import Sequence
from dataclasses import dataclass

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


def listing_of(
    workspace: Workspace, user: Principal, messages: Sequence[Message], query: str, *, as_threads: bool
) -> Listing:
    """The latest message first, or the thread that has it."""
    found = workspace.mail.matching(user, messages, query) if query.strip() else messages
    status = (f"{len(found):,} of " if query.strip() else "") + counted(len(messages), "message")
    if not as_threads:
        return Listing([Line(each) for each in reversed(found)], status)
    wanted = {each.id for each in found}  # A message that is left out may be what ties two others.
    threads = [own for thread in in_threads(messages) if (own := [each for each in thread if each.id in wanted])]
    lines = [Line(each, at > 0) for thread in threads for at, each in enumerate(thread)]
    return Listing(lines, f"{status}, {counted(len(threads), 'thread')}")
