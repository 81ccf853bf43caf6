"""Serve the API on a thread, for the user who has signed in, until it is stopped or Vault Mode comes on."""

import logging
import threading
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path

import uvicorn

from stillroom.api.app import build_app
from stillroom.api.guard import Guard
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.network.listening import listen
from stillroom.workspace import Workspace

_POLL_SECONDS, _GRACE_SECONDS = 0.1, 2
_MOST_CONNECTIONS = 200


@dataclass(frozen=True)
class Tls:
    certificate: Path
    key: Path | None


class ApiServer:
    def __init__(
        self,
        workspace: Workspace,
        port: int,
        address: str = "127.0.0.1",
        hosts: Collection[str] = (),
        tls: Tls | None = None,
    ) -> None:
        """With port 0 the system picks one. `hosts` are further names that clients may know it by."""
        self.cause: StillroomError | None = None
        """Why it has stopped by itself."""
        self._workspace = workspace
        self._guard = Guard(build_app(), workspace, [address, *hosts])
        self._ending = threading.Event()
        logging.getLogger("uvicorn").addHandler(logging.NullHandler())  # A path or an error could hold a user's words.
        settings = uvicorn.Config(
            self._guard,
            log_config=None,
            access_log=False,
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            limit_concurrency=_MOST_CONNECTIONS,
            timeout_graceful_shutdown=_GRACE_SECONDS,
            ssl_certfile=tls.certificate if tls else None,
            ssl_keyfile=tls.key if tls else None,
        )
        with workspace.log.recording(workspace.user, "API started", address=address) as details:
            workspace.switches.require_open(workspace.user)
            try:
                settings.load()
            except OSError as error:
                raise InvalidInput(f"The certificate or its key cannot be used: {error}.") from None
            self._listener = listen(address, port)
            details["port"] = port = self._listener.getsockname()[1]
        self.url = f"http{'s' * bool(tls)}://{f'[{address}]' if ':' in address else address}:{port}"
        self._server = uvicorn.Server(settings)
        self._thread = threading.Thread(target=self._run, name="stillroom-api", daemon=True)
        self._thread.start()

    @property
    def is_running(self) -> bool:
        return self._thread.is_alive()

    def wait(self) -> None:
        while self.is_running:
            self._thread.join(_POLL_SECONDS)

    def close(self) -> None:
        """What is under way is cancelled."""
        self._ending.set()
        self._thread.join()

    def _run(self) -> None:
        serving = threading.Thread(
            target=self._server.run, args=([self._listener],), name="stillroom-api-loop", daemon=True
        )
        serving.start()
        try:
            while serving.is_alive() and not self._ending.wait(_POLL_SECONDS):
                self._workspace.switches.require_open(self._workspace.user)
        except StillroomError as error:
            self.cause = error
        self._server.should_exit = True
        while serving.is_alive():
            for stop in self._guard.stops.copy():
                stop.set()
            serving.join(_POLL_SECONDS)
        for thread in self._guard.threads:
            thread.join()
        self._listener.close()
