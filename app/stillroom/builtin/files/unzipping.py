"""The tool that unpacks a ZIP file. It writes all of it or, if any of it is bad, nothing."""

import os
import shutil
import stat
import tempfile
import threading
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from stillroom.builtin.files.grants import GrantedFolders, explaining, is_plain, shown
from stillroom.builtin.files.reading import file_tool
from stillroom.builtin.files.writing import is_replaced, require_unchanged
from stillroom.core.errors import Cancelled, InvalidInput, NotFound
from stillroom.core.text import counted, shorten, size_in_words
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

MAX_MEMBERS = 10_000
MAX_BYTES = 1_000_000_000
MAX_RATIO = 200
"""Of the whole, once that is over `_SMALL`. Text and logs pack about 5 to 50 times."""
_SMALL = 50_000_000
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
"""Python unpacks a block of any other method without a limit on memory."""
_IS_UTF8, _LONGEST_NAME = 0x800, 255
_BLOCK = 1 << 20


def unzipping_tool(grants: GrantedFolders) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        path = grants.resolve(caller.principal, arguments["path"])
        folder = grants.resolve(caller.principal, arguments.get("destination") or path.with_name(path.stem))
        with _opened(path) as archive:
            members = _members(archive, path.stat().st_size)
        targets = {grants.resolve(caller.principal, folder / _name(member)): member for member in members}
        if len(targets) < len(members) or any(parent in targets for target in targets for parent in target.parents):
            raise InvalidInput("It holds two items of the same name.")
        replaced = {target for target in targets if is_replaced(target)}

        def run() -> Output:
            near = next(each for each in (folder, *folder.parents) if each.is_dir())
            with _opened(path) as archive, tempfile.TemporaryDirectory(dir=near, prefix=".unpacking-") as scratch:
                drafts = {target: Path(scratch, str(number)) for number, target in enumerate(targets)}
                for target, draft in drafts.items():
                    _unpack(archive, targets[target], draft, caller.stop)
                for target in drafts:
                    require_unchanged(grants, caller, target, target in replaced)
                for parent in {target.parent for target in drafts}:
                    parent.mkdir(parents=True, exist_ok=True)
                for target, draft in drafts.items():
                    if target in replaced and is_plain(target):
                        shutil.copymode(target, draft)
                    draft.replace(target)
            names = [shown(_name(member)) for member in members]
            summary = f"Unpacked {counted(len(names), 'file')} into {shown(folder)}."
            return Output(summary, {"destination": shown(folder), "files": names}, changed_nothing=not names)

        action = f"unpack {shown(path.name)}" + f", replacing {counted(len(replaced), 'file')}" * bool(replaced)
        return Step(action, run, "\n".join(sorted(map(shown, replaced))), always_ask=bool(replaced))

    schema = parameters(
        {"path": text("The ZIP file's path")}, {"destination": text("The folder, if the user names one")}
    )
    return file_tool(grants, "zip_extractor", "Unpack a ZIP archive on disk", schema, prepare, Effect.WRITES)


@contextmanager
def _opened(path: Path) -> Iterator[zipfile.ZipFile]:
    if not is_plain(path):
        raise NotFound(f"There is no file {shown(path)}.")
    try:
        with explaining(path), zipfile.ZipFile(path) as archive:
            yield archive
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError) as error:
        raise InvalidInput(
            f"{shown(path.name)} is not a ZIP file, or is damaged ({shorten(str(error), 80)})."
        ) from None


def _members(archive: zipfile.ZipFile, packed: int) -> list[zipfile.ZipInfo]:
    """The stated sizes can be relied on, since no more than that is ever read."""
    members = [member for member in archive.infolist() if not member.filename.endswith(("/", "\\"))]
    if len(members) > MAX_MEMBERS:
        raise InvalidInput(f"It holds more than {MAX_MEMBERS:,} files, which is the limit.")
    if (size := sum(member.file_size for member in members)) > (
        most := min(MAX_BYTES, max(_SMALL, MAX_RATIO * packed))
    ):
        raise InvalidInput(f"It unpacks to {size_in_words(size)}. For its size, the limit is {size_in_words(most)}.")
    for member in members:
        if member.flag_bits & 1:
            raise InvalidInput("It is protected by a password.")
        if member.compress_type not in _METHODS:
            raise InvalidInput("It is packed by another method than Deflate.")
        if stat.S_ISLNK(member.external_attr >> 16):
            raise InvalidInput(f"It holds a link, “{shorten(member.filename, 80)}”.")
    return members


def _name(member: zipfile.ZipInfo) -> PurePosixPath:
    written = member.filename
    if not member.flag_bits & _IS_UTF8:  # Many programs write UTF-8 without saying so.
        with suppress(UnicodeError):
            written = written.encode("cp437").decode()
    name = PurePosixPath(written.replace("\\", "/"))
    if any(len(os.fsencode(part)) > _LONGEST_NAME for part in name.parts):
        raise InvalidInput(f"It holds “{shorten(written, 80)}”, whose name is too long for a disk.")
    if PureWindowsPath(name).anchor or ".." in name.parts or not name.parts:
        raise InvalidInput(f"It holds “{shorten(member.filename, 80)}”, which would land outside its folder.")
    return name


def _unpack(archive: zipfile.ZipFile, member: zipfile.ZipInfo, draft: Path, stop: threading.Event) -> None:
    with archive.open(member) as packed, draft.open("xb") as file:
        while file.write(packed.read(_BLOCK)):
            if stop.is_set():
                raise Cancelled
