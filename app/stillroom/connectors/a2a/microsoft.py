"""Talk to an agent in Microsoft's format, which is plain JSON and not the SDK's REST transport."""

import asyncio
import uuid
from typing import Any
from urllib.parse import quote

from stillroom.connectors.a2a.cards import below
from stillroom.connectors.a2a.replies import POLL_SECONDS, UNDER_WAY, Reply, read_reply
from stillroom.connectors.loop import explained
from stillroom.connectors.records import Connection
from stillroom.network.api import text_at
from stillroom.network.async_client import Clients
from stillroom.network.gate import Network, NetworkError


async def ask(network: Network, connection: Connection, text: str, context: str, task: str) -> Reply:
    base, clients = connection.url, Clients(network, connection.url, connection.name, connection.secrets)
    message = {
        "kind": "message",
        "role": "user",
        "parts": [{"kind": "text", "text": text}],
        "messageId": uuid.uuid4().hex,
    }
    message |= {"contextId": context or uuid.uuid4().hex} | ({"taskId": task} if task else {})
    async with clients.new() as http:
        try:
            reply = _read(await http.post(below(base, "/v1/message:send"), json={"message": message}))
            while reply.state in UNDER_WAY:
                await asyncio.sleep(POLL_SECONDS)
                reply = _read(await http.get(below(base, f"/v1/tasks/{quote(reply.task, safe='')}")))
        except Exception as error:
            raise explained(error, clients.refusal) from None
    return Reply(reply.text, reply.state, reply.task, reply.context or str(message["contextId"]))


def _read(response: Any) -> Reply:
    response.raise_for_status()
    try:
        data = response.json()
    except ValueError:
        raise NetworkError("The agent's reply is not JSON.") from None
    if error := text_at(data, "error", "message"):
        raise NetworkError(f"The agent says: {error[:500]}")
    return read_reply(data)
