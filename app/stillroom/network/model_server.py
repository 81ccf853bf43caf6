"""The model server that an organisation uses, and what it offers."""

import threading
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, dataclass
from typing import Any
from urllib.parse import urlsplit

from stillroom.access.rules import Rules
from stillroom.audit.log import AuditLog
from stillroom.core.changes import Changes, Topic
from stillroom.core.errors import InvalidInput, NotFound
from stillroom.core.principal import Principal
from stillroom.core.text import one_line
from stillroom.network.addresses import host_of, is_loopback
from stillroom.network.api import at, list_at, text_at
from stillroom.network.gate import Network, NetworkError
from stillroom.network.services.openai import Endpoint
from stillroom.storage.preferences import Preferences
from stillroom.storage.settings import Settings

_SERVER, _KEY, _KEY_FOR = "model_server", "model-server-key", "model_server_key_for"
_MOST_MODELS, _LONGEST_NAME, _LONGEST_KEY = 500, 300, 2000
_LISTING_SECONDS, _NEARBY_SECONDS = 20, 3
NONE_NEARBY = "Neither Ollama nor LM Studio offers a model on its usual port. Start its server, or give its address."
USUAL_ADDRESSES = {"Ollama": "http://127.0.0.1:11434/v1", "LM Studio": "http://127.0.0.1:1234/v1"}


@dataclass(frozen=True)
class Offer:
    url: str
    models: dict[str, int | None]
    """Each with the tokens that it reads, if the server tells."""

    @property
    def host(self) -> str:
        return host_of(self.url)

    @property
    def description(self) -> str:
        told = "When one of its models is used, questions and passages go to"
        if is_loopback(self.host):
            return f"{told} a program on this computer, which may pass them on."
        if urlsplit(self.url).scheme != "https":
            return f"{told} {self.host}. They cross the network unencrypted, as the address is not https."
        return f"{told} {self.host}."


class ModelServer:
    """An admin chooses the server. Each user has their own key, which goes only to the address it was given for."""

    def __init__(
        self,
        network: Network,
        settings: Settings,
        preferences: Callable[[], Preferences],
        rules: Rules,
        log: AuditLog,
        changes: Changes,
    ) -> None:
        self.network = network
        self._settings = settings
        self._preferences = preferences
        self._rules = rules
        self._log = log
        self._changes = changes

    def offer(self) -> Offer | None:
        """As it was at the last `connect`. This uses no network."""
        return Offer(**stored) if (stored := self._settings.get(_SERVER)) else None

    def endpoint(self) -> Endpoint:
        if (offer := self.offer()) is None:
            raise NotFound("No model server is connected. Connect one in Settings, or with: stillroom model connect")
        return Endpoint(self.network, offer.url, self._key_for(offer.url))

    def connect(self, principal: Principal, url: str, key: str = "", stop: threading.Event | None = None) -> Offer:
        """Ask it for its models. With the address that is connected already, anyone may, and so give their key."""
        url, key, before = _base(url), key.strip(), self.offer()
        (self._rules.require_active if before and before.url == url else self._rules.require_admin)(principal)
        if len(key) > _LONGEST_KEY or not (key.isascii() and key.isprintable()):
            raise InvalidInput("That cannot be a key: it is too long, or has a line break or a stray character.")
        endpoint = Endpoint(self.network, url, key or self._key_for(url))
        if not (models := _models_at(endpoint, stop or threading.Event(), _LISTING_SECONDS)):
            raise NetworkError(f"{url} lists no model. Load one there, and connect again.")
        self._settings.set(_SERVER, asdict(offer := Offer(url, models)))
        self._keep_key(url, endpoint.key)
        self._log.note(principal, "setting", model_server=offer.host)
        self._changes.publish(Topic.MODELS)
        return offer

    def look_nearby(self, principal: Principal, stop: threading.Event | None = None) -> dict[str, Offer]:
        """Ask the usual ports of this computer for their models, by the program that is usually there.

        Only the user's own click leads here. No key is sent, and nothing is connected.
        """
        self._rules.require_admin(principal)
        found = {}
        for program, url in USUAL_ADDRESSES.items():
            with suppress(NetworkError):
                if models := _models_at(Endpoint(self.network, url), stop or threading.Event(), _NEARBY_SECONDS):
                    found[program] = Offer(url, models)
        return found

    def disconnect(self, principal: Principal) -> None:
        self._rules.require_admin(principal)
        self._settings.set(_SERVER, None)
        self._keep_key("", "")
        self._log.note(principal, "setting", model_server="none")
        self._changes.publish(Topic.MODELS)

    def _key_for(self, url: str) -> str:
        own = self._preferences()
        return (own.secrets.get(_KEY) or "") if own.get(_KEY_FOR) == url else ""

    def _keep_key(self, url: str, key: str) -> None:
        own = self._preferences()
        own.secrets.set(_KEY, key)
        own.set(_KEY_FOR, url)


def _models_at(endpoint: Endpoint, stop: threading.Event, seconds: float) -> dict[str, int | None]:
    listed = list_at(endpoint.call("/models", None, stop, seconds), "data")
    named = {text_at(each, "id"): _context(each) for each in listed[:_MOST_MODELS]}
    return {name: size for name, size in named.items() if 0 < len(name) <= _LONGEST_NAME and name == one_line(name)}


def _base(url: str) -> str:
    host_of(url := url.strip().rstrip("/"))
    if (parts := urlsplit(url)).query or parts.fragment:
        raise InvalidInput("A model server's address has no ? or #. It looks like http://server:8080/v1.")
    return url if parts.path else f"{url}/v1"


def _context(model: Any) -> int | None:
    """As vLLM and llama-server tell it. Ollama and LM Studio do not."""
    told = (at(model, "max_model_len"), at(model, "meta", "n_ctx"))
    return next((size for size in told if isinstance(size, int) and size > 0), None)
