"""The copies that a restore or a mending has left in the data folder. They still hold what was deleted since."""

from dataclasses import dataclass
from pathlib import Path

from stillroom.storage.layout import DAMAGED, REPLACED, personal_name


@dataclass(frozen=True)
class OldCopy:
    path: Path
    size: int
    made: float

    @property
    def is_a_library(self) -> bool:
        return self.path.name.startswith(REPLACED)

    @property
    def description(self) -> str:
        return "The library that a restore replaced" if self.is_a_library else "Your vault and chats, when damaged"


def replaced_libraries(home: Path) -> list[OldCopy]:
    return [_old_copy(folder) for folder in sorted(home.glob(f"{REPLACED}*/"))]


def damaged_stores(home: Path, store: str) -> list[OldCopy]:
    return [_old_copy(path.parent) for path in sorted(home.glob(f"{DAMAGED}*/{personal_name(store)}"))]


def _old_copy(folder: Path) -> OldCopy:
    size = sum(path.stat().st_size for path in folder.rglob("*") if path.is_file())
    return OldCopy(folder, size, folder.stat().st_mtime)
