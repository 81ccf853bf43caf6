"""Serve the tools that only read the library to another assistant, over standard input and output."""

import asyncio
import json
import os
import sys
import threading
from collections.abc import AsyncIterator, Callable, Sequence
from contextlib import suppress
from typing import Any

from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server

from stillroom.chat.history_tool import SEARCH_HISTORY
from stillroom.tools.tool import Caller, Effect, Origin, Tool, ToolStatus
from stillroom.workspace import Workspace

_POLL_SECONDS = 0.1
_MAX_LINE_BYTES = 10_000_000
_INSTRUCTIONS = "Searches and reads the user's private documents. Name the document and the page that you rely on."


def is_served(tool: Tool) -> bool:
    """Not the user's chats, and nothing that would keep their own model busy for minutes."""
    reads_the_library = tool.origin is Origin.BUILT_IN and tool.effects == {Effect.NONE} and not tool.is_extra
    return tool.listed and reads_the_library and not tool.is_slow and tool.name != SEARCH_HISTORY


def serve_stdio(workspace: Workspace, sources: Sequence[str] | None) -> None:
    """Until the client leaves. Vault Mode ends it with an error. The vault is left out unless `sources` name it."""
    user = workspace.user
    with workspace.log.recording(user, "MCP server"):
        workspace.switches.require_open(user)
        named = None if sources is None else workspace.sources.ids_of(user, sources)

        def in_scope() -> Sequence[str]:
            return workspace.sources.without_vault(user, None) if named is None else named

        asyncio.run(_serve(workspace, _server(workspace, in_scope)))


def _server(workspace: Workspace, in_scope: Callable[[], Sequence[str]]) -> Server[Any]:
    user, toolbox = workspace.user, workspace.toolbox

    async def list_tools(*_: Any) -> types.ListToolsResult:
        reading = types.ToolAnnotations(read_only_hint=True, open_world_hint=False)
        tools = filter(is_served, await asyncio.to_thread(toolbox.offered, user))
        return types.ListToolsResult(
            tools=[
                types.Tool(name=t.name, description=t.description, input_schema=t.parameters, annotations=reading)
                for t in tools
            ]
        )

    async def call_tool(_: Any, asked: types.CallToolRequestParams) -> types.CallToolResult:
        caller = Caller(user, sources=in_scope, loose_names=True, may_use=is_served)
        if (tool := toolbox.tools.get(toolbox.own_name(asked.name))) is None or not tool.listed:
            return _result("There is no such tool.", None)
        try:
            result = await asyncio.to_thread(toolbox.call, caller, tool.name, asked.arguments or {})
        finally:
            caller.stop.set()
        workspace.switches.require_open(user)
        return _result(result.summary, result.result if result.status is ToolStatus.OK else None)

    return Server("Stillroom", instructions=_INSTRUCTIONS, on_list_tools=list_tools, on_call_tool=call_tool)


def _result(summary: str, data: dict[str, Any] | None) -> types.CallToolResult:
    text = summary if data is None else f"{summary}\n{json.dumps(data, ensure_ascii=False)}"
    return types.CallToolResult(
        content=[types.TextContent(type="text", text=text)], structured_content=data, is_error=data is None
    )


async def _serve(workspace: Workspace, server: Server[Any]) -> None:
    async def talk() -> None:
        async with stdio_server(_lines()) as (reading, writing):  # type: ignore[arg-type]
            await server.run(reading, writing, server.create_initialization_options())

    talking = asyncio.create_task(talk())
    while not (await asyncio.wait([talking], timeout=_POLL_SECONDS))[0]:
        workspace.switches.require_open(workspace.user)
    talking.result()


async def _lines() -> AsyncIterator[str]:
    """The SDK's own reader cannot be left while it waits for a line, so the process could not end."""
    loop, lines = asyncio.get_running_loop(), asyncio.Queue[bytes]()

    def read() -> None:
        with suppress(RuntimeError), os.fdopen(os.dup(sys.stdin.fileno()), "rb") as pipe:
            while line := pipe.readline(_MAX_LINE_BYTES):
                loop.call_soon_threadsafe(lines.put_nowait, line)
            loop.call_soon_threadsafe(lines.put_nowait, b"")

    threading.Thread(target=read, daemon=True).start()
    while line := await lines.get():
        yield line.decode(errors="replace")
