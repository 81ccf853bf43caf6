"""The access rules, in one place."""

from stillroom.core.errors import AccessDenied
from stillroom.core.principal import Principal, Role


def may_use_source(principal: Principal, *, organisation: str, creator: str) -> bool:
    """A source is private to its creator and to the admins of its organisation."""
    return principal.organisation == organisation and (principal.user == creator or principal.role is Role.ADMIN)


def require_admin(principal: Principal) -> None:
    if principal.role is not Role.ADMIN:
        raise AccessDenied("Access denied: only an admin can do that.")
