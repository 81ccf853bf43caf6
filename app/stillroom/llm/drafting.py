"""Write several tokens in one step where the model copies from its prompt. Used in a child process.

A processor reads four tokens in little more time than it writes one. So the tokens that followed the same words
earlier are read along with each new token, and are kept for as long as the model itself chooses them.
"""

from collections.abc import Sequence

from stillroom.llm.context import Context

_GUESSED = 3
_MATCHES = (4, 3, 2)
"""How many of the last tokens must have stood together before. A longer match is tried first."""


class Drafter:
    def __init__(self, context: Context, *, guesses: bool) -> None:
        """A model that cannot forget a wrong guess makes none."""
        self._context = context
        self._most = _GUESSED if guesses else 0
        self._unconfirmed: list[int] = []

    @property
    def place(self) -> int:
        """Of the logits for the next token, counted from the end."""
        return -1 - len(self._unconfirmed)

    def append(self, tokens: Sequence[int]) -> None:
        """The model has chosen these."""
        context = self._context
        if list(tokens) == self._unconfirmed[:1]:
            del self._unconfirmed[0]
            return
        if self._unconfirmed:
            context.keep(len(context.tokens) - len(self._unconfirmed))
        most = min(self._most, context.size - len(context.tokens) - len(tokens))
        self._unconfirmed = guess([*context.tokens, *tokens], most) if most > 0 else []
        context.append([*tokens, *self._unconfirmed], 1 + len(self._unconfirmed))


def guess(tokens: Sequence[int], count: int) -> list[int]:
    """What came after the last of these tokens when they last stood together."""
    ends = [at + 1 for at in range(len(tokens) - count - 1, -1, -1) if tokens[at] == tokens[-1]]
    for length in _MATCHES:
        for end in ends:
            if end >= length and tokens[end - length : end] == tokens[-length:]:
                return list(tokens[end : end + count])
    return []
