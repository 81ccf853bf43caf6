"""The small models that work beside a chat model. They are downloaded together."""

import threading
from collections.abc import Iterator
from dataclasses import dataclass

from stillroom.core.progress import Progress
from stillroom.encoders.cross_encoder import CrossEncoder
from stillroom.encoders.entailment import Entailment


@dataclass(frozen=True)
class AnswerModels:
    checker: Entailment
    reranker: CrossEncoder

    @property
    def installed(self) -> bool:
        return self.checker.installed and self.reranker.files.installed

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        yield from self.checker.install(stop)
        yield from self.reranker.files.install(stop)
