"""Put one line of text after another, and tell a hyphen that belongs to a word from one that only ends a line."""

import re
from collections.abc import Container, Iterable

from stillroom.extract.lines import Line

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_BROKEN = re.compile(r"([^\W\d_]+)[-‐]$")
_UNSPACED = re.compile(r"[\u0e00-\u0e7f\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")
_ALWAYS_APART = {"non", "self", "ex", "anti", "quasi"}
_BEFORE_A_SECOND_HALF = {"and", "or", "und", "oder"}


class Joiner:
    """For one document. It learns that document's words as it goes."""

    def __init__(self, known_words: Container[str]) -> None:
        self._known = known_words
        self._words: set[str] = set()

    def learn(self, lines: Iterable[Line]) -> None:
        after_a_break = False
        for line in lines:
            words, broken = _WORD.findall(line.text.lower()), line.text.endswith(("-", "‐", "\xad"))
            self._words.update(words[after_a_break : len(words) - broken])
            after_a_break = broken

    def join(self, text: str, line: str, *, short: bool = False) -> str:
        """`short` says that the text's last line ends well before the margin."""
        if not (text and line):
            return text + line
        if text.endswith("\xad"):
            return text[:-1] + line
        if (head := _BROKEN.search(text[-40:])) and (tail := _WORD.match(line)):
            if (
                tail[0] in _BEFORE_A_SECOND_HALF
                and head[1].lower() + tail[0] not in self._known
                and line[tail.end() :][:1] == " "
            ):
                return f"{text} {line}"  # As in "short- and long-term".
            return text[: None if self._is_compound(head[1], tail[0]) else -1] + line
        if short:
            return f"{text}\n{line}"
        return text + line if _UNSPACED.match(text[-1] + line[0]) or re.match(r"\w-", text[-2:]) else f"{text} {line}"

    def _is_compound(self, head: str, tail: str) -> bool:
        """The rest of the document decides, and failing that, whether the halves are words and the whole is not."""
        if (whole := (head + tail).lower()) in self._words:
            return False
        if head.isupper() != tail[0].isupper() or f"{head}-{tail}".lower() in self._words or "-" in tail:
            return True
        first, second = (len(w) > 3 and (w in self._words or w in self._known) for w in (head.lower(), tail.lower()))
        return whole not in self._known and (first or head.lower() in _ALWAYS_APART) and second
