"""Sets of columns to begin a review with: those in `resources/reviews.toml`, and the user's own."""

import functools
import tomllib
from collections.abc import Sequence
from dataclasses import dataclass

from stillroom.core.changes import Changes, Topic
from stillroom.core.column import Column, ValueKind, checked_column
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.paths import RESOURCES
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, one_line, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings


@dataclass(frozen=True)
class Template:
    name: str
    columns: tuple[Column, ...]
    is_own: bool = False


class Templates:
    def __init__(self, data: DataFolder, changes: Changes) -> None:
        self._own = OwnSettings(data, "review_templates", changes, Topic.REVIEWS)

    def all(self, principal: Principal) -> list[Template]:
        own = (Template(name, _columns(rows), is_own=True) for name, rows in self._own.read(principal).items())
        return [*_shipped(), *own]

    def find(self, principal: Principal, name: str) -> Template:
        """By its name, or by words that only one name has, such as "contracts"."""
        templates, wanted = self.all(principal), _plain(name)
        exact = [each for each in templates if _plain(each.name) == wanted]
        if len(found := exact or [each for each in templates if wanted and wanted in _plain(each.name)]) != 1:
            names = ", ".join(each.name for each in templates)
            raise NotFound(f"There is no template “{shorten(name, 80)}”. The templates are: {names}.")
        return found[0]

    def save(self, principal: Principal, name: str, columns: Sequence[Column]) -> None:
        """One of the user's own with that name is replaced."""
        name = checked_name(name, "template")
        if any(_plain(each.name) == _plain(name) for each in _shipped()):
            raise InvalidInput(f"Stillroom has a template named {name}. Give yours another name.")
        rows = [[each.title, each.kind, each.question] for each in map(checked_column, columns)]
        with self._own.changing(principal) as own:
            own[next((each for each in own if _plain(each) == _plain(name)), name)] = rows

    def delete(self, principal: Principal, name: str) -> None:
        if not (template := self.find(principal, name)).is_own:
            raise InvalidInput("Only your own templates can be deleted.")
        with self._own.changing(principal) as own:
            own.pop(template.name, None)


@functools.cache
def _shipped() -> list[Template]:
    listed = tomllib.loads((RESOURCES / "reviews.toml").read_text(encoding="utf-8"))
    return [Template(name, _columns(rows)) for name, rows in listed.items()]


def _columns(rows: Sequence[Sequence[str]]) -> tuple[Column, ...]:
    return tuple(Column(ValueKind(kind), question, title) for title, kind, question in rows)


def _plain(name: str) -> str:
    return one_line(fold(name).replace("-", " ").replace("_", " "))
