"""Notices that something was written, so that views can refresh."""

from collections.abc import Callable
from enum import Enum, auto


class Topic(Enum):
    LIBRARY = auto()
    CHATS = auto()
    MODELS = auto()
    PRIVACY = auto()
    CONTACTS = auto()
    TOOLS = auto()
    CHAINS = auto()
    """Their drafts and runs."""
    AGENTS = auto()
    """Or skills."""
    TEAM = auto()
    """Which team the user is in, whether its server answers, or its people."""
    REVIEWS = auto()
    NOTES = auto()
    """Or tags."""
    DELETIONS = auto()
    """Of documents."""


class Changes:
    """Listeners run on the writer's thread, after the commit, and must return at once."""

    def __init__(self) -> None:
        self._listeners: list[Callable[[Topic], None]] = []

    def subscribe(self, listener: Callable[[Topic], None]) -> Callable[[], None]:
        """Return the function that ends the subscription."""
        self._listeners.append(listener)
        return lambda: self._listeners.remove(listener)

    def publish(self, *topics: Topic) -> None:
        for listener in tuple(self._listeners):
            for topic in topics:
                listener(topic)
