"""Make a remote agent a tool. Within one chat, it remembers what was said to it."""

import importlib
import threading
from dataclasses import replace
from typing import Any

from stillroom.connectors.a2a.cards import with_card
from stillroom.connectors.a2a.replies import FAILED, INPUT_REQUIRED, Reply
from stillroom.connectors.loop import Loop
from stillroom.connectors.records import GOOGLE, Connection, Offer
from stillroom.connectors.replies import as_output
from stillroom.core.errors import StillroomError
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.network.addresses import host_of
from stillroom.network.gate import Network
from stillroom.tools.tool import Caller, Output, Step


class A2aConnector:
    def __init__(self, network: Network, loop: Loop) -> None:
        self._network = network
        self._loop = loop
        self._latest: dict[tuple[str, str], Reply] = {}

    def discover(self, connection: Connection, stop: threading.Event) -> Connection:
        if (found := with_card(self._network, connection, stop)).style == GOOGLE:
            _format(found).card_of(found)
        return found

    def step(self, connection: Connection, offer: Offer, caller: Caller, arguments: dict[str, Any]) -> Step:
        message, talk = arguments["message"], (offer.fingerprint, caller.chat or "")

        def run() -> Output:
            before = self._latest.pop(talk, Reply(""))
            task = before.task if before.state == INPUT_REQUIRED else ""
            asking = _format(connection).ask(self._network, connection, message, before.context, task)
            reply: Reply = self._loop.wait_for(asking, caller.stop, connection.seconds)
            if caller.chat:
                self._latest[talk] = replace(reply, text="")
            said = shorten(redacted(reply.text, connection.hidden), 500)
            if reply.state in FAILED:
                raise StillroomError(f"The agent's task ended as “{reply.state}”. {said}".strip())
            output = as_output(connection, offer, reply.text, state=shorten(reply.state, 40))
            if reply.state == INPUT_REQUIRED:
                return replace(output, summary=f"{connection.name} asks: {said}", conclusive=True)
            return output

        return Step(f"ask the agent {connection.name}", run, message, [host_of(connection.url)])


def _format(connection: Connection) -> Any:
    """Its module, which is loaded only now since the SDK is slow to load."""
    return importlib.import_module(f"stillroom.connectors.a2a.{connection.style}")
