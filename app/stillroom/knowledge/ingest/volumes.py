"""A large mailbox is taken in as several documents, so that no step ever has all of it in memory."""

import itertools
from collections.abc import Callable, Iterator
from pathlib import Path, PurePath

from stillroom.core.errors import InvalidInput
from stillroom.core.text import size_in_words
from stillroom.extract import formats
from stillroom.extract.limits import MAX_FILE_BYTES, MAX_MAILBOX_BYTES
from stillroom.extract.sniffing import HEAD_BYTES, MESSAGE_START, guess
from stillroom.knowledge.ingest.versions import supersede, versions_from
from stillroom.knowledge.records import Document, Source
from stillroom.knowledge.store import Store

VOLUME_BYTES = 50_000_000
_STEP = 1 << 20


def volumes_of(path: Path) -> Iterator[bytes]:
    """The whole file, or of a large mailbox, runs of whole messages. New mail at its end changes only the last."""
    try:
        with path.open("rb") as file:
            size, data = path.stat().st_size, file.read(HEAD_BYTES)
            is_mailbox = size > VOLUME_BYTES and guess(path.name, data) is formats.MBOX
            if size > (limit := MAX_MAILBOX_BYTES if is_mailbox else MAX_FILE_BYTES):
                advice = f" {formats.CONVERT_PST}" if guess(path.name, data) is formats.PST else ""
                raise InvalidInput(f"It is {size_in_words(size)}, and the limit is {size_in_words(limit)}.{advice}")
            if not is_mailbox:
                yield data + file.read()
                return
            waiting, searched = bytearray(data), VOLUME_BYTES
            while more := file.read(_STEP):
                waiting += more
                while found := MESSAGE_START.search(waiting, searched):
                    yield bytes(waiting[: (end := found.start())])
                    waiting, searched = waiting[end:], VOLUME_BYTES
                searched = max(searched, len(waiting) - HEAD_BYTES)
                if len(waiting) > MAX_FILE_BYTES:
                    raise InvalidInput(
                        f"One of its messages is larger than {size_in_words(MAX_FILE_BYTES)}, the limit."
                    )
            yield bytes(waiting)
    except OSError as error:
        raise InvalidInput(f"It cannot be opened: {error.strerror}.") from error


def volume_name(name: str, number: int) -> str:
    return f"{PurePath(name).stem} (part {number}){PurePath(name).suffix}"


def volume_origin(origin: str, number: int) -> str:
    return f"{origin}#{number}"


def mailbox_origin(origin: str) -> str:
    """That of the first volume."""
    before, _, number = origin.rpartition("#")
    return before if before and number.isdecimal() else origin


def further_volumes(store: Store, source: Source, origin: str) -> dict[int, list[Document]]:
    """The versions of each that is stored, by its number. The first volume has the file's own name and path."""
    if not any(each.kind == formats.MBOX.name for each in store.at_path(source.id, origin)):
        return {}
    paths = store.paths_under(source.id, f"{origin}#")
    numbers = {int(end) for path in paths if (end := path[len(origin) + 1 :]).isdecimal()}
    return {number: versions_from(store, source, volume_origin(origin, number)) for number in sorted(numbers)}


def take_in_further(
    store: Store, source: Source, name: str, origin: str, rest: Iterator[bytes], note: Callable[..., None]
) -> Iterator[tuple[str, str, bool]]:
    """Store all but the first, and yield the name and the id of each, and whether it is ready already."""
    numbers = itertools.count(2)
    for data, number in zip(rest, numbers, strict=False):
        own_name, own_origin = volume_name(name, number), volume_origin(origin, number)
        with store.database.transaction():
            id, ready = supersede(
                store, source, versions_from(store, source, own_origin), own_name, own_origin, data, note
            )
        yield own_name, id, ready
    beyond = next(numbers)
    for number, versions in further_volumes(store, source, origin).items():
        for version in versions if number >= beyond else ():  # The mailbox has shrunk.
            with store.database.transaction():
                store.trash.put(version)
