"""The tool that runs JavaScript."""

import json
from typing import Any

from stillroom.core.errors import InvalidInput
from stillroom.core.text import as_code
from stillroom.sandbox.sandbox import Sandbox
from stillroom.tools.arguments import parameters, text
from stillroom.tools.tool import Caller, Effect, Output, Step, Tool

RUN_JAVASCRIPT = "run_javascript"


def script_tool(sandbox: Sandbox) -> Tool:
    def prepare(caller: Caller, arguments: dict[str, Any]) -> Step:
        def run() -> Output:
            done = sandbox.run_script(arguments["code"], arguments.get("state", {}), caller.stop)
            if done.error:
                printed = f"\nIt had printed:\n{done.console[-1000:].rstrip()}" * bool(done.console)
                raise InvalidInput(done.failure + printed)
            value = "" if done.value is None else json.dumps(done.value, ensure_ascii=False)
            listing = as_code(f"{done.console}{value}".strip()[:4000])
            return Output("The script has run.", {"value": done.value, "console": done.console}, (), listing, True)

        return Step("run the script", run)

    code = {"code": text("JavaScript that returns the result")}
    return Tool(
        RUN_JAVASCRIPT,
        "Run JavaScript code",
        parameters(code, {"state": {"type": "object", "description": "What the script has as env.state"}}),
        frozenset({Effect.NONE}),
        prepare,
        narrowed=lambda caller, request: parameters(code),
        shows_only_passages=True,
        is_extra=True,
    )
