"""The chat models that a library can use, and the one that it does."""

import threading
from collections.abc import Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

from stillroom.access.rules import require_admin
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.core.progress import Progress
from stillroom.llm.catalogue import Listing, machine_memory, recommend
from stillroom.llm.install import install
from stillroom.llm.local import LocalModel
from stillroom.network.hub import Hub, HubFile, Unavailable
from stillroom.storage.settings import Settings
from stillroom.workers.worker import Worker

_CHOSEN = "chat_model"
_OWN_FILES = "model_files"


@dataclass(frozen=True)
class ModelInfo:
    id: str
    name: str
    path: Path | None
    """None until the model is whole on this machine."""
    size: int
    badges: tuple[str, ...] = ()
    licence: str | None = None
    suits_memory: bool = True
    recommended: bool = False

    @property
    def uses_tools(self) -> bool:
        return "tools" in self.badges


class ModelUnavailable(Unavailable):
    def __init__(self, message: str, alternative: ModelInfo | None) -> None:
        super().__init__(message)
        self.alternative = alternative


class Models:
    def __init__(
        self, folders: Folders, settings: Settings, hub: Hub, changes: Changes, catalogue: Sequence[Listing]
    ) -> None:
        self._folders = folders
        self._settings = settings
        self._hub = hub
        self._changes = changes
        self._catalogue = {listing.id: listing for listing in catalogue}
        self._running: LocalModel | None = None
        self._switching = threading.Lock()

    def all(self, principal: Principal) -> list[ModelInfo]:
        """The catalogue, the most capable first, and then the user's own files."""
        memory = machine_memory()
        best = recommend(list(self._catalogue.values()), memory)
        files = self._files()
        listed = [
            ModelInfo(
                listing.id,
                listing.name,
                files.pop(listing.id, None) or files.pop(Path(listing.file).stem.lower(), None),
                int(listing.size_gb * 1e9),
                listing.badges,
                listing.licence,
                listing.suits(memory),
                listing is best,
            )
            for listing in self._catalogue.values()
        ]
        return listed + [_own_model(id, path) for id, path in files.items()]

    def find(self, principal: Principal, reference: str) -> ModelInfo:
        """By id, or by the path of a GGUF file."""
        models = self.all(principal)
        path = Path(reference).expanduser().absolute()
        if found := next((model for model in models if reference.lower() == model.id or path == model.path), None):
            return found
        if path.is_file():
            _check_magic(path)
            for listing in self._catalogue.values():  # A copy of a catalogue model keeps its badges.
                if path.stem.lower() in (listing.id, Path(listing.file).stem.lower()):
                    return replace(_own_model(listing.id, path), badges=listing.badges)
            return _own_model(path.stem.lower(), path)
        ids = ", ".join(model.id for model in models)
        raise NotFound(f"“{reference}” is neither a GGUF file nor a model's id. The ids are: {ids}.")

    def current(self, principal: Principal) -> ModelInfo | None:
        """The chosen model, or else the best one installed."""
        chosen = self._settings.get(_CHOSEN)
        installed = [model for model in self.all(principal) if model.path]
        return min(installed, key=lambda model: (model.id != chosen, not model.suits_memory), default=None)

    def use(self, principal: Principal, reference: str) -> ModelInfo:
        require_admin(principal)
        model = self.find(principal, reference)
        if model.path is None:
            raise NotFound(f"{model.name} is not installed. Get it with: stillroom model pull {model.id}")
        if model not in self.all(principal):
            model = self.add(principal, model.path)
        self._settings.set(_CHOSEN, model.id)
        self._changes.publish(Topic.MODELS)
        return model

    def add(self, principal: Principal, path: Path) -> ModelInfo:
        """Offer a GGUF that the user already has. The file stays where it is."""
        require_admin(principal)
        path = path.expanduser().absolute()
        _check_magic(path)
        with closing(Worker("The check of the model", "stillroom.llm.weights:Inspector")) as inspector:
            inspector.call("check", path)
        models = self.all(principal)
        if all(model.path != path for model in models):
            taken, id, number = {*self._files(), *(model.id for model in models if model.path)}, path.stem.lower(), 1
            while id in taken:
                id = f"{path.stem.lower()}-{(number := number + 1)}"
            self._settings.set(_OWN_FILES, self._settings.get(_OWN_FILES, {}) | {id: str(path)})
            self._changes.publish(Topic.MODELS)
        return self.find(principal, str(path))

    def pull(self, principal: Principal, reference: str, stop: threading.Event | None = None) -> Iterator[Progress]:
        """Install a model of the catalogue, resuming an earlier try."""
        model = self.find(principal, reference)
        if model.path:
            return
        require_admin(principal)
        target = self._folders.models / f"{model.id}.gguf"
        try:
            yield from install(self._hub, self._catalogue[model.id], target, stop or threading.Event())
        except Unavailable as error:
            alternative = self._next_obtainable(principal, model)
            raise ModelUnavailable(f"{model.name} cannot be downloaded. {error}", alternative) from error
        self._changes.publish(Topic.MODELS)

    def open(self, principal: Principal, reference: str | None = None) -> LocalModel | None:
        """The model to answer with, or None if none is installed. Only one is kept in memory."""
        model = self.find(principal, reference) if reference else self.current(principal)
        if model is None:
            return None
        if model.path is None:
            raise NotFound(f"{model.name} is not installed.")
        with self._switching:
            if self._running is None or self._running.path != model.path:
                self.close()
                self._running = LocalModel(model.id, model.path, uses_tools=model.uses_tools)
            return self._running

    def close(self) -> None:
        if self._running:
            self._running.close()

    def _files(self) -> dict[str, Path]:
        folders = [folder for folder in (self._folders.checkout_models, self._folders.models) if folder]
        files = {path.stem.lower(): path for folder in folders for path in sorted(folder.glob("*.gguf"))}
        files |= {id: Path(path) for id, path in self._settings.get(_OWN_FILES, {}).items()}
        return {id: path for id, path in files.items() if path.is_file()}

    def _next_obtainable(self, principal: Principal, missed: ModelInfo) -> ModelInfo | None:
        listed = [model for model in self.all(principal) if model.id in self._catalogue]
        for model in listed[list(self._catalogue).index(missed.id) + 1 :]:
            listing = self._catalogue[model.id]
            if model.path or listing.recipe or self._hub.has(HubFile(listing.repository, listing.file)):
                return model
        return None


def _own_model(id: str, path: Path) -> ModelInfo:
    size = path.stat().st_size
    return ModelInfo(id, path.stem, path, size, suits_memory=size < 0.7 * machine_memory())


def _check_magic(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
    if magic != b"GGUF":
        raise InvalidInput(f"{path.name} is not a GGUF file.")
