"""Skills: instructions plus tools. Those that are built in cannot be changed; a user's own are in their store."""

import functools
from dataclasses import asdict, dataclass, replace
from enum import StrEnum
from pathlib import Path

from stillroom.agent.specs.front_matter import as_file, check_instructions, new_id, read_front_matter
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.fields import converted
from stillroom.core.paths import RESOURCES
from stillroom.core.principal import Principal
from stillroom.core.text import checked_name, fold, printable, shorten
from stillroom.storage.data_folder import DataFolder
from stillroom.storage.own_settings import OwnSettings

ICONS = (
    "sparkles",
    "scale",
    "code",
    "list-checks",
    "table",
    "file-text",
    "graduation-cap",
    "globe",
    "calculator",
    "users",
)
_OWN = "my-"
"""Begins the id of a user's own, so that no skill that is shipped later can take it."""


class Category(StrEnum):
    DOMAIN_KNOWLEDGE = "domain knowledge"
    METHODOLOGY = "methodology"
    OUTPUT_FORMAT = "output format"
    PERSONA = "persona"
    TOOL_PRESET = "tool preset"


@dataclass(frozen=True)
class Skill:
    id: str
    """Empty until it is saved."""
    name: str
    instructions: str = ""
    tools: tuple[str, ...] = ()
    description: str = ""
    category: Category = Category.DOMAIN_KNOWLEDGE
    icon: str = ICONS[0]

    def __post_init__(self) -> None:
        checked_name(self.name, "skill")
        check_instructions(self.instructions)
        if self.icon not in ICONS:
            raise InvalidInput(f"A skill's icon is one of: {', '.join(ICONS)}.")

    @property
    def is_built_in(self) -> bool:
        return bool(self.id) and not self.id.startswith(_OWN)

    def as_file(self) -> str:
        values = {"name": self.name, "description": self.description, "category": str(self.category), "icon": self.icon}
        return as_file(values | {"tools": list(self.tools)}, self.instructions)


def read_skill(path: Path) -> Skill:
    found = read_front_matter(path)
    category = converted("category", Category, found.text("category", Category.DOMAIN_KNOWLEDGE))
    about = (found.text("description"), category, found.text("icon", ICONS[0]))
    return Skill("", found.text("name"), found.body, found.names("tools"), *about)


class Skills:
    def __init__(self, data: DataFolder, log: AuditLog, changes: Changes) -> None:
        self._own = OwnSettings(data, "skills", changes, Topic.AGENTS)
        self._log = log

    def all(self, principal: Principal) -> list[Skill]:
        own = [
            Skill(**each | {"tools": tuple(each["tools"]), "category": Category(each["category"])})
            for each in self._own.read(principal).values()
        ]
        return sorted([*own, *_built_in()], key=lambda skill: (list(Category).index(skill.category), fold(skill.name)))

    def find(self, principal: Principal, reference: str) -> Skill:
        skills = sorted(self.all(principal), key=lambda skill: (skill.id != reference, skill.is_built_in))
        for skill in (skill for skill in skills if fold(reference) in (skill.id, fold(skill.name))):
            return skill
        raise NotFound(f"There is no skill “{shorten(reference, 60)}”.")

    def save(self, principal: Principal, skill: Skill) -> Skill:
        if skill.is_built_in:
            raise InvalidInput("A built-in skill cannot be changed. Save a copy under another name.")
        if not (skill.instructions.strip() or skill.tools):
            raise InvalidInput("A skill needs instructions, or tools.")
        with self._own.changing(principal) as own:
            if any(fold(each.name) == fold(skill.name) and each.id != skill.id for each in self.all(principal)):
                raise InvalidInput(f"There is already a skill named {skill.name}.")
            skill = replace(skill, id=skill.id or _OWN + new_id(skill.name, [id.removeprefix(_OWN) for id in own]))
            own[skill.id] = asdict(replace(skill, instructions=printable(skill.instructions).strip()))
        self._log.note(principal, "setting", skill="saved")
        return skill

    def delete(self, principal: Principal, reference: str) -> None:
        if (skill := self.find(principal, reference)).is_built_in:
            raise InvalidInput("A built-in skill cannot be deleted.")
        with self._own.changing(principal) as own:
            own.pop(skill.id, None)
        self._log.note(principal, "setting", skill="deleted")


@functools.cache
def _built_in() -> list[Skill]:
    return [replace(read_skill(path), id=path.stem) for path in (RESOURCES / "skills").glob("*.md")]
