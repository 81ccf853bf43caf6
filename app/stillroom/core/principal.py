"""Who is acting."""

from dataclasses import dataclass
from enum import StrEnum


class Role(StrEnum):
    MEMBER = "member"
    ADMIN = "admin"


@dataclass(frozen=True)
class Principal:
    """The first argument of every operation. It never comes from a model, and caches no grants."""

    user: str
    organisation: str
    role: Role
