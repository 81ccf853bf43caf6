"""Where data, keys, model weights and shipped resources live."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import platformdirs

_PACKAGE = Path(__file__).resolve().parents[1]
_CHECKOUT = None if (_PACKAGE / "resources").is_dir() else _PACKAGE.parents[1]

RESOURCES = (_CHECKOUT or _PACKAGE) / "resources"
AGENTS = "agents"
"""The owner's folder of agents, in the data folder. Another user's has their name after a hyphen."""


@dataclass(frozen=True)
class Folders:
    home: Path
    models: Path
    keys: Path
    """Used only without a keyring. Apart from `home`, so that a copy of the data does not carry its key."""
    checkout_models: Path | None = None

    @classmethod
    def from_environment(cls) -> Self:
        data = platformdirs.user_data_path("stillroom", appauthor=False)
        return cls(
            home=_folder("STILLROOM_HOME", data / "library"),
            models=_folder("STILLROOM_MODELS", data / "models"),
            keys=_folder("STILLROOM_KEYS", platformdirs.user_config_path("stillroom", appauthor=False) / "keys"),
            checkout_models=_CHECKOUT / "models" if _CHECKOUT else None,
        )


def _folder(variable: str, default: Path) -> Path:
    return Path(os.environ.get(variable) or default).expanduser().absolute()
