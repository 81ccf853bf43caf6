"""Find an agent's card, and make a tool of it."""

import threading
import time
from dataclasses import replace
from urllib.parse import urlsplit

from stillroom.connectors.records import AUTO, GOOGLE, MICROSOFT, Connection, Offer, fingerprint
from stillroom.core.text import shorten
from stillroom.network.api import ApiRequest, list_at, send, text_at
from stillroom.network.gate import Network, NetworkError
from stillroom.tools.arguments import parameters, text

MAX_CARD_CHARACTERS = 200_000
_PLACES = {
    "/.well-known/agent-card.json": GOOGLE,
    "/.well-known/agent.json": GOOGLE,
    "/agent-card.json": GOOGLE,
    "/v1/card": MICROSOFT,
}


def below(url: str, path: str) -> str:
    parts = urlsplit(url)
    return parts._replace(path=parts.path.rstrip("/") + path).geturl()


def with_card(network: Network, connection: Connection, stop: threading.Event) -> Connection:
    statuses, deadline = [], time.monotonic() + connection.seconds
    places = [
        (below(connection.url, path), style) for path, style in _PLACES.items() if connection.style in (AUTO, style)
    ]
    if connection.style != MICROSOFT and urlsplit(connection.url).path.endswith(".json"):
        places = [(connection.url, GOOGLE)]
    for url, style in places:
        request = ApiRequest("GET", url, connection.secrets, "", connection.hidden)
        reply = send(network, request, f"{connection.name} (A2A)", stop, max(1, round(deadline - time.monotonic())))
        if reply.status == 200 and text_at(reply.data, "name"):
            if len(reply.text) > MAX_CARD_CHARACTERS:
                raise NetworkError(f"Its Agent Card is longer than {MAX_CARD_CHARACTERS:,} characters.")
            found = replace(connection, style=style, card=reply.data)
            return replace(found, offers=(_offer(found),))
        statuses.append(reply.status)
    if refused := {401, 403}.intersection(statuses):
        raise NetworkError(f"The server answered HTTP {min(refused)}. Check its credentials.")
    raise NetworkError(f"There is no Agent Card at {', '.join(urlsplit(url).path for url, _ in places)}.")


def _offer(connection: Connection) -> Offer:
    card = connection.card
    skills = [text_at(skill, "description") or text_at(skill, "name") for skill in list_at(card, "skills")]
    about = (part.rstrip(". ") for part in (text_at(card, "description"), *skills) if part)
    description = shorten(f"Ask the agent {text_at(card, 'name')}: {'. '.join(dict.fromkeys(about))}", 1000)
    schema = parameters({"message": text("What to ask or tell the agent, in full")})
    return Offer(connection.name, description.rstrip(":"), schema, fingerprint(connection.url, card))
