"""Talk to an agent in the standard format, versions 1.0, 0.3 and 0.2, with the official SDK."""

import asyncio
import copy
from contextlib import suppress
from urllib.parse import urlsplit

from a2a.client import Client, ClientConfig, ClientFactory
from a2a.client.card_resolver import parse_agent_card
from a2a.helpers import new_text_message
from a2a.types import AgentCard, CancelTaskRequest, GetTaskRequest, Role, SendMessageRequest
from google.protobuf.json_format import MessageToDict

from stillroom.connectors.a2a.replies import POLL_SECONDS, UNDER_WAY, Reply, read_reply
from stillroom.connectors.loop import explained
from stillroom.connectors.records import Connection
from stillroom.core.errors import InvalidInput
from stillroom.core.text import shorten
from stillroom.network.async_client import Clients
from stillroom.network.gate import Network

_BINDINGS = ["JSONRPC", "HTTP+JSON"]
_ITSELF = ("localhost", "127.0.0.1", "0.0.0.0", "::1", "::")


def card_of(connection: Connection) -> AgentCard:
    """With only those of its addresses that are on the host that the user gave. They get that port and scheme too."""
    given = urlsplit(connection.url)
    try:
        card = parse_agent_card(copy.deepcopy(connection.card))
        ways = [(way, urlsplit(way.url)) for way in card.supported_interfaces if way.protocol_binding in _BINDINGS]
    except Exception as error:
        raise InvalidInput(f"Its Agent Card cannot be understood ({shorten(str(error), 160)}).") from None
    if not ways:
        raise InvalidInput("Its Agent Card offers neither JSON-RPC nor HTTP+JSON.")
    if not (here := [(way, url) for way, url in ways if url.hostname in (None, given.hostname, *_ITSELF)]):
        raise InvalidInput(
            f"Its Agent Card sends messages to {ways[0][1].hostname}. If you trust that host, connect it."
        )
    for way, url in here:
        way.url = url._replace(scheme=given.scheme, netloc=given.netloc).geturl()
        if way.protocol_version.startswith("0.2"):  # The SDK knows no such version, whose messages are those of 0.3.
            way.protocol_version = "0.3"
    kept = [copy.deepcopy(way) for way, _ in here]
    del card.supported_interfaces[:]
    card.supported_interfaces.extend(kept)
    return card


async def ask(network: Network, connection: Connection, text: str, context: str, task: str) -> Reply:
    clients = Clients(network, connection.url, connection.name, connection.secrets)
    message = new_text_message(text, context_id=context or None, task_id=task or None, role=Role.ROLE_USER)
    async with clients.new() as http:
        try:
            settings = ClientConfig(streaming=False, httpx_client=http, supported_protocol_bindings=_BINDINGS)
            client = ClientFactory(settings).create(card_of(connection))
            *_, last = [event async for event in client.send_message(SendMessageRequest(message=message))]
            return await _awaited(client, read_reply(MessageToDict(last)))
        except Exception as error:
            raise explained(error, clients.refusal) from None


async def _awaited(client: Client, reply: Reply) -> Reply:
    try:
        while reply.state in UNDER_WAY:
            await asyncio.sleep(POLL_SECONDS)
            reply = read_reply(MessageToDict(await client.get_task(GetTaskRequest(id=reply.task))))
    except asyncio.CancelledError:
        with suppress(Exception):  # In Vault Mode the gate refuses even this.
            await asyncio.wait_for(client.cancel_task(CancelTaskRequest(id=reply.task)), 1)
        raise
    return reply
