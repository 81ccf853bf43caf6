"""Find the files in what the user dropped, and account for everything that is left out."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from stillroom.extract.formats import UNSUPPORTED, format_named
from stillroom.extract.sniffing import HEAD_BYTES, guess

_LITTER_STARTS = (".", "~$", "~wr", "$recycle.bin", "system volume information", "thumbs.db", "desktop.ini")
_OF_FILE_SERVERS = frozenset(
    (
        "#recycle",
        "#snapshot",
        "@eadir",
        "@recycle",
        "@recently-snapshot",
        "~snapshot",
        "recycler",
        "network trash folder",
    )
)
"""Their bins, old copies and thumbnails."""
_LITTER_ENDS = ("~", ".tmp", ".part", ".crdownload", ".swp", ".lck")
_LINKS_TO_GOOGLE = frozenset(".gdoc .gsheet .gslides .gdraw .gform .gmap .gsite .gtable .gjam .gscript .glink".split())
_WINDOWS_ONLINE_ONLY, _MACOS_ONLINE_ONLY = 0x1000 | 0x40000 | 0x400000, 0x40000000
"""The attributes OFFLINE, RECALL_ON_OPEN and RECALL_ON_DATA_ACCESS, and the flag SF_DATALESS."""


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
                yield Found(path, "It is hidden, a lock file, or in a recycle bin or snapshot.", expected=True)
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
            else:
                problem = why_no_document(path)
                yield Found(path, problem, expected=bool(problem) and not named)
        except OSError as error:
            yield Found(path, f"It cannot be opened: {error.strerror}.")
        except RuntimeError:
            yield Found(path, "It is a link that leads back to itself.", expected=not named)


def is_litter(name: str) -> bool:
    """Hidden, a lock file, a program's unfinished copy, or a folder for what has been deleted."""
    name = name.lower()
    return name.startswith(_LITTER_STARTS) or name.endswith(_LITTER_ENDS) or name in _OF_FILE_SERVERS


def why_no_document(path: Path) -> str | None:
    """Only a file whose name says nothing is opened, and not if that would download it."""
    if path.suffix.lower() in _LINKS_TO_GOOGLE:
        return "It is only a link to a file in Google Drive. Download that file, and add it."
    if format_named(path.name):
        return None
    status = path.stat()
    attributes, flags = getattr(status, "st_file_attributes", 0), getattr(status, "st_flags", 0)
    if attributes & _WINDOWS_ONLINE_ONLY or flags & _MACOS_ONLINE_ONLY:
        return "It is online only, and its name is not a document's. To have it tried, keep it on this computer."
    with path.open("rb") as file:
        return None if guess(path.name, file.read(HEAD_BYTES)) else UNSUPPORTED


def path_text(path: Path | str) -> str:
    """A name that is not valid UTF-8 stays distinct, and can be stored."""
    return str(path).encode(errors="backslashreplace").decode()
