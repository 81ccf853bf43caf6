"""What every embedding model does, wherever it runs: texts in, vectors out."""

import threading
from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence

from stillroom.core.progress import Progress
from stillroom.encoders.profile import EmbedderChoice, Profile


class Embedder(ABC):
    """A vector is float32 values as bytes, which is how sqlite-vec takes it."""

    choice: EmbedderChoice

    @property
    @abstractmethod
    def installed(self) -> bool: ...

    @abstractmethod
    def install(self, stop: threading.Event) -> Iterator[Progress]:
        """Download what is missing, once for each machine."""

    @abstractmethod
    def profile(self, stop: threading.Event | None = None) -> Profile:
        """Of the model as it is now. It may have been swapped since it was last used."""

    @abstractmethod
    def close(self) -> None: ...

    def embed(self, texts: Sequence[str], stop: threading.Event | None = None) -> list[bytes]:
        return self._call(texts, self.choice.passage_prefix, False, stop)

    def embed_queries(self, texts: Sequence[str], stop: threading.Event | None = None) -> list[bytes]:
        return self._call(texts, self.choice.query_prefix, True, stop)

    def similarities(
        self, queries: Sequence[str], texts: Sequence[str], stop: threading.Event | None = None
    ) -> list[list[float]]:
        """For each query, its similarity to each text."""
        from stillroom.encoders.closeness import similarities

        profile, vectors = self.profile(stop), self.embed(texts, stop)
        return [similarities(query, vectors, profile) for query in self.embed_queries(queries, stop)]

    @abstractmethod
    def _call(self, texts: Sequence[str], prefix: str, asking: bool, stop: threading.Event | None) -> list[bytes]: ...
