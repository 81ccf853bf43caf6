"""Tell which quotes and signatures only repeat what a document has elsewhere. Those are kept, and not searched."""

import hashlib
import re
from collections import defaultdict

from stillroom.core.mail import MailRole, bare_subject

_ADDED_BY_PROGRAMS = re.compile(r"<[^<>\s]{1,2000}>|\[(?:image|cid):[^\]]{1,200}\]")


class Repeats:
    def __init__(self) -> None:
        self._originals: set[str] = set()
        self._threads: dict[str, list[str]] = defaultdict(list)
        self._copies: list[tuple[str, str, str, str]] = []
        self._paragraphs: set[tuple[str, str]] = set()

    def note(self, part: str, role: MailRole, subject: str, text: str) -> str:
        """Return the digest of its words. `subject` is that of the message that it stands in."""
        words = _words(text)
        digest = hashlib.sha256(words.encode()).hexdigest()[:24]
        if role is MailRole.MESSAGE:
            self._originals.add(digest)
            self._threads[bare_subject(subject)].append(words)
        else:
            thread = bare_subject(subject) if role is MailRole.QUOTE else ""
            self._copies.append((part, digest, thread, "" if digest in self._originals else words))
        return digest

    def has_written(self, sender: str, paragraph: str) -> bool:
        """In an earlier call."""
        known = (key := (sender, _words(paragraph))) in self._paragraphs
        self._paragraphs.add(key)
        return known

    def parts(self) -> set[str]:
        """Of several copies without an original, the first stands for it."""
        threads = {subject: "\n".join(texts) for subject, texts in self._threads.items() if subject}
        seen, repeated = set(self._originals), set()
        for part, digest, thread, words in self._copies:
            if digest in seen or words in threads.get(thread, ""):
                repeated.add(part)
            seen.add(digest)
        return repeated


def _words(text: str) -> str:
    """However a mail program has wrapped, indented or formatted them."""
    words = re.findall(r"[^\W_]+", _ADDED_BY_PROGRAMS.sub(" ", text).casefold())
    return f" {' '.join(words)} "
