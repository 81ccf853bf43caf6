"""Markdown with YAML front matter, which is the form of both agents and skills."""

import re
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.plain_yaml import load_yaml
from stillroom.core.text import fold, one_line, printable, size_in_words
from stillroom.extract.encoding import decode

MAX_BYTES = 200_000
MAX_INSTRUCTIONS = 20_000
_PARTS = re.compile(r"\s*---[ \t]*\n(.*?)^---[ \t]*$(.*)", re.DOTALL | re.MULTILINE)


@dataclass(frozen=True)
class FrontMatter:
    values: dict[str, Any]
    body: str

    def text(self, key: str, default: str = "") -> str:
        if not isinstance(value := self.values.get(key, ""), str):
            raise InvalidInput(f"Its {key} must be plain text.")
        return one_line(value) or default

    def names(self, key: str) -> tuple[str, ...]:
        """From a list, or from one line with commas."""
        value = self.values.get(key, [])
        items = value.split(",") if isinstance(value, str) else value
        if not isinstance(items, list) or not all(isinstance(item, str) for item in items):
            raise InvalidInput(f"Its {key} must be a list of names.")
        return tuple(dict.fromkeys(filter(None, map(one_line, items))))


def read_front_matter(path: Path) -> FrontMatter:
    try:
        if not path.is_file():
            raise InvalidInput("It is not a file.")
        if path.stat().st_size > MAX_BYTES:
            raise InvalidInput(f"It is larger than {size_in_words(MAX_BYTES)}.")
        return front_matter_of(decode(path.read_bytes()))
    except OSError as error:
        raise InvalidInput(f"It cannot be read: {error.strerror}.") from None


def front_matter_of(text: str) -> FrontMatter:
    if not (parts := _PARTS.fullmatch(text)):
        raise InvalidInput("It must begin with YAML between two lines of ---.")
    if not isinstance(values := load_yaml(parts[1], first_line=2), dict):
        raise InvalidInput("Its front matter must be lines such as name: My agent.")
    return FrontMatter(values, printable(parts[2]).strip())


def as_file(values: Mapping[str, Any], body: str) -> str:
    import yaml

    head = yaml.safe_dump(dict(values), sort_keys=False, allow_unicode=True, width=120)
    return f"---\n{head}---\n{printable(body).strip()}\n"


def check_instructions(text: str) -> None:
    if len(text) > MAX_INSTRUCTIONS:
        raise InvalidInput(f"The instructions can have at most {MAX_INSTRUCTIONS:,} characters.")


def new_id(name: str, taken: Collection[str]) -> str:
    """It is safe as a file's name."""
    stem = re.sub(r"[\W_]+", "-", fold(name))[:50].strip("-") or "unnamed"
    stem += "-1" * bool(re.fullmatch(r"con|prn|aux|nul|com\d|lpt\d", stem))
    candidates = (stem if number == 1 else f"{stem}-{number}" for number in range(1, len(taken) + 2))
    return next(each for each in candidates if each not in set(map(fold, taken)))
