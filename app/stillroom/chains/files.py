"""A chain as YAML that a person can read."""

from pathlib import Path

from stillroom.chains.definition import MAX_CHARACTERS, Chain, from_data, to_data
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.paths import RESOURCES
from stillroom.core.plain_yaml import dump_yaml, load_yaml
from stillroom.extract.encoding import decode


def read_chain(path: Path) -> Chain:
    try:
        with path.open("rb") as file:
            if len(data := file.read(MAX_CHARACTERS + 1)) > MAX_CHARACTERS:
                raise InvalidInput(f"It is longer than {MAX_CHARACTERS:,} bytes.")
        return from_data(load_yaml(decode(data), typed=True))
    except OSError as error:
        raise InvalidInput(f"{path} cannot be read: {error.strerror}.") from None
    except StillroomError as error:
        raise InvalidInput(f"{path.name} is not a chain. {error}") from None


def as_yaml(chain: Chain) -> str:
    return dump_yaml(to_data(chain))


def templates() -> list[Chain]:
    return [read_chain(path) for path in sorted((RESOURCES / "chains").glob("*.yaml"))]
