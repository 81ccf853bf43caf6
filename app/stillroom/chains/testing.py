"""Whether an output is what a test case expects."""

import re
from dataclasses import dataclass
from typing import Any

from stillroom.chains.definition import Case
from stillroom.chains.messages import parts_of
from stillroom.chains.runs import Run
from stillroom.core.text import fold, one_line
from stillroom.tools.tool import ToolResult, ToolStatus


@dataclass(frozen=True)
class Trial:
    case: Case
    result: ToolResult
    run: Run | None
    """None if it was refused before it began."""

    @property
    def passed(self) -> bool:
        if self.result.status is not ToolStatus.OK or self.run is None:
            return False
        expected, output = self.case.expected, self.run.output
        if isinstance(expected, str) and (parts := parts_of(output)):
            output = "\n".join(part.as_markdown() for part in parts)
        return expected is None or fits(expected, output)


def fits(expected: Any, found: Any) -> bool:
    """A model's words vary, so text need only be contained, whatever its case. An object may have further keys."""
    if isinstance(expected, str):
        return isinstance(found, str) and _holds(fold(one_line(found)), fold(one_line(expected)))
    if isinstance(expected, dict):
        return isinstance(found, dict) and all(
            key in found and fits(each, found[key]) for key, each in expected.items()
        )
    if isinstance(expected, list):
        return isinstance(found, list) and len(found) == len(expected) and all(map(fits, expected, found))
    return bool(expected == found) and isinstance(expected, bool) == isinstance(found, bool)


def _holds(text: str, words: str) -> bool:
    """As whole words, so that 7 is not found in 72."""
    start, end = (bool(re.match("[a-z0-9]", each)) for each in (words[:1], words[-1:]))
    pattern = r"(?<![a-z0-9])(?<!\d[.,])" * start + re.escape(words) + r"(?![a-z0-9]|[.,]\d)" * end
    return bool(re.search(pattern, text)) if words else not text
