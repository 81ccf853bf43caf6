"""Find the lines of a text that match a pattern. This is a service in a child process, since a regular expression can
take for ever."""

import re
import threading
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.errors import InvalidInput
from stillroom.core.text import loosely

_AROUND = 200


@dataclass(frozen=True)
class Line:
    number: int
    offset: int
    """Of its first match, in the whole text."""
    text: str
    before: list[str]
    after: list[str]


class LineMatcher:
    def __init__(self, cancelled: threading.Event, query: str, regex: bool, before: int, after: int) -> None:
        self._regex, self._before, self._after = regex, before, after
        literal = r"[^\S\n]+".join(map(re.escape, loosely(query).split()))
        try:
            self._pattern = re.compile(query if regex else literal, re.IGNORECASE)
        except (re.error, OverflowError, RecursionError) as error:
            raise InvalidInput(f"That is not a regular expression: {error}.") from None

    def match(self, texts: Sequence[str], most: int) -> list[tuple[int, list[Line]]]:
        """For each text, how many lines match, and the first of them, up to `most` in all."""
        results = []
        for text in texts:
            results.append(result := self._match(text, most))
            most -= len(result[1])
        return results

    def _match(self, text: str, most: int) -> tuple[int, list[Line]]:
        searched = text if self._regex else loosely(text)
        if not (self._regex or self._pattern.search(searched)):
            return 0, []
        lines, count, found, offset = text.split("\n"), 0, list[Line](), 0
        for index, line in enumerate(searched.split("\n")):
            if line and (match := self._pattern.search(line)):
                count += 1
                if len(found) < most:
                    before = _nearest(lines[max(0, index - 2 * self._before) : index][::-1], self._before)[::-1]
                    after = _nearest(lines[index + 1 : index + 1 + 2 * self._after], self._after)
                    shown = _around(lines[index], match.start())
                    found.append(Line(index + 1, offset + match.start(), shown, before, after))
            offset += len(line) + 1
        return count, found


def _nearest(lines: list[str], count: int) -> list[str]:
    """Without the empty ones that lie between paragraphs."""
    return [_around(line, 0) for line in lines if line.strip()][:count]


def _around(line: str, at: int) -> str:
    start = max(0, at - _AROUND)
    end = start + 2 * _AROUND
    return f"{'…' * (start > 0)}{line[start:end]}{'…' * (end < len(line))}"
