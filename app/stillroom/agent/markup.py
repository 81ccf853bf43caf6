"""Keep out of an answer what is none: tool-call markup, a prompt's labels, and an echo of the question."""

from collections.abc import Sequence

from stillroom.knowledge.terms import stems

_OPENINGS = ("<tool_call>", "<|tool_call", "<function=", "[TOOL_CALLS]", "<|python_tag|>")
_BARE_CALLS = ('{"name":', '[{"name":', '{"tool":', '{"type":"function"')


class MarkupFilter:
    """Passes a stream on up to the first markup, holding back whatever might turn out to be its start."""

    def __init__(self) -> None:
        self.found = False
        self._held = ""
        self._begun = False

    def feed(self, piece: str) -> str:
        if self.found:
            return ""
        self._held += piece
        if not self._begun:
            squeezed = "".join(self._held.split()).removeprefix("```json")
            self.found = squeezed.startswith(_BARE_CALLS)
            if self.found or any(start.startswith(squeezed) for start in (*_BARE_CALLS, "```json")):
                return ""
            self._held, self._begun = self._held.lstrip(), True
        text = self._held
        for position in (index for index, character in enumerate(text) if character in "<["):
            rest = text[position:]
            self.found = rest.startswith(_OPENINGS)
            if self.found or any(opening.startswith(rest) for opening in _OPENINGS):
                self._held = rest
                return text[:position]
        self._held = ""
        return text

    def flush(self) -> str:
        return "" if self.found else self._held


class LabelFilter:
    """Drops a prompt's label where the model copies it to the start of a line, and holds back a reply that declines."""

    def __init__(self, labels: Sequence[str], declining: str) -> None:
        self.has_declined = False
        self._labels = labels
        self._declining = declining
        self._held = ""
        self._is_line_start = self._is_first = True

    def feed(self, text: str) -> str:
        passed = ""
        for piece in text.splitlines(keepends=True):
            self._held += piece
            if self._is_line_start:
                for label in self._labels:
                    self._held = self._held.removeprefix(label)
                self._held = self._held.lstrip() if self._is_first else self._held
                awaited = [*self._labels, *([f"{self._declining}\n\n"] if self._is_first and self._declining else [])]
                if any(each.startswith(self._held) for each in awaited):
                    continue
            passed, self._is_line_start = passed + self._held, self._held.endswith("\n")
            self._held, self._is_first = "", False
        return passed

    def flush(self) -> str:
        self.has_declined = bool(self._declining) and self._held.strip().rstrip(".") == self._declining.rstrip(".")
        return "" if self.has_declined else self._held


class EchoFilter:
    """Holds a reply back for as long as it has only the question's words, since it may turn out to be no answer."""

    def __init__(self, question: str) -> None:
        self._asked = set(stems([question])[0])
        self._held, self._is_holding = "", bool(question)

    @property
    def is_an_echo(self) -> bool:
        return self._is_holding and bool(self._held.strip())

    def feed(self, text: str, *, is_last: bool = False) -> str:
        self._held += text
        whole = self._held if is_last else self._held.rpartition(" ")[0]
        self._is_holding = self._is_holding and set(stems([whole])[0]) <= self._asked
        passed, self._held = ("", self._held) if self._is_holding else (self._held, "")
        return passed
