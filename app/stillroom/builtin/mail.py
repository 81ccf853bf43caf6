"""The tool that sends an email."""

import re
from email.message import EmailMessage
from email.utils import formatdate, make_msgid, parseaddr
from functools import partial
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line, shorten
from stillroom.network.gate import Network
from stillroom.network.services import smtp
from stillroom.tools.arguments import parameters, text
from stillroom.tools.credentials import ServiceCredentials
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

MAX_RECIPIENTS = 50
_ADDRESS = re.compile(r"(?!.*=\?)[\w.!#$%&'*+/=?^`{|}~-]+@[\w-]+(\.[\w-]+)*", re.ASCII)


def mail_tool(network: Network, credentials: ServiceCredentials) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        server, sender, user, password = (
            credentials.get(caller.principal, f"smtp-{name}") for name in ("server", "from", "user", "password")
        )
        box, message = smtp.mailbox(server, user, password), EmailMessage()
        to, copies = ([_address(a) for each in arguments.get(n, ()) for a in _split(each)] for n in ("to", "cc"))
        if not 0 < len(to) <= len(to + copies) <= MAX_RECIPIENTS:
            raise InvalidInput(f"A message goes to between 1 and {MAX_RECIPIENTS} addresses.")
        message["From"], message["To"] = _address(sender), ", ".join(to)
        if copies:
            message["Cc"] = ", ".join(copies)
        # What looks like an encoded word would be decoded, and could hold a line break.
        message["Subject"] = one_line(arguments["subject"]).replace("=?", "= ?")
        whole = "\n".join([*(f"{name}: {value}" for name, value in message.items()), "", arguments["body"]])
        message["Date"], message["Message-ID"] = formatdate(), make_msgid(domain=_address(sender).partition("@")[2])
        message.set_content(arguments["body"], cte="quoted-printable")

        def run() -> Output:
            refused = smtp.send(network, box, message, caller.stop)
            taken = [address for address in (*to, *copies) if address not in refused]
            summary = f"Sent “{shorten(arguments['subject'], 80)}” to {', '.join(taken)}."
            summary += f" The server refused {', '.join(refused)}." * bool(refused)
            return Output(summary, {"sent_to": taken, "refused": refused})

        return Step(f"send an email to {shorten(', '.join(to), 120)}", run, whole, [box.host], always_ask=True)

    addresses = {"type": "array", "items": text("An address") | {"maxLength": 4000}, "maxItems": MAX_RECIPIENTS}
    required = {"to": addresses | {"minItems": 1, "description": "The recipients' addresses"}}
    required |= {"subject": text("The subject") | {"maxLength": 500}, "body": text("The message, as plain text")}
    return Tool(
        "send_email",
        "Send an email",
        parameters(required, {"cc": addresses | {"description": "Who gets a copy, if the user names anyone"}}),
        frozenset({Effect.NETWORK, Effect.WRITES}),
        prepare,
        is_extra=True,
        lacks=partial(credentials.missing, "Email"),
    )


def _split(given: str) -> list[str]:
    return [part for part in re.split("[,;]", given) if part.strip()] if given.count("@") > 1 else [given]


def _address(given: str) -> str:
    """Without a display name, which could pass for another address."""
    if "\n" in given.strip() or not _ADDRESS.fullmatch(address := parseaddr(given)[1]):
        raise InvalidInput(f"“{shorten(given, 80)}” is not an email address.")
    return address
