"""Where a team's server is, and how it is to be reached."""

from dataclasses import dataclass, field
from typing import Any
from urllib.parse import quote

from stillroom.core.errors import InvalidInput
from stillroom.network.addresses import is_loopback
from stillroom.network.authorities import with_authorities
from stillroom.network.services.postgres import parsed

MAX_CHARACTERS = 2000
CONNECT_SECONDS = 5
_GIVEN = ("host", "port", "user", "password", "dbname", "sslmode", "sslrootcert", "sslcert", "sslkey")
_NOTICING_DEATH = {"keepalives_idle": 15, "keepalives_interval": 5, "keepalives_count": 3, "tcp_user_timeout": 30_000}


@dataclass(frozen=True)
class Address:
    given: dict[str, Any] = field(repr=False)

    @classmethod
    def of(cls, url: str) -> "Address":
        if len(url := url.strip()) > MAX_CHARACTERS or not url.isprintable():
            raise InvalidInput("That cannot be the team's address: it is too long, or has a stray character.")
        given = parsed(url, "The team's address")
        if unknown := sorted(set(given) - set(_GIVEN)):
            raise InvalidInput(f"The team's address cannot set {', '.join(unknown)}.")
        if not is_loopback(given["host"]) and given.get("sslmode", "verify-full") != "verify-full":
            raise InvalidInput(
                "A server on another computer must prove who it is, so sslmode can only be verify-full. "
                "For your own certificate authority, add ?sslrootcert=FILE to the address."
            )
        return cls(given)

    @property
    def host(self) -> str:
        return str(self.given["host"])

    @property
    def password(self) -> str:
        return str(self.given.get("password", ""))

    @property
    def settings(self) -> dict[str, Any]:
        """For libpq."""
        usual = {"connect_timeout": CONNECT_SECONDS, "gssencmode": "disable", "application_name": "Stillroom"}
        verified = {} if is_loopback(self.host) else {"sslmode": "verify-full"}
        return with_authorities({**usual, **_NOTICING_DEATH, "client_encoding": "UTF8", **verified, **self.given})

    def for_another(self, login: str, password: str, database: str) -> str:
        """Without the files, which are on this computer."""
        return f"postgresql://{quote(login, '')}:{quote(password, '')}@{self._place}/{quote(database, '')}"

    def __str__(self) -> str:
        return f"{self._place}/{self.given.get('dbname', '')}".rstrip("/")

    @property
    def _place(self) -> str:
        host = f"[{self.host}]" if ":" in self.host else self.host
        return f"{host}:{port}" if (port := self.given.get("port")) else host
