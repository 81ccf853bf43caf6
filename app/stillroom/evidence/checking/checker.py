"""Hand out judges, with the entailment model if it is there."""

import threading
from collections.abc import Sequence
from contextlib import suppress

import psutil

from stillroom.core.errors import Cancelled, StillroomError
from stillroom.encoders.base import Embedder
from stillroom.encoders.entailment import Entailment, Odds
from stillroom.evidence.checking.claims import Judge
from stillroom.evidence.checking.weighing import Reader
from stillroom.llm.models import Models

_SPARE_BYTES = 1_500_000_000


class Checker:
    def __init__(self, entailment: Entailment, multilingual: Entailment, embedder: Embedder, models: Models) -> None:
        self._models = models
        self.entailment = entailment
        self.multilingual = multilingual
        self._embedder = embedder
        self._takes_turns = False

    def judge(self, stop: threading.Event, *, fetch: bool = False) -> Judge:
        """With `fetch`, a missing model is downloaded if it can be. That is for a check that the user has asked for."""
        if fetch:
            with suppress(StillroomError):
                for _ in self.entailment.install(stop):
                    pass
        if stop.is_set():
            raise Cancelled
        return Judge(self._embedder, self.reader(), stop, self._reader_of(self.multilingual))

    def reader(self) -> Reader | None:
        return self._reader_of(self.entailment)

    def warm(self, stop: threading.Event) -> None:
        if self.entailment.installed and not (self.entailment.loaded or _is_memory_short()):
            self.entailment.odds([("", "")], stop)

    def make_way(self, stop: threading.Event) -> None:
        """For the chat model. Where memory is short, the two take turns with a few hundred megabytes."""
        if self._takes_turns or _is_memory_short():
            self._rest()
            self._models.set_aside(False, stop)
            self._takes_turns = False

    def _rest(self) -> None:
        self.entailment.rest()
        self.multilingual.rest()

    def _reader_of(self, model: Entailment) -> Reader | None:
        def read(pairs: Sequence[tuple[str, str]], stop: threading.Event) -> list[Odds]:
            if pairs and not model.loaded:
                self._rest()
                if _is_memory_short():
                    self._takes_turns = True
                    self._models.set_aside(True, stop)
            return model.odds(pairs, stop)

        return read if model.installed else None


def _is_memory_short() -> bool:
    return bool(psutil.virtual_memory().available < _SPARE_BYTES)
