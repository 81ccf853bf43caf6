"""Who is acting."""

from dataclasses import dataclass
from enum import StrEnum

OWNER = "owner"
"""The first user, who set the library up."""


class Role(StrEnum):
    MEMBER = "member"
    ADMIN = "admin"


@dataclass(frozen=True)
class Principal:
    """The first argument of every operation. It never comes from a model, and caches no grants."""

    user: str
    organisation: str
    role: Role
    resets: int = 0
    """How often their password had been reset when they signed in. A further reset ends this sign-in."""
