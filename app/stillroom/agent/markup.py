"""Keep a model's own tool-call markup out of an answer."""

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
