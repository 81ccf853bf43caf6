"""A model in a child process that reads a premise and a claim, and says whether the one bears the other out."""

import threading
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from stillroom.core.progress import Progress
from stillroom.encoders.catalogue import CHECKER, Listing
from stillroom.encoders.files import OnnxFiles
from stillroom.network.hub import Hub
from stillroom.workers.worker import Worker

_PATIENCE_SECONDS = 120
_IDLE_SECONDS = 600
"""Long enough to read an answer and ask again."""


@dataclass(frozen=True)
class Odds:
    entailed: float
    contradicted: float


class Entailment:
    def __init__(self, models: Path, hub: Hub, listing: Listing = CHECKER) -> None:
        self._files = files = OnnxFiles(listing, models, hub)
        arguments = (files.weights, files.tokenizer, listing.max_tokens)
        self._worker = Worker("The claim checker", "stillroom.encoders.onnx:OnnxJudge", *arguments)
        self._idle = threading.Timer(0, bool)

    @property
    def installed(self) -> bool:
        return self._files.installed

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        if not self.installed:
            yield from self._files.install(stop)

    def odds(self, pairs: Sequence[tuple[str, str]], stop: threading.Event) -> list[Odds]:
        """Each pair is a premise and a claim."""
        found = self._worker.call("judge", pairs, stop=stop, patience=_PATIENCE_SECONDS) if pairs else ()
        self._idle.cancel()
        self._idle = threading.Timer(_IDLE_SECONDS, self._worker.rest)
        self._idle.daemon = True
        self._idle.start()
        return [Odds(entailed, contradicted) for entailed, _, contradicted in found]

    @property
    def loaded(self) -> bool:
        return self._worker.pid is not None

    def rest(self) -> None:
        self._worker.rest()

    def close(self) -> None:
        self._idle.cancel()
        self._worker.close()
