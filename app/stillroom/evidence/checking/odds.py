"""When the chat model's own odds for what it has chosen are reason for a warning."""

UNSURE = "The model was unsure how to read the question. See whether this is what you asked."
_SURE_ENOUGH = 1 / 3


def is_unsure(odds: float | None) -> bool:
    return odds is not None and odds < _SURE_ENOUGH
