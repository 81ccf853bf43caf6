"""The sandbox as the rest of Stillroom uses it. Whatever it runs, it returns or raises in time."""

import threading
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import psutil

from stillroom.core.errors import InvalidInput
from stillroom.sandbox import limits
from stillroom.sandbox.javascript import ScriptResult
from stillroom.workers.worker import Stalled, Worker, WorkerDied


class Sandbox:
    def __init__(self) -> None:
        self._worker = Worker("The sandbox", "stillroom.sandbox.service:SandboxService")

    def run_script(self, source: str, state: Mapping[str, Any], stop: threading.Event) -> ScriptResult:
        """The script has the state as `env.state`. Its failure is a result."""
        seconds = limits.SCRIPT_SECONDS
        try:
            result: ScriptResult = self._call("It", seconds, stop, "run_script", _short(source), dict(state), seconds)
        except InvalidInput as error:
            return ScriptResult(error=str(error))
        return result

    def check_script(self, source: str, stop: threading.Event) -> None:
        if error := self._call(
            "It", limits.SCRIPT_SECONDS, stop, "syntax_error", _short(source), limits.SCRIPT_SECONDS
        ):
            raise InvalidInput(error)

    def render(
        self, template: Any, state: Mapping[str, Any], stop: threading.Event, *, as_address: bool = False
    ) -> Any:
        if not _is_template(template):
            return template
        return self._call("The template", limits.TEMPLATE_SECONDS, stop, "render", template, dict(state), as_address)

    def names_in(self, template: Any, stop: threading.Event) -> set[str]:
        """Even this is done in there, since Jinja works out constants as it compiles."""
        if not _is_template(template):
            return set()
        return set(self._call("The template", limits.TEMPLATE_SECONDS, stop, "names_in", template))

    def close(self) -> None:
        self._worker.close()

    def _call(self, what: str, seconds: float, stop: threading.Event, method: str, *arguments: Any) -> Any:
        def watch_memory() -> bool:
            with suppress(psutil.Error):
                if (pid := self._worker.pid) and (
                    child := psutil.Process(pid)
                ).memory_info().rss > limits.PROCESS_BYTES:
                    child.kill()
            return False

        self._worker.call("ready", stop=stop)
        try:
            return self._worker.call(method, *arguments, stop=stop, patience=seconds * 1.2, hold=watch_memory)
        except WorkerDied as error:
            if isinstance(error, Stalled):
                raise InvalidInput(f"{what} did not finish within {seconds:g} seconds.") from None
            raise InvalidInput(f"{what} needs too much memory, or is nested too deeply.") from None


def _short(source: str) -> str:
    if len(source) > limits.MAX_SOURCE:
        raise InvalidInput(f"A script can have at most {limits.MAX_SOURCE:,} characters.")
    return source


def _is_template(value: Any) -> bool:
    if isinstance(value, dict | list):
        return any(map(_is_template, value.values() if isinstance(value, dict) else value))
    return isinstance(value, str) and ("{{" in value or "{%" in value)
