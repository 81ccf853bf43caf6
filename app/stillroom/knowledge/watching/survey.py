"""Look at a folder without opening its files."""

import os
from dataclasses import dataclass, field
from pathlib import Path

from stillroom.knowledge.walk import is_litter, path_text

Stamp = tuple[int, int]
"""A file's size, and when it was last changed."""


@dataclass
class Survey:
    files: dict[str, tuple[Path, Stamp]] = field(default_factory=dict)
    """By their path as it is stored."""
    unreadable: list[str] = field(default_factory=list)
    """Whatever lies at or under these may well still exist."""

    def lacks(self, path: str) -> bool:
        return path not in self.files and not any(f"{path}{os.sep}".startswith(f"{p}{os.sep}") for p in self.unreadable)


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
                entries = [entry for entry in listing if not is_litter(entry.name)]
        except (OSError, RuntimeError):
            if current == folder:
                return None
            found.unreadable.append(path_text(current))
            continue
        for entry in entries:
            try:
                if entry.is_dir():
                    # A link to a folder above would bring in everything beside this one.
                    pending += [] if folder.is_relative_to(Path(entry.path).resolve()) else [Path(entry.path)]
                elif entry.is_file():
                    status = entry.stat()
                    found.files[path_text(entry.path)] = Path(entry.path), (status.st_size, status.st_mtime_ns)
            except OSError:
                found.unreadable.append(path_text(entry.path))
    return found
