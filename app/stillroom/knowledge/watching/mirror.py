"""Bring a source into line with what its folder holds now."""

import hashlib
import threading
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

from stillroom.core.errors import Cancelled, InvalidInput
from stillroom.core.principal import Principal, Role
from stillroom.core.text import one_line
from stillroom.knowledge.ingest.versions import supersede, versions_from
from stillroom.knowledge.ingest.volumes import further_volumes, take_in_further, volume_name, volume_origin, volumes_of
from stillroom.knowledge.ingest.walk import why_no_document
from stillroom.knowledge.journal import DELETED, Journal
from stillroom.knowledge.local.store import LocalStore
from stillroom.knowledge.records import Source
from stillroom.knowledge.watching.records import State, Watch, WatchTable
from stillroom.knowledge.watching.survey import Stamp, Survey, survey

MANY = 10
"""So many deletions at once, or more than half of the documents if that is several, wait for the user's word."""
_SEVERAL = 3
_DECLINED = "Its document has been deleted. To have it back, add the file."
_TRY_AGAIN: Stamp = (-1, -1)


class Mirror:
    """Compares whole surveys, so it does not matter which of the system's notices were missed."""

    def __init__(
        self,
        store: LocalStore,
        source: Source,
        folder: Path,
        home: Path,
        journal: Journal,
        on_change: Callable[[], None],
    ) -> None:
        creator = Principal(source.creator, source.organisation, Role.MEMBER)
        self._note = partial(journal.note, creator, by="following a folder")
        self._store = store
        self._table = WatchTable(store.database)
        self._source = source
        self._folder = folder
        self._home = home
        self._on_change = on_change

    def update(self, stop: threading.Event, settle_seconds: float) -> bool:
        """Return whether the folder was still changing, and so needs another look."""
        known, first = self._table.stamps(self._source.id), survey(self._folder, self._home)
        if first is None or known == {path: stamp for path, (_, stamp) in first.files.items()}:
            self._set_state(State.FOLLOWING if first else State.MISSING)
            return False
        # A file that is being written, or a folder that is being moved or emptied, looks different a moment later.
        if stop.wait(settle_seconds):
            raise Cancelled
        if (now := survey(self._folder, self._home)) is None:
            return True
        gone = {path for path, stamp in known.items() if now.lacks(path, stamp)}
        if gone != {path for path, stamp in known.items() if first.lacks(path, stamp)}:
            return True
        changed = {path: file for path, file in now.files.items() if known.get(path) != file[1]}
        steady = {path: file for path, file in changed.items() if first.files.get(path) == file}
        departed = self._departed(gone)
        for path, (file, stamp) in sorted(steady.items()):
            if stop.is_set() or not self._is_wanted():
                raise Cancelled
            gone.discard(self._take_in(path, file, stamp, departed))
        self._let_go(gone, now, len(known))
        return len(steady) < len(changed)

    def settle(self, *, delete: bool) -> None:
        """Act on the user's word about the files that have gone. Kept documents no longer follow the folder."""
        if (now := survey(self._folder, self._home)) is None:
            raise InvalidInput(f"{self._folder} cannot be found, so nothing was changed.")
        gone = [path for path, stamp in self._table.stamps(self._source.id).items() if now.lacks(path, stamp)]
        self._put_in_trash(gone if delete else [])
        self._table.forget(self._source.id, gone)
        self._set_state(State.FOLLOWING)

    def _departed(self, gone: Iterable[str]) -> dict[str, list[str]]:
        """The paths that have gone, by their content, for telling a move."""
        paths: dict[str, list[str]] = {}
        for path in gone:
            for newest in versions_from(self._store, self._source, path)[-1:]:
                paths.setdefault(newest.sha256, []).append(path)
        return paths

    def _take_in(self, path: str, file: Path, stamp: Stamp, departed: dict[str, list[str]]) -> str:
        """Return the path that the file was moved from, if any."""
        store, source, name, earlier = self._store, self._source, one_line(file.name), ""
        try:
            if refusal := why_no_document(file):
                self._table.remember(source.id, path, stamp, refusal)
                return ""
            data = next(volumes := volumes_of(file))
        except (InvalidInput, OSError) as error:  # Perhaps only until another program lets go of it.
            cause = f"It cannot be opened: {error.strerror}." if isinstance(error, OSError) else str(error)
            self._table.remember(source.id, path, _TRY_AGAIN, cause)
            return ""
        with store.database.transaction():
            if not self._is_wanted():
                raise Cancelled
            versions, sha256, problem = versions_from(store, source, path), hashlib.sha256(data).hexdigest(), None
            if twins := departed.get(sha256):
                moved = versions_from(store, source, earlier := twins.pop())
                for number, further in further_volumes(store, source, earlier).items():
                    for version in further:
                        store.move_document(version.id, volume_name(name, number), volume_origin(path, number))
                for version in versions:
                    store.trash.put(version, moved[-1] if moved else None)
                for version in moved:
                    store.move_document(version.id, name, path)
                self._table.forget(source.id, [earlier])
            elif not versions and self._table.is_declined(source.id, sha256):
                problem = _DECLINED
            else:
                supersede(store, source, versions, name, path, data, self._note)
            is_whole = len(data) == stamp[0] and not further_volumes(store, source, path)
            self._table.remember(source.id, path, stamp if is_whole or problem else _TRY_AGAIN, problem)
        if not (is_whole or problem):
            self._take_in_further(path, name, stamp, volumes)
        self._on_change()
        return earlier

    def _take_in_further(self, path: str, name: str, stamp: Stamp, volumes: Iterator[bytes]) -> None:
        try:
            for _ in take_in_further(self._store, self._source, name, path, volumes, self._note):
                self._on_change()
        except InvalidInput as error:
            self._table.remember(self._source.id, path, _TRY_AGAIN, str(error))
        else:
            self._table.remember(self._source.id, path, stamp, None)

    def _let_go(self, gone: set[str], now: Survey, before: int) -> None:
        documents = {path for path in gone if self._store.at_path(self._source.id, path)}
        self._table.forget(self._source.id, gone - documents)
        count, watch = len(documents), self._watch()
        if count and not now.files:
            self._set_state(State.EMPTY, count)
        elif count >= MANY or (count >= _SEVERAL and 2 * count > before) or (count and watch and watch.gone):
            self._set_state(State.ASKING, count)
        else:
            self._put_in_trash(documents)
            self._set_state(State.FOLLOWING)

    def _put_in_trash(self, paths: Iterable[str]) -> None:
        for path in paths:
            with self._store.database.transaction():
                further = further_volumes(self._store, self._source, path).values()
                for versions in (versions_from(self._store, self._source, path), *further):
                    for version in versions:
                        self._store.trash.put(version, None if version is versions[-1] else versions[-1])
                        self._note(DELETED, self._source, document=version.name, kept_in="the trash")
                self._table.forget(self._source.id, [path])
            self._on_change()

    def _set_state(self, state: State, gone: int = 0) -> None:
        if (watch := self._watch()) and (watch.state, watch.gone) != (state, gone):
            self._table.set_state(self._source.id, state, gone)
            self._on_change()

    def _watch(self) -> Watch | None:
        return self._table.all().get(self._source.id)

    def _is_wanted(self) -> bool:
        return (watch := self._watch()) is not None and watch.folder == self._folder
