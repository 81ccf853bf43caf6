"""The chat models that a library knows of: the catalogue's, and the user's own files."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path

from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.paths import Folders
from stillroom.llm.catalogue import Listing, machine_memory, recommend
from stillroom.llm.speed import Speed, wait_in_words
from stillroom.llm.trial import Abilities, is_projector
from stillroom.network.addresses import is_loopback
from stillroom.storage.settings import Settings

_OWN_FILES, _TRIALS = "model_files", "model_trials"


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
    recommended: bool = field(default=False, compare=False)
    projector: Path | None = None
    untried: bool = False
    """A user's own file, whose badges are not known yet."""
    host: str | None = None
    """Of the model server, if it is a remote model."""
    seconds: float | None = field(default=None, compare=False)
    """How long a usual answer is expected to take on this computer."""
    seconds_with_thinking: float | None = field(default=None, compare=False)

    @property
    def place(self) -> str | None:
        """Where its server is."""
        return "this computer" if self.host and is_loopback(self.host) else self.host

    @property
    def wait(self) -> str | None:
        if self.seconds is None:
            return None
        thinking = f", {wait_in_words(self.seconds_with_thinking)} with thinking" if self.seconds_with_thinking else ""
        return f"about {wait_in_words(self.seconds)} an answer{thinking}"

    @property
    def ready(self) -> bool:
        return bool(self.path or self.host)

    @property
    def uses_tools(self) -> bool:
        return "tools" in self.badges


class Shelf:
    def __init__(self, folders: Folders, settings: Settings, catalogue: Sequence[Listing]) -> None:
        self.catalogue = {listing.id: listing for listing in catalogue}
        self._folders = folders
        self._settings = settings

    def place_for(self, id: str) -> tuple[Path, Path]:
        """Where a download goes, and its projector."""
        return self._folders.models / f"{id}.gguf", self._folders.models / f"mmproj-{id}.gguf"

    def all(self, speed: Speed | None = None) -> list[ModelInfo]:
        """The catalogue, the most capable first, and then the user's own files."""
        memory, files = machine_memory(), self._files()
        best = recommend(list(self.catalogue.values()), memory, speed)
        listed = [
            ModelInfo(
                listing.id,
                listing.name,
                files.pop(listing.id, None) or files.pop(Path(listing.file).stem.lower(), None),
                listing.download_bytes,
                listing.badges,
                listing.licence,
                listing.suits(memory),
                listing is best,
                projector if (projector := self.place_for(listing.id)[1]).exists() else None,
            )
            for listing in self.catalogue.values()
        ]
        models = listed + [self._own(id, path) for id, path in files.items()]
        return [self._with_wait(model, speed) for model in models] if speed else models

    def find(self, reference: str) -> ModelInfo:
        """By id, or by the path of a GGUF file."""
        models, path = self.all(), Path(reference).expanduser().absolute()
        if found := next((model for model in models if reference.lower() == model.id or path == model.path), None):
            return found
        if path.is_file():
            check_magic(path)
            for listing in self.catalogue.values():  # A copy of a catalogue model keeps its badges.
                if path.stem.lower() in (listing.id, Path(listing.file).stem.lower()):
                    return replace(self._own(listing.id, path), badges=listing.badges, untried=False)
            return self._own(path.stem.lower(), path)
        ids = ", ".join(model.id for model in models)
        raise NotFound(f"“{reference}” is neither a GGUF file nor a model's id. The ids are: {ids}.")

    def record_trial(self, path: Path, abilities: Abilities) -> None:
        found = {"size": path.stat().st_size, "badges": abilities.badges, "projector": str(abilities.projector or "")}
        self._settings.set(_TRIALS, self._settings.get(_TRIALS, {}) | {str(path): found})

    def put(self, path: Path) -> None:
        models = self.all()
        if all(model.path != path for model in models):
            taken, id, number = {*self._files(), *(model.id for model in models if model.path)}, path.stem.lower(), 1
            while id in taken:
                id = f"{path.stem.lower()}-{(number := number + 1)}"
            self._settings.set(_OWN_FILES, self._settings.get(_OWN_FILES, {}) | {id: str(path)})

    def forget(self, path: Path) -> bool:
        """Whether it was on the shelf only because the user had put it there."""
        own = self._settings.get(_OWN_FILES, {})
        self._settings.set(_OWN_FILES, {id: each for id, each in own.items() if each != str(path)})
        return str(path) in own.values()

    def _with_wait(self, model: ModelInfo, speed: Speed) -> ModelInfo:
        listing = self.catalogue.get(model.id)
        gigabytes = (listing.working_gb or listing.size_gb) if listing else model.size / 1e9
        thinking = round(speed.seconds_for(gigabytes, thinking=True), 1) if "reasoning" in model.badges else None
        return replace(model, seconds=round(speed.seconds_for(gigabytes), 1), seconds_with_thinking=thinking)

    def _files(self) -> dict[str, Path]:
        folders = [folder for folder in (self._folders.checkout_models, self._folders.models) if folder]
        files = {path.stem.lower(): path for folder in folders for path in sorted(folder.glob("*.gguf"))}
        files |= {id: Path(path) for id, path in self._settings.get(_OWN_FILES, {}).items()}
        return {id: path for id, path in files.items() if path.is_file() and not is_projector(path)}

    def _own(self, id: str, path: Path) -> ModelInfo:
        size, trial = path.stat().st_size, self._settings.get(_TRIALS, {}).get(str(path), {})
        model = ModelInfo(id, path.stem, path, size, suits_memory=size < 0.7 * machine_memory())
        if trial.get("size") != size:
            return replace(model, untried=True)
        projector = Path(trial["projector"])
        return replace(model, badges=tuple(trial["badges"]), projector=projector if projector.is_file() else None)


def check_magic(path: Path) -> None:
    try:
        with path.open("rb") as file:
            magic = file.read(4)
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from error
    if magic != b"GGUF":
        raise InvalidInput(f"{path.name} is not a GGUF file.")
    if is_projector(path):
        raise InvalidInput(f"{path.name} is a projector. Keep it beside its model, and choose the model.")
