"""Tell a reasoning model's thinking from its reply, as the text arrives."""

from collections.abc import Iterator

from stillroom.llm.model import Thought

MARKERS = {"<think>": "</think>", "<|channel>thought": "<channel|>", "[THINK]": "[/THINK]"}


def open_thought(prompt: str) -> str | None:
    """The marker that would close it, if the prompt ends by opening one."""
    return next((closing for opening, closing in MARKERS.items() if prompt.rstrip().endswith(opening)), None)


class ThoughtSplitter:
    """A thought comes before any of the reply. Whatever might be the start of a marker is held back."""

    def __init__(self, closing: str | None = None) -> None:
        self.closing = closing
        """Set while a thought is open."""
        self._replying = False
        self._held = ""

    def feed(self, piece: str) -> Iterator[str | Thought]:
        text, self._held = self._held + piece, ""
        while text and not self._replying:
            if self.closing:
                thought, closed, text = text.partition(self.closing)
                if closed:
                    self.closing = None
                else:
                    ends = (thought[-size:] for size in range(len(self.closing) - 1, 0, -1))
                    self._held = next(filter(self.closing.startswith, ends), "")
                if thought := thought.removesuffix(self._held):
                    yield Thought(thought)
            elif opening := next(filter(text.lstrip().startswith, MARKERS), None):
                self.closing, text = MARKERS[opening], text.lstrip().removeprefix(opening)
            elif any(opening.startswith(text.lstrip()) for opening in MARKERS):
                self._held, text = text, ""
            else:
                self._replying = True
        if text:
            yield text

    def flush(self) -> Iterator[str | Thought]:
        if self._held:
            yield Thought(self._held) if self.closing else self._held
