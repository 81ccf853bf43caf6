"""What each user has entered for the outside services."""

from collections.abc import Callable
from dataclasses import dataclass

from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import AccessDenied, InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import shorten
from stillroom.network.addresses import host_of
from stillroom.storage.preferences import Preferences

MAX_CHARACTERS = 2000


@dataclass(frozen=True)
class Field:
    name: str
    service: str
    label: str
    is_secret: bool = False
    is_optional: bool = False


FIELDS = {
    field.name: field
    for field in (
        Field("tavily-key", "Tavily", "API key", is_secret=True),
        Field("brave-key", "Brave", "API key", is_secret=True),
        Field("serper-key", "Serper", "API key", is_secret=True),
        Field("azure-endpoint", "Azure", "endpoint"),
        Field("azure-deployment", "Azure", "model deployment"),
        Field("azure-key", "Azure", "API key", is_secret=True),
        Field("wikipedia-contact", "Wikipedia", "your email or web address, which it is sent", is_optional=True),
        Field("smtp-server", "Email", "server, such as smtp.example.org:587"),
        Field("smtp-from", "Email", "sender's address"),
        Field("smtp-user", "Email", "user name", is_optional=True),
        Field("smtp-password", "Email", "password", is_secret=True, is_optional=True),
        Field(
            "postgres-url", "PostgreSQL", "address, such as postgresql://user:password@host/database", is_secret=True
        ),
    )
}


class ServiceCredentials:
    def __init__(self, preferences: Callable[[Principal], Preferences], log: AuditLog, changes: Changes) -> None:
        self._preferences = preferences
        self._log = log
        self._changes = changes

    def has(self, principal: Principal, name: str) -> bool:
        """This does not wake the keyring."""
        try:
            own = self._preferences(principal)
        except AccessDenied:
            return False
        return own.secrets.has(name) if FIELDS[name].is_secret else bool(own.get(name))

    def get(self, principal: Principal, name: str) -> str:
        own, field = self._preferences(principal), FIELDS[name]
        if not field.is_secret:
            return str(own.get(name, ""))
        if (secret := own.secrets.get(name)) is None and own.secrets.has(name):
            raise InvalidInput(
                f"The keyring does not give {field.service}'s {field.label}. Unlock it, or enter it again."
            )
        return secret or ""

    def set(self, principal: Principal, name: str, value: str) -> None:
        """An empty one removes it."""
        if (field := FIELDS.get(name)) is None:
            raise NotFound(f"There is no credential “{shorten(name, 40)}”. They are: {', '.join(FIELDS)}.")
        own, value = self._preferences(principal), value if name == "smtp-password" else value.strip()
        if (
            len(value) > MAX_CHARACTERS
            or not value.isprintable()
            or (name.endswith(("-key", "-contact")) and not value.isascii())
        ):
            raise InvalidInput(f"That cannot be {name}: it is too long, or has a line break or a stray character.")
        if name == "azure-endpoint" and value:
            host_of(value)
        (own.secrets.set if field.is_secret else own.set)(name, value)
        self._log.note(principal, "setting", credential=name, to="a new value" if value else "none")
        self._changes.publish(Topic.TOOLS)

    def missing(self, service: str, principal: Principal) -> str:
        """As a sentence, or empty."""
        needed = (field for field in FIELDS.values() if field.service == service and not field.is_optional)
        names = [field.name for field in needed if not self.has(principal, field.name)]
        return f"It needs your credentials: {', '.join(names)}. Enter them in Settings." if names else ""
