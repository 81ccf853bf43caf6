"""Run an MCP server as a child process, and be able to end it and all that it has started at once."""

import asyncio
import os
import secrets
import shutil
import subprocess
import threading
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from typing import Any

import psutil
from mcp import StdioServerParameters, stdio_client

from stillroom.connectors.records import Connection
from stillroom.core.errors import StillroomError
from stillroom.core.redaction import redacted
from stillroom.core.text import one_line, shorten

_MARK = "STILLROOM_MCP_SESSION"
"""The SDK does not tell which process it has started, so this variable does."""
_SHELL_SECONDS = 10
_KEPT_BYTES, _TOLD_CHARACTERS = 8000, 400


class Program:
    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._mark = secrets.token_hex(8)
        self._process: psutil.Process | None = None
        self._family: set[psutil.Process] = set()
        self._said = b""
        self._listener: threading.Thread | None = None

    @asynccontextmanager
    async def transport(self) -> AsyncIterator[Any]:
        """It inherits only a few harmless variables, such as PATH."""
        command, *arguments = self._connection.command
        environment = {**self._connection.secrets, _MARK: self._mark}
        if os.name == "posix" and "PATH" not in environment and not shutil.which(command):
            environment["PATH"] = await asyncio.to_thread(_path_of_a_terminal)
        given = StdioServerParameters(
            command=command, args=arguments, env=environment, cwd=self._connection.folder or None
        )
        reading, writing = os.pipe()
        self._listener = threading.Thread(target=self._listen, args=(reading,), name="stillroom-mcp", daemon=True)
        self._listener.start()
        try:
            with os.fdopen(writing, "w") as errors:
                async with stdio_client(given, errors) as streams:
                    self._process = next(filter(self._is_marked, psutil.Process().children()), None)
                    try:
                        yield streams
                    finally:
                        self._note_family()
        except OSError as error:
            missing = shorten(str(error.filename or command), 120)
            raise StillroomError(f"The program cannot be started ({missing}: {error.strerror}).") from None
        finally:
            self.kill()

    def kill(self) -> None:
        self._note_family()
        for process in self._family:
            with suppress(psutil.Error):
                process.kill()

    def last_words(self) -> str:
        """The end of what it wrote to standard error, which usually says why it stopped."""
        if self._listener:
            self._listener.join(0.2)
        return one_line(redacted(self._said.decode(errors="replace"), self._connection.hidden))[-_TOLD_CHARACTERS:]

    def _note_family(self) -> None:
        if self._process:
            with suppress(psutil.Error):
                self._family |= {self._process, *self._process.children(recursive=True)}

    def _is_marked(self, process: psutil.Process) -> bool:
        with suppress(psutil.Error):
            return bool(process.environ().get(_MARK) == self._mark)
        return False

    def _listen(self, reading: int) -> None:
        """It is kept in memory alone, since a server may print what it is sent."""
        with os.fdopen(reading, "rb", buffering=0) as pipe:
            while part := pipe.read(_KEPT_BYTES):
                self._said = (self._said + part)[-_KEPT_BYTES:]


def _path_of_a_terminal() -> str:
    """An app that is started from Finder or a menu lacks what the user's shell adds, such as the folder of npx."""
    command = [os.environ.get("SHELL") or "/bin/sh", "-l", "-i", "-c", "/usr/bin/env"]
    said = b""
    with suppress(OSError, subprocess.TimeoutExpired):
        said = subprocess.run(
            command, stdin=subprocess.DEVNULL, capture_output=True, timeout=_SHELL_SECONDS, start_new_session=True
        ).stdout
    found = (line.removeprefix("PATH=") for line in os.fsdecode(said).splitlines() if line.startswith("PATH="))
    return next(found, os.environ.get("PATH", os.defpath))
