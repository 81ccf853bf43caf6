"""Put an encoder's files on this machine."""

import json
import re
import threading
from collections.abc import Iterator
from contextlib import closing, suppress
from pathlib import Path

from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.progress import Progress
from stillroom.encoders.catalogue import Listing
from stillroom.network.hub import Hub, HubFile, Unavailable
from stillroom.network.saving import save_once
from stillroom.workers.worker import Worker

_MODULES = "modules.json"
_NAME = r"\w[\w.-]*"
_SETTINGS = ("config.json", "config_sentence_transformers.json", "sentence_bert_config.json")
_TOKENIZER = ("tokenizer.json", "tokenizer_config.json", "special_tokens_map.json", "vocab.txt", "spiece.model")


class OnnxFiles:
    def __init__(self, listing: Listing, models: Path, hub: Hub) -> None:
        self._listing = listing
        self._hub = hub
        self._folder = models / listing.id
        self.tokenizer, self.weights = self._folder / "tokenizer.json", self._folder / listing.onnx

    @property
    def installed(self) -> bool:
        return self.tokenizer.exists() and self.weights.exists()

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        yield from self._download(self.tokenizer.name, stop)
        try:
            yield from self._download(self._listing.onnx, stop)
        except Unavailable:
            if "model.safetensors" not in self._listing.hashes:
                raise
            yield from save_once(self.weights, self._convert(stop), self._listing.label, stop)

    def _convert(self, stop: threading.Event) -> Iterator[Progress]:
        for name in ("config.json", "model.safetensors"):
            yield from self._download(name, stop)
        yield Progress(f"Converting {self._listing.label}")
        with closing(Worker("The converter", "stillroom.encoders.convert:Converter")) as converter:
            converter.call("to_onnx", self._folder, self.weights, stop=stop)
        (self._folder / "model.safetensors").unlink(missing_ok=True)

    def _download(self, name: str, stop: threading.Event) -> Iterator[Progress]:
        listing = self._listing
        if not (target := self._folder / name).exists():
            file = HubFile(listing.repository, name, listing.revision, listing.hashes.get(name))
            yield from self._hub.download(file, target, listing.label, stop)


class TransformersFiles:
    """A sentence-transformers model: a folder of the user's, or a copy of a repository on the hub.

    Only safetensors weights are fetched, since the other kind can run code.
    """

    def __init__(self, reference: str, models: Path, hub: Hub) -> None:
        self._repository = None if Path(reference).is_absolute() else reference
        if self._repository is not None and not re.fullmatch(f"{_NAME}/{_NAME}", reference):
            raise InvalidInput(
                f"“{reference}” is no embedder. Give english, multilingual, the full path of a sentence-transformers "
                "model's folder, or its name on the hub, such as intfloat/e5-small-v2."
            )
        self.folder = models / reference.replace("/", "--") if self._repository else Path(reference)
        self._hub = hub

    @property
    def installed(self) -> bool:
        return (self.folder / _MODULES).exists()

    def install(self, stop: threading.Event) -> Iterator[Progress]:
        if self.installed:
            return
        if self._repository is None:
            raise NotFound(f"{self.folder} is not a sentence-transformers model: it has no {_MODULES}.")
        yield from save_once(self.folder / _MODULES, self._copy(self._repository, stop), self._repository, stop)

    def _copy(self, repository: str, stop: threading.Event) -> Iterator[Progress]:
        def download(name: str, saved_as: str = "") -> Iterator[Progress]:
            return self._hub.download(HubFile(repository, name), self.folder / (saved_as or name), repository, stop)

        waiting = self.folder / f"{_MODULES}.waiting"  # It gets its name last, as the mark of a whole copy.
        yield from download(_MODULES, waiting.name)
        yield from download("model.safetensors")
        steps = [step["path"] for step in json.loads(waiting.read_bytes()) if re.fullmatch(_NAME, step["path"])]
        of_steps = [f"{step}/{name}" for step in steps for name in ("config.json", "model.safetensors")]
        for name in (*_SETTINGS, *_TOKENIZER, *of_steps):
            with suppress(Unavailable):  # No model has all of them.
                yield from download(name)
        waiting.replace(self.folder / _MODULES)
