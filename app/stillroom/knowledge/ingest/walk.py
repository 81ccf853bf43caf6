"""Find the files in what the user dropped, and account for everything that is left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from stillroom.extract.formats import UNSUPPORTED, format_named
from stillroom.extract.sniffing import HEAD_BYTES, guess

_LITTER_STARTS = (".", "~$", "~WR", "$RECYCLE.BIN", "System Volume Information", "Thumbs.db", "desktop.ini")
_LITTER_ENDS = ("~", ".tmp", ".part", ".crdownload", ".swp", ".lck")


@dataclass(frozen=True)
class Found:
    path: Path
    problem: str | None = None
    expected: bool = False
    """The problem is no failure: the file merely lay in a folder, and is not a document."""


def walk(paths: Iterable[Path]) -> Iterator[Found]:
    """Each file once, by its real path, in order of name within a folder."""
    seen: set[Path] = set()
    pending = [(path.expanduser(), True) for path in reversed(list(paths))]
    while pending:
        path, named = pending.pop()
        try:
            if not named and is_litter(path.name):
                yield Found(path, "It is hidden, or a lock file.", expected=True)
                continue
            real = path.resolve(strict=True)
            # A link to a file goes by its own name, which is the one that the user knows.
            path = real if real.is_dir() else path.parent.resolve() / path.name
            if path in seen:
                continue
            seen.add(path)
            if path.is_dir():
                pending += [(child, False) for child in sorted(path.iterdir(), reverse=True)]
            elif not path.is_file():
                yield Found(path, "It is not a regular file.", expected=not named)
            elif is_document(path):
                yield Found(path)
            else:
                yield Found(path, UNSUPPORTED, expected=not named)
        except OSError as error:
            yield Found(path, f"It cannot be opened: {error.strerror}.")
        except RuntimeError:
            yield Found(path, "It is a link that leads back to itself.", expected=not named)


def is_litter(name: str) -> bool:
    """Hidden, a lock file, or a program's unfinished copy."""
    return name.startswith(_LITTER_STARTS) or name.lower().endswith(_LITTER_ENDS)


def is_document(path: Path) -> bool:
    if format_named(path.name):
        return True
    with path.open("rb") as file:
        return guess(path.name, file.read(HEAD_BYTES)) is not None


def path_text(path: Path | str) -> str:
    """A name that is not valid UTF-8 stays distinct, and can be stored."""
    return str(path).encode(errors="backslashreplace").decode()
