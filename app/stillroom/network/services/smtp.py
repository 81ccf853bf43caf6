"""Hand a message to a mail server, never without TLS."""

import smtplib  # noqa: TID251
import socket
import ssl
import threading
from contextlib import closing, suppress
from dataclasses import dataclass, field
from email.message import EmailMessage
from urllib.parse import urlsplit

from stillroom.core.errors import InvalidInput
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.network.gate import TIMEOUT_SECONDS, Network, NetworkError
from stillroom.network.tripwire import Tripwire

_STARTTLS_PORT, _TLS_PORT = 587, 465


@dataclass(frozen=True)
class Mailbox:
    host: str
    port: int
    starts_with_tls: bool
    user: str
    password: str = field(repr=False)


def mailbox(server: str, user: str, password: str) -> Mailbox:
    """`server` is HOST or HOST:PORT. Port 465, or smtps:// before it, means TLS from the start."""
    with suppress(ValueError):
        parts = urlsplit(server if "://" in server else f"smtp://{server}")
        if parts.hostname and parts.scheme in ("smtp", "smtps"):
            port = parts.port or (_TLS_PORT if parts.scheme == "smtps" else _STARTTLS_PORT)
            return Mailbox(parts.hostname, port, parts.scheme == "smtps" or port == _TLS_PORT, user, password)
    raise InvalidInput(f"“{shorten(server, 80)}” is not a mail server such as smtp.example.org:587.")


def send(network: Network, box: Mailbox, message: EmailMessage, stop: threading.Event) -> list[str]:
    """Return the recipients that the server refused, if it took any."""

    def exchange(abandoned: threading.Event) -> list[str]:
        with closing(network.tripwire(abandoned)) as tripwire:
            network.record(box.host, "send_email", len(message.as_bytes()))
            try:
                with closing(_Client(box, tripwire)) as client:
                    return client.deliver(message)
            except (OSError, UnicodeError) as error:  # Those of smtplib and ssl are among them.
                raise tripwire.cause or NetworkError(redacted(_explained(box, error), [box.password])) from None

    return network.wait_for(exchange, stop)


class _Client(smtplib.SMTP):
    def __init__(self, box: Mailbox, tripwire: Tripwire) -> None:
        import httpx2

        self._box = box
        self._tripwire = tripwire
        self._tls = httpx2.create_ssl_context()  # Unlike that of ssl, it asks the Keychain.
        # Left to itself, it would look up this computer's name and tell the server.
        super().__init__(box.host, box.port, local_hostname="[127.0.0.1]", timeout=TIMEOUT_SECONDS)

    def deliver(self, message: EmailMessage) -> list[str]:
        if not self._box.starts_with_tls:
            self.ehlo()
            if not self.has_extn("starttls"):
                raise NetworkError(f"{self._box.host} does not offer TLS, and nothing is sent without it.")
            self.starttls(context=self._tls)
        if self._box.user:
            self.login(self._box.user, self._box.password)
        self._tripwire.check()
        refused = self.send_message(message)
        with suppress(OSError):  # The message has gone.
            self.quit()
        return list(refused)

    def _get_socket(self, host: str, port: int, timeout: float) -> socket.socket:
        with socket.create_connection((host, port), timeout) as plain:
            self._tripwire.watch(plain)
            self._tripwire.check()
            return self._tls.wrap_socket(plain, server_hostname=host) if self._box.starts_with_tls else plain.dup()


def _explained(box: Mailbox, error: Exception) -> str:
    match error:
        case smtplib.SMTPAuthenticationError(smtp_code=code, smtp_error=said):
            return f"{box.host} refused to sign you in ({_reason(code, said)})."
        case smtplib.SMTPRecipientsRefused(recipients=refused):
            return f"{box.host} refused every recipient ({_reason(*next(iter(refused.values())))})."
        case smtplib.SMTPResponseException(smtp_code=code, smtp_error=said):
            return f"{box.host} refused the message ({_reason(code, said)})."
        case ssl.SSLCertVerificationError():
            return f"The certificate of {box.host} cannot be trusted ({getattr(error, 'verify_message', error)})."
        case UnicodeError():
            return "The mail server's name, the user name or the password has a character that cannot be sent."
    return f"The connection to {box.host} failed ({error})."


def _reason(code: int, said: bytes | str) -> str:
    """In the server's own words, which may say that it takes no passwords at all."""
    return f"{code} {shorten(said.decode(errors='replace') if isinstance(said, bytes) else said, 300)}"
