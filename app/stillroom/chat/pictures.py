"""Load a remote image of a message, once the user asks for it."""

import threading

from stillroom.audit.log import AuditLog
from stillroom.core.principal import Principal
from stillroom.network.addresses import host_of
from stillroom.network.fetch import fetch
from stillroom.network.gate import Network

LOAD_IMAGE = "load_image"


class Pictures:
    def __init__(self, network: Network, log: AuditLog) -> None:
        self._network = network
        self._log = log

    def load(self, principal: Principal, url: str, stop: threading.Event) -> bytes:
        with self._log.recording(principal, LOAD_IMAGE, host=host_of(url), sent_bytes=len(url.encode())):
            return fetch(self._network, url, LOAD_IMAGE, stop).data
