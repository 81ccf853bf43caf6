"""Start and end watches, and run the thread that keeps them up to date."""

import threading
import time
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from stillroom.access.rules import Level
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import Cancelled, InvalidInput, NotFound, StillroomError
from stillroom.core.principal import Principal
from stillroom.knowledge.ingest.scheduler import Ingestion
from stillroom.knowledge.ingest.walk import is_litter, path_text
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.records import Source
from stillroom.knowledge.sources import Sources
from stillroom.knowledge.watching.mirror import Mirror
from stillroom.knowledge.watching.records import Watch, WatchTable

SETTLE_SECONDS = 1.0
_TICK_MILLISECONDS = 300
_SURVEY_SECONDS = 300
"""Network drives send no notices, so every folder is looked at this often anyway."""


class Watches:
    def __init__(self, sources: Sources, ingestion: Ingestion, changes: Changes, home: Path) -> None:
        self.problem: str | None = None
        """Why the last look at a folder failed."""
        self._sources = sources
        self._ingestion = ingestion
        self._changes = changes
        self._home = home
        self._lock = FileLock(home / "watch.lock")
        self._stop = threading.Event()
        self._thread = threading.Thread(target=self._run, name="stillroom-watches", daemon=True)

    def all(self, principal: Principal) -> dict[Source, Watch]:
        watches = {
            id: watch for store in self._sources.stores for id, watch in WatchTable(store.database).all().items()
        }
        return {source: watches[source.id] for source in self._sources.local(principal) if source.id in watches}

    def left_out(self, principal: Principal, source: str) -> dict[str, str]:
        """The files in the folder that are not in the source, each with the cause."""
        found = self._sources.find(principal, source)
        return {} if found.in_team else self._table(found).problems(found.id)

    def follow(self, principal: Principal, source: str, folder: Path) -> Source:
        """In place of any folder that it followed before, whose documents stay. A new source is created."""
        folder = folder.expanduser().resolve()
        if not folder.is_dir() or path_text(folder) != str(folder):
            raise InvalidInput(f"{path_text(folder)} is not a folder that can be followed.")
        if folder.is_relative_to(self._home.resolve()):
            raise InvalidInput("Stillroom's own data folder cannot be followed.")
        found = self._sources.find_or_create(principal, source, Level.MANAGE)
        if (watch := self._table(found).all().get(found.id)) is None or watch.folder != folder:
            self._table(found).start(found.id, folder)
            self._sources.journal.note(principal, "setting", found, follows=str(folder))
        self._changes.publish(Topic.LIBRARY)
        return found

    def unfollow(self, principal: Principal, source: str) -> None:
        """Its documents stay."""
        found = self._sources.find(principal, source, Level.MANAGE)
        self._table(found).end(found.id)
        self._sources.journal.note(principal, "setting", found, follows="no folder")
        self._changes.publish(Topic.LIBRARY)

    def update(self, principal: Principal, source: str) -> None:
        """Catch up with the folder now, without waiting for the documents to be indexed."""
        with self._lock:
            mirror = self._mirror_of(principal, source)
            for _ in range(5):
                if not mirror.update(self._stop, SETTLE_SECONDS):
                    return

    def settle(self, principal: Principal, source: str, *, delete: bool) -> None:
        """Give the user's word on the documents whose files have gone."""
        with self._lock:
            self._mirror_of(principal, source).settle(delete=delete)

    def start(self) -> None:
        """Catch up, and then follow every folder until the workspace is closed."""
        if self._thread.ident is None:
            self._thread.start()

    def close(self) -> None:
        self._stop.set()
        if self._thread.ident is not None:
            self._thread.join()

    def _table(self, source: Source) -> WatchTable:
        return WatchTable(self._sources.local_store_of(source).database)

    def _mirror_of(self, principal: Principal, source: str) -> Mirror:
        found = self._sources.find(principal, source, Level.WRITE)
        if (watch := self._table(found).all().get(found.id)) is None:
            raise NotFound(f"{found.name} does not follow a folder.")
        return self._mirror(self._sources.local_store_of(found), found, watch.folder)

    def _mirror(self, store: LocalStore, source: Source, folder: Path) -> Mirror:
        def on_change() -> None:
            self._changes.publish(Topic.LIBRARY)
            self._ingestion.wake()

        return Mirror(store, source, folder, self._home, self._sources.journal, on_change)

    def _run(self) -> None:
        while not self._stop.is_set():
            try:
                self._follow()
            except (StillroomError, OSError) as error:
                self.problem = f"Folders are not being followed. {error}"
                self._changes.publish(Topic.LIBRARY)
                self._stop.wait(5)

    def _follow(self) -> None:
        """Until a watch begins or ends, or a folder goes or comes back."""
        targets, due = self._targets(), set[Path]()
        folders, surveyed = {folder for _, _, folder, _ in targets}, -float("inf")
        with closing(_notices([folder for folder in folders if folder.is_dir()], self._stop, self._is_news)) as notices:
            for paths in notices:
                if self._targets() != targets:
                    return
                due |= {folder for folder in folders if any(path.is_relative_to(folder) for path in paths)}
                if time.monotonic() - surveyed > _SURVEY_SECONDS:
                    due, surveyed = set(folders), time.monotonic()
                if due:
                    with suppress(Timeout, Cancelled), self._lock.acquire(timeout=0):
                        mirrors = [(self._mirror(store, source, f), f) for store, source, f, _ in targets if f in due]
                        due = {folder for mirror, folder in mirrors if mirror.update(self._stop, SETTLE_SECONDS)}
                        self.problem = None

    def _targets(self) -> list[tuple[LocalStore, Source, Path, int | None]]:
        """With each folder's identity, since a drive that is plugged in again has to be watched anew."""
        return [
            (store, source, watches[source.id].folder, _identity(watches[source.id].folder))
            for store in self._sources.stores
            if (watches := WatchTable(store.database).all())
            for source in store.sources()
            if source.id in watches and self._sources.rules.principal(source.creator)
        ]

    def _is_news(self, path: Path) -> bool:
        return not (is_litter(path.name) or path.is_relative_to(self._home))


def _identity(folder: Path) -> int | None:
    try:
        return hash(((status := folder.stat()).st_dev, status.st_ino))
    except OSError:
        return None


def _notices(
    folders: list[Path], stop: threading.Event, is_news: Callable[[Path], bool]
) -> Generator[list[Path], None, None]:
    """The paths that the system says have changed, and an empty list at each tick without any."""
    if folders:
        import watchfiles

        # It fails where the system has no more watches to give. The regular survey is then all there is.
        with suppress(OSError, RuntimeError):
            for changes in watchfiles.watch(
                *folders,
                watch_filter=lambda _, path: is_news(Path(path)),
                stop_event=stop,
                rust_timeout=_TICK_MILLISECONDS,
                yield_on_timeout=True,
                ignore_permission_denied=True,
            ):
                yield [Path(path) for _, path in changes]
    while not stop.wait(_TICK_MILLISECONDS / 1000):
        yield []
