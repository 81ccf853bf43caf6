"""Query a PostgreSQL server, in a transaction that can only read."""

import socket
import threading
from collections.abc import Mapping
from contextlib import closing
from typing import Any

from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.network.addresses import is_loopback
from stillroom.network.authorities import with_authorities
from stillroom.network.gate import Network, NetworkError

PURPOSE = "query_postgres"


def parsed(url: str, what: str) -> dict[str, Any]:
    """As libpq's keywords. `what` names the address in an error."""
    try:
        import psycopg
    except ImportError:
        raise StillroomError("PostgreSQL needs the extra of that name: pip install 'stillroom[postgres]'") from None
    try:
        settings: dict[str, Any] = psycopg.conninfo.conninfo_to_dict(url)
    except psycopg.Error:  # Its message may quote the password.
        raise InvalidInput(f"{what} is not an address such as postgresql://user:password@host/database.") from None
    if not (host := str(settings.get("host", ""))) or "," in host or host.startswith("/") or "hostaddr" in settings:
        raise InvalidInput(f"{what} must name one host.")
    return settings


def settings_of(url: str, database: str = "") -> dict[str, Any]:
    """TLS is verified for anything but loopback, unless the address says otherwise."""
    settings = parsed(url, "postgres-url")
    usual: dict[str, Any] = {"connect_timeout": 10, "gssencmode": "disable"}
    if not (is_loopback(settings["host"]) or "sslmode" in settings):
        usual |= {"sslmode": "verify-full"}
    return with_authorities(usual | settings | ({"dbname": database} if database else {}))


def select(
    network: Network,
    settings: dict[str, Any],
    sql: str,
    values: Mapping[str, Any] | None,
    most: int,
    seconds: float,
    stop: threading.Event,
) -> tuple[list[str], list[tuple[Any, ...]]]:
    """The columns, and the first rows."""
    import psycopg

    def exchange(abandoned: threading.Event) -> tuple[list[str], list[tuple[Any, ...]]]:
        with closing(network.tripwire(abandoned)) as tripwire:
            network.record(settings["host"], PURPOSE, len(f"{sql}{values or ''}".encode()))
            try:
                with closing(psycopg.connect(**settings)) as connection:  # Closed, and never committed.
                    with socket.socket(fileno=socket.dup(connection.fileno())) as same:
                        tripwire.watch(same)
                    tripwire.check()
                    connection.read_only = True
                    connection.execute("SELECT set_config('statement_timeout', %s, true)", [str(int(seconds * 1000))])
                    with connection.cursor("stillroom") as cursor:  # One can be declared only for a single SELECT.
                        cursor.execute(sql.encode(), values or None)
                        return [column.name for column in cursor.description or ()], cursor.fetchmany(most)
            except psycopg.Error as error:
                said = redacted(str(error.diag.message_primary or error), [str(settings.get("password", ""))])
                raise tripwire.cause or NetworkError(f"PostgreSQL says: {shorten(said, 300)}") from None

    return network.wait_for(exchange, stop)
