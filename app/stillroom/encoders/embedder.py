"""An embedding model in a child process, and the set of all that are in use."""

import hashlib
import importlib.util
import threading
from collections.abc import Iterator, Sequence
from pathlib import Path

from cachetools import LRUCache

from stillroom.core.errors import StillroomError
from stillroom.core.progress import Progress
from stillroom.encoders.base import Embedder
from stillroom.encoders.catalogue import ENGLISH, MULTILINGUAL
from stillroom.encoders.files import OnnxFiles, TransformersFiles
from stillroom.encoders.profile import DEFAULT_MODEL, MULTILINGUAL_MODEL, EmbedderChoice, Profile
from stillroom.encoders.remote import RemoteEmbedder
from stillroom.network.hub import Hub
from stillroom.network.model_server import ModelServer
from stillroom.workers.worker import Worker

_BUILT_IN = {DEFAULT_MODEL: ENGLISH, MULTILINGUAL_MODEL: MULTILINGUAL}
_PATIENCE_SECONDS = 120
_REMEMBERED_BYTES = 16_000_000
_LABEL = "The search model"


class LocalEmbedder(Embedder):
    def __init__(self, choice: EmbedderChoice, models: Path, hub: Hub) -> None:
        self.choice = choice
        self._files: OnnxFiles | TransformersFiles
        if listing := _BUILT_IN.get(choice.model):
            self._files = files = OnnxFiles(listing, models, hub)
            arguments = (files.weights, files.tokenizer, listing.max_tokens)
            self._worker = Worker(_LABEL, "stillroom.encoders.onnx:OnnxEncoder", *arguments)
        else:
            self._files = TransformersFiles(choice.model, models, hub)
            self._worker = Worker(_LABEL, "stillroom.encoders.transformers:TransformersEncoder", self._files.folder)
        self._profile: tuple[int | None, Profile] | None = None
        self._recent = LRUCache[tuple[int | None, bool, bytes], bytes](_REMEMBERED_BYTES, len)
        """By the process that made them, since the model may have been swapped before the next one starts."""
        self._remembering = threading.Lock()

    @property
    def installed(self) -> bool:
        return self._files.installed

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        if self.choice.model not in _BUILT_IN and not importlib.util.find_spec("sentence_transformers"):
            raise StillroomError(
                f"{self.choice.model} needs the sentence-transformers extra: pip install -e '.[transformers]'"
            )
        if not self.installed:
            yield from self._files.install(stop)

    def profile(self, stop: threading.Event | None = None) -> Profile:
        if self._profile is None or self._profile[0] != self._worker.pid:
            profile = self._worker.call("profile", self.choice, stop=stop, patience=_PATIENCE_SECONDS)
            self._profile = self._worker.pid, profile
        return self._profile[1]

    def forget(self) -> None:
        with self._remembering:
            self._recent.clear()

    def close(self) -> None:
        self._worker.close()

    def _call(self, texts: Sequence[str], prefix: str, asking: bool, stop: threading.Event | None) -> list[bytes]:
        """A text that repeats, or was embedded a short while ago, is not embedded again."""
        self.profile(stop)  # This starts the process.
        digests = (hashlib.sha256(f"{prefix}{text}".encode(errors="surrogatepass")).digest() for text in texts)
        keys = [(self._worker.pid, asking, digest) for digest in digests]
        with self._remembering:
            vectors = {key: self._recent[key] for key in keys if key in self._recent}
        if new := {key: text for key, text in zip(keys, texts, strict=True) if key not in vectors}:
            made = self._worker.call("embed", list(new.values()), prefix, asking, stop=stop, patience=_PATIENCE_SECONDS)
            vectors.update(zip(new, made, strict=True))
        with self._remembering:
            self._recent.update(vectors)
        return [vectors[key] for key in keys]


class Embedders:
    """One for each choice. None starts before it is used."""

    def __init__(self, models: Path, hub: Hub, server: ModelServer | None = None) -> None:
        self.server = server
        self._models = models
        self._hub = hub
        self._made: dict[EmbedderChoice, Embedder] = {}
        self.default = self[EmbedderChoice()]
        self.tokenizer = OnnxFiles(ENGLISH, models, hub).tokenizer
        """The default one's, by which chunks are sized. Any other reads a chunk in as many parts as it needs."""

    def __getitem__(self, choice: EmbedderChoice) -> Embedder:
        return self._made.get(choice) or self._made.setdefault(choice, self._make(choice))

    def is_at_hand(self, choice: EmbedderChoice) -> bool:
        """Whether it can be used without a download that somebody else has chosen."""
        return choice.model in _BUILT_IN or self[choice].installed

    def ready(self, choice: EmbedderChoice, stop: threading.Event) -> Embedder:
        """Installed first, if the library has come to a machine that lacks it."""
        for _ in self[choice].install(stop):
            pass
        return self[choice]

    def forget(self) -> None:
        """The vectors that are kept in memory."""
        for embedder in list(self._made.values()):
            if isinstance(embedder, LocalEmbedder):
                embedder.forget()

    def close(self) -> None:
        for embedder in list(self._made.values()):
            embedder.close()

    def _make(self, choice: EmbedderChoice) -> Embedder:
        if choice.is_remote and self.server:
            return RemoteEmbedder(choice, self.server)
        return LocalEmbedder(choice, self._models, self._hub)
