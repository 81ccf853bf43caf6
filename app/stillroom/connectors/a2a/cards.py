"""Find an agent's card, and make a tool of it."""

import re
import threading
import time
from dataclasses import replace
from typing import Any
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
    places = _places_for(connection)
    for url, style in places.items():
        request = ApiRequest("GET", url, connection.secrets, "", connection.hidden)
        reply = send(network, request, f"{connection.name} (A2A)", stop, max(1, round(deadline - time.monotonic())))
        if reply.status == 200 and text_at(reply.data, "name") and _is_its_card(reply.data, url, connection.url):
            if len(reply.text) > MAX_CARD_CHARACTERS:
                raise NetworkError(f"Its Agent Card is longer than {MAX_CARD_CHARACTERS:,} characters.")
            found = replace(connection, style=style, card=reply.data)
            return replace(found, offers=(_offer(found),))
        statuses.append(reply.status)
    if refused := {401, 403}.intersection(statuses):
        raise NetworkError(f"The server answered HTTP {min(refused)}. Check its credentials.")
    raise NetworkError(f"There is no Agent Card at {', '.join(urlsplit(url).path for url in places)}.")


def _places_for(connection: Connection) -> dict[str, str]:
    """Each address with the format that a card there has. The standard's place is at the root of the host."""
    given = urlsplit(connection.url)
    if connection.style != MICROSOFT and given.path.endswith(".json"):
        return {connection.url: GOOGLE}
    wanted = {path: style for path, style in _PLACES.items() if connection.style in (AUTO, style)}
    at_the_root = {given._replace(path=path).geturl(): GOOGLE for path in wanted if path.startswith("/.well-known")}
    return {below(connection.url, path): style for path, style in wanted.items()} | at_the_root


def _is_its_card(card: Any, found_at: str, agent: str) -> bool:
    """A host may have several agents, so a card at its root must name this one's path, or one within or above it."""
    wanted = _folder(agent)
    if _folder(found_at).startswith(wanted):
        return True
    ways = [card, *list_at(card, "supportedInterfaces"), *list_at(card, "additionalInterfaces")]
    named = [_folder(url) for each in ways if (url := text_at(each, "url"))]
    return any(each.startswith(wanted) or wanted.startswith(each) for each in named)


def _folder(url: str) -> str:
    return re.sub(r"^\w+://[^/?#]*|[?#].*", "", url).rstrip("/") + "/"


def _offer(connection: Connection) -> Offer:
    card = connection.card
    skills = [text_at(skill, "description") or text_at(skill, "name") for skill in list_at(card, "skills")]
    about = (part.rstrip(". ") for part in (text_at(card, "description"), *skills) if part)
    description = shorten(f"Ask the agent {text_at(card, 'name')}: {'. '.join(dict.fromkeys(about))}", 1000)
    schema = parameters({"message": text("What to ask or tell the agent, in full")})
    return Offer(connection.name, description.rstrip(":"), schema, fingerprint(connection.url, card))
