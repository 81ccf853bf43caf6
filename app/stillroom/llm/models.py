"""Install, choose and run a library's chat model."""

import shutil
import threading
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path, PurePath
from typing import Any

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound, StillroomError, VaultModeOn
from stillroom.core.paths import Folders
from stillroom.core.principal import Principal
from stillroom.core.progress import Progress
from stillroom.core.remote import REMOTE
from stillroom.core.text import shorten
from stillroom.llm.catalogue import Listing
from stillroom.llm.install import install
from stillroom.llm.local import LocalModel
from stillroom.llm.model import ChatModel
from stillroom.llm.options import ModelOptions
from stillroom.llm.remote import RemoteModel
from stillroom.llm.shelf import ModelInfo, Shelf, check_magic
from stillroom.llm.speed import Speedometer
from stillroom.llm.trial import ToolTrial, try_out
from stillroom.network.addresses import is_loopback
from stillroom.network.hub import Hub, HubFile, Unavailable
from stillroom.network.model_server import ModelServer
from stillroom.storage.cache import Cache
from stillroom.storage.settings import Settings
from stillroom.workers.cpu import Foreground

_CHOSEN, _CHOSEN_REMOTE, _OPTIONS = "chat_model", "remote_chat_model", "model_options"


class ModelUnavailable(Unavailable):
    def __init__(self, message: str, alternative: ModelInfo | None) -> None:
        super().__init__(message)
        self.alternative = alternative


class Models:
    def __init__(
        self,
        folders: Folders,
        settings: Settings,
        rules: Rules,
        log: AuditLog,
        hub: Hub,
        changes: Changes,
        catalogue: Sequence[Listing],
        cache: Cache,
        picks_tools: ToolTrial,
        server: ModelServer,
        foreground: Foreground,
    ) -> None:
        self._foreground = foreground
        self._speedometer = Speedometer(folders.models)
        self.server = server
        self._shelf = Shelf(folders, settings, catalogue)
        self._settings = settings
        self._rules = rules
        self._log = log
        self._hub = hub
        self._changes = changes
        self._cache = cache
        self._picks_tools = picks_tools
        self._running: tuple[object, LocalModel] | None = None
        """With everything that it was started from."""
        self._served: tuple[object, RemoteModel] | None = None
        """It is kept, since it learns which fields its server takes."""
        self._switching = threading.Lock()

    def all(self, principal: Principal) -> list[ModelInfo]:
        """With the wait that is expected for each, once `measure_speed` has run on this computer."""
        return self._shelf.all(self._speedometer.known(gpu=self.options(principal).gpu)) + self._remote()

    def measure_speed(self, principal: Principal) -> None:
        """It takes a few seconds, once a month."""
        if not self._speedometer.known(gpu=(gpu := self.options(principal).gpu)):
            with self._foreground.hold():  # Indexing would slow the test.
                self._speedometer.measure(gpu=gpu)
            self._changes.publish(Topic.MODELS)

    def find(self, principal: Principal, reference: str) -> ModelInfo:
        """By id, or by the path of a GGUF file."""
        if not reference.startswith(REMOTE):
            return self._shelf.find(reference)
        if found := next((model for model in self._remote() if model.id == reference), None):
            return found
        ids = ", ".join(model.id for model in self._remote()) or "none, as no model server is connected"
        raise NotFound(f"There is no model “{shorten(reference, 80)}”. The remote models are: {shorten(ids, 400)}.")

    def current(self, principal: Principal) -> ModelInfo | None:
        """The chosen model, or else the best one installed. In Vault Mode, it is never a remote one."""
        if chosen := self._settings.get(_CHOSEN_REMOTE):
            with suppress(NotFound, VaultModeOn):
                self.server.network.require_open()
                return self.find(principal, chosen)
        chosen = self._settings.get(_CHOSEN)
        installed = [model for model in self._shelf.all() if model.path]
        return min(installed, key=lambda model: (model.id != chosen, not model.suits_memory), default=None)

    def options(self, principal: Principal) -> ModelOptions:
        return self._settings.group(_OPTIONS, ModelOptions())

    def change_options(self, principal: Principal, **values: Any) -> ModelOptions:
        """They hold from the next question on."""
        self._rules.require_admin(principal)
        options = self._settings.change_group(_OPTIONS, ModelOptions(), values)
        self._log.note(principal, "setting", **{name: str(value) for name, value in values.items()})
        self._changes.publish(Topic.MODELS)
        return options

    def use(self, principal: Principal, reference: str, stop: threading.Event | None = None) -> ModelInfo:
        self._rules.require_admin(principal)
        model = self.find(principal, reference)
        if not model.ready:
            raise NotFound(f"{model.name} is not installed. Get it with: stillroom model pull {model.id}")
        if model.host:
            self.server.network.require_open()
        if model.path and (model.untried or model not in self._shelf.all()):
            model = self.add(principal, model.path, stop)
        self._settings.set(_CHOSEN_REMOTE, model.id if model.host else None)
        if not model.host:
            self._settings.set(_CHOSEN, model.id)
        self._log.note(principal, "setting", chat_model=model.id)
        self._changes.publish(Topic.MODELS)
        return model

    def add(self, principal: Principal, path: Path, stop: threading.Event | None = None) -> ModelInfo:
        """Try a GGUF that the user already has, and offer it. The file stays where it is."""
        self._rules.require_admin(principal)
        check_magic(path := path.expanduser().absolute())
        self._shelf.record_trial(path, try_out(path, self._picks_tools, stop or threading.Event()))
        self._shelf.put(path)
        self._log.note(principal, "setting", model_added=path.name)
        self._changes.publish(Topic.MODELS)
        return self.find(principal, str(path))

    def pull(self, principal: Principal, reference: str, stop: threading.Event | None = None) -> Iterator[Progress]:
        """Install a model of the catalogue, resuming an earlier try."""
        model, stop = self.find(principal, reference), stop or threading.Event()
        if model.ready:
            return
        self._rules.require_admin(principal)
        listing, (target, projector) = self._shelf.catalogue[model.id], self._shelf.place_for(model.id)
        try:
            if listing.projector:
                with suppress(Unavailable):  # Images are then read by OCR.
                    file = HubFile(listing.repository, listing.projector)
                    yield from self._hub.download(file, projector, f"the projector of {model.name}", stop)
            yield from install(self._hub, listing, target, stop)
        except Unavailable as error:
            alternative = self._next_obtainable(model, stop)
            raise ModelUnavailable(f"{model.name} cannot be downloaded. {error}", alternative) from error
        self._changes.publish(Topic.MODELS)

    def delete(self, principal: Principal, reference: str) -> None:
        """Delete a download, finished or not. A user's own file is only taken off the list."""
        self._rules.require_admin(principal)
        model = self.find(principal, reference)
        if model.host:
            raise InvalidInput("That model is on the model server. To be rid of it, disconnect the server.")
        if self._running and self._running[1].path == model.path:
            self.close()
        if not (model.path and self._shelf.forget(model.path)):
            target, projector = self._shelf.place_for(model.id)
            if model.id not in self._shelf.catalogue or model.path not in (None, target):
                raise InvalidInput(f"Stillroom did not download {model.path}. Move or delete that file yourself.")
            try:
                for path in (target, projector, Path(f"{target}.part"), Path(f"{projector}.part")):
                    path.unlink(missing_ok=True)
            except OSError as error:
                raise StillroomError(f"{error.filename} cannot be deleted: {error.strerror}.") from error
            shutil.rmtree(target.with_suffix(".source"), ignore_errors=True)
        self._log.note(principal, "setting", model_deleted=model.id)
        self._changes.publish(Topic.MODELS)

    def open(self, principal: Principal, reference: str | None = None) -> ChatModel | None:
        """The model to answer with, or None if none is installed. Only one is kept in memory."""
        model = self.find(principal, reference) if reference else self.current(principal)
        if model is None:
            return None
        if model.host:
            return self._open_remote(principal, model.id.removeprefix(REMOTE))
        if model.path is None:
            raise NotFound(f"{model.name} is not installed.")
        options = self.options(principal)
        with self._switching:
            if self._running is None or self._running[0] != (model, options.context, options.gpu):
                self.close()
                abilities: dict[str, Any] = {"uses_tools": model.uses_tools, "projector": model.projector}
                abilities["thinking"] = listing.thinking if (listing := self._shelf.catalogue.get(model.id)) else None
                opened = LocalModel(model.id, model.path, options, cache=self._cache, **abilities)
                self._running = (model, options.context, options.gpu), opened
            self._running[1].options = options
            return self._running[1]

    def in_memory(self) -> ChatModel | None:
        return running[1] if (running := self._running) and running[1].loaded else None

    def set_aside(self, aside: bool, stop: threading.Event) -> None:
        if running := self._running:
            running[1].set_aside(aside, stop)

    def forget(self) -> None:
        """Have the model in memory drop what it has read of documents and chats."""
        if running := self._running:
            running[1].forget()

    def close(self) -> None:
        if running := self._running:
            self._running = None
            running[1].close()

    def _remote(self) -> list[ModelInfo]:
        if (offer := self.server.offer()) is None:
            return []
        where = "on this computer" if is_loopback(offer.host) else "remote"
        return [
            ModelInfo(
                REMOTE + name,
                f"{PurePath(name).name if name.endswith('.gguf') else name} ({where})",
                None,
                0,
                ("tools",),
                host=offer.host,
            )
            for name in offer.models
        ]

    def _open_remote(self, principal: Principal, name: str) -> RemoteModel:
        self.server.network.require_open()
        endpoint, offer = self.server.endpoint(), self.server.offer()
        context = (offer and offer.models.get(name)) or self.options(principal).context
        with self._switching:
            self.close()
            if self._served is None or self._served[0] != (endpoint, name, context):
                self._served = (endpoint, name, context), RemoteModel(endpoint, name, context)
            return self._served[1]

    def _next_obtainable(self, missed: ModelInfo, stop: threading.Event) -> ModelInfo | None:
        catalogue = self._shelf.catalogue
        for model in self._shelf.all()[list(catalogue).index(missed.id) + 1 : len(catalogue)]:
            listing = catalogue[model.id]
            if model.path or listing.recipe or self._hub.has(HubFile(listing.repository, listing.file), stop):
                return model
        return None
