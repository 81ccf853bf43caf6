"""Hand out judges, with the entailment model if it is there."""

import threading
from contextlib import suppress

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.encoders.embedder import Embedder
from stillroom.encoders.entailment import Entailment
from stillroom.evidence.checking.claims import Judge

WORDS_ALONE = "Only words, figures and negation were compared"
NOT_INSTALLED = f"{WORDS_ALONE}, since the claim checker is not installed."


class Checker:
    def __init__(self, entailment: Entailment, embedder: Embedder) -> None:
        self.entailment = entailment
        self._embedder = embedder

    def judge(self, stop: threading.Event, *, fetch: bool = False) -> Judge:
        """With `fetch`, a missing model is downloaded if it can be. That is for a check that the user has asked for."""
        if fetch:
            with suppress(StillroomError):
                for _ in self.entailment.install(stop):
                    pass
        if stop.is_set():
            raise Cancelled
        return Judge(self._embedder, self.entailment.odds if self.entailment.installed else None, stop)
