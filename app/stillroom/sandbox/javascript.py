"""Run a script in a new QuickJS context, which has no files, no network and no object of Python's."""

import functools
import json
import re
from dataclasses import dataclass
from importlib.metadata import entry_points
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.paths import RESOURCES
from stillroom.core.text import printable, shorten, size_in_words
from stillroom.sandbox.limits import MAX_CONSOLE, MAX_OUTPUT, SCRIPT_BYTES
from stillroom.sandbox.values import from_json, too_large

HELPERS = "stillroom.javascript"
"""The entry points whose values are scripts, each of which is run first."""
_STACK_BYTES = 700_000


@dataclass(frozen=True)
class ScriptResult:
    value: Any = None
    console: str = ""
    error: str = ""
    line: int | None = None

    @property
    def failure(self) -> str:
        return f"Line {self.line}: {self.error}" if self.line else self.error


def run_script(source: str, state: dict[str, Any], seconds: float) -> ScriptResult:
    import quickjs

    context = _context(seconds)
    run = context.eval((RESOURCES / "sandbox.js").read_text(encoding="utf-8"))(MAX_CONSOLE)
    for name, helper in _helpers():
        try:
            context.eval(helper)
        except quickjs.JSException as fault:
            raise InvalidInput(f"The installed helper script {name} fails: {shorten(str(fault), 200)}") from None
    stopped = ""
    try:
        run(source, json.dumps(state))
        while context.execute_pending_job():
            pass
    except quickjs.JSException as end:  # A script cannot catch the end of its time.
        stopped = str(end)
    context.set_memory_limit(2 * SCRIPT_BYTES)

    def read(name: str, most: int) -> str:
        return printable(json.loads(context.eval(f"JSON.stringify(String(__outcome.{name} ?? '').slice(0, {most}))")))

    console, error, value = read("console", MAX_CONSOLE), stopped or read("error", 2000), read("value", MAX_OUTPUT + 1)
    if error or not value:
        told = _explained(error or "It waits for a promise that nothing settles.", seconds)
        return ScriptResult(None, console, told, _line(stopped or read("stack", 2000), source))
    try:
        if len(value) > MAX_OUTPUT:
            raise too_large()
        return ScriptResult(from_json(value), console)
    except InvalidInput as refusal:
        return ScriptResult(None, console, str(refusal))


def syntax_error(source: str, seconds: float) -> str:
    """Nothing of it is run."""
    import quickjs

    try:
        _context(seconds).eval(f"throw 'sound'; async function script() {{{source}\n}}")
    except quickjs.JSException as error:
        if not str(error).startswith("sound"):
            return ScriptResult(error=_explained(str(error), seconds), line=_line(str(error), source)).failure
    return ""


def _context(seconds: float) -> Any:
    import quickjs

    context = quickjs.Context()
    context.set_memory_limit(SCRIPT_BYTES)
    context.set_max_stack_size(_STACK_BYTES)
    context.set_time_limit(seconds)
    return context


def _explained(error: str, seconds: float) -> str:
    first = re.split(r"\n\s+at ", error)[0]
    if first == "InternalError: interrupted":
        return f"It did not finish within {seconds:g} seconds."
    if first in ("InternalError: out of memory", "null"):
        return f"It needs more than {size_in_words(SCRIPT_BYTES)} of memory."
    return "Its calls are nested too deeply." if "Maximum call stack" in first else shorten(first, 500)


def _line(stack: str, source: str) -> int | None:
    """The outermost frames are those of the script that runs it."""
    own = re.split(r"\n\s+at eval \(native\)", stack)[0]
    found = re.search(r"<input>:(\d+)", own)
    return min(int(found[1]), source.count("\n") + 1) if found else None


@functools.cache
def _helpers() -> list[tuple[str, str]]:
    return [(point.name, str(point.load())) for point in sorted(entry_points(group=HELPERS), key=lambda p: p.name)]
