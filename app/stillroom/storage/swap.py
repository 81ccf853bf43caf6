"""Put a restored library in the place of the present one, in steps that the next start takes up after a kill.

Whoever changes anything here holds the data folder's lock.
"""

from pathlib import Path

from stillroom.storage.layout import REPLACED, dated_name, library_parts

_READY, _ARRIVING = "restore-ready", "restore-arriving"
"""The restored library's folder: before the present one has left, and afterwards."""
_LEAVING = "leaving"


def swap_in(restored: Path, home: Path) -> Path | None:
    """Return the folder into which the present library has been moved, if there was any."""
    restored.rename(home / _READY)
    return finish_swap(home)


def is_swapping(home: Path) -> bool:
    return (home / _READY).is_dir() or (home / _ARRIVING).is_dir()


def finish_swap(home: Path) -> Path | None:
    ready, arriving, aside = home / _READY, home / _ARRIVING, None
    if ready.is_dir():
        for path in library_parts(home):
            (ready / _LEAVING).mkdir(mode=0o700, exist_ok=True)
            path.rename(ready / _LEAVING / path.name)
        ready.rename(arriving)
    if arriving.is_dir():
        if (arriving / _LEAVING).is_dir():
            aside = (arriving / _LEAVING).rename(home / dated_name(home, REPLACED))
        for path in sorted(arriving.iterdir()):
            path.replace(home / path.name)
        arriving.rmdir()
    return aside
