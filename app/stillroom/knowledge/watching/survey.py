"""Look at a folder without opening its files."""

import os
from contextlib import suppress
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.knowledge.ingest.walk import is_litter, path_text

Stamp = tuple[int, int]
"""A file's size, and when it was last changed."""


@dataclass
class Survey:
    files: dict[str, tuple[Path, Stamp]] = field(default_factory=dict)
    """By their path as it is stored."""
    unreadable: list[str] = field(default_factory=list)
    """Whatever lies at or under these may well still exist."""
    set_aside: set[tuple[str, Stamp]] = field(default_factory=set)
    """The folder and the stamp of each temporary file. A program that saves gives the old file such a name first."""

    def lacks(self, path: str, stamp: Stamp) -> bool:
        """Whether the file that was last seen so has gone."""
        if path in self.files or (str(Path(path).parent), stamp) in self.set_aside:
            return False
        return not any(f"{path}{os.sep}".startswith(f"{place}{os.sep}") for place in self.unreadable)


def survey(folder: Path, avoid: Path) -> Survey | None:
    """None if the folder itself cannot be read. Each folder is entered once, however many links lead to it."""
    found, seen, pending = Survey(), {avoid.resolve()}, [folder]
    while pending:
        current = pending.pop()
        try:
            if (real := current.resolve(strict=True)) in seen:
                continue
            seen.add(real)
            with os.scandir(real) as listing:
                entries = list(listing)
        except (OSError, RuntimeError):
            if current == folder:
                return None
            found.unreadable += [path_text(current), path_text(os.path.realpath(current))]
            continue
        if not entries and current != folder and current.is_symlink():  # Where a drive would be, if it were there.
            found.unreadable.append(path_text(real))
        for entry in entries:
            try:
                if is_litter(entry.name):
                    with suppress(OSError):
                        found.set_aside.add((path_text(real), _stamp(entry)))
                elif entry.is_dir():
                    # A link to a folder above would bring in everything beside this one.
                    pending += [] if folder.is_relative_to(Path(entry.path).resolve()) else [Path(entry.path)]
                elif entry.is_file():
                    found.files[path_text(entry.path)] = Path(entry.path), _stamp(entry)
                elif entry.is_symlink():  # To a drive that is not there.
                    found.unreadable += [path_text(entry.path), path_text(os.path.realpath(entry.path))]
            except OSError:
                found.unreadable.append(path_text(entry.path))
    return found


def _stamp(entry: os.DirEntry[str]) -> Stamp:
    status = entry.stat()
    return status.st_size, status.st_mtime_ns
