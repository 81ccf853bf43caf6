"""An MCP server on the SDK, over stdio, whose tools are whatever a JSON file lists now. It gives one a page."""

import json
import signal
import sys
import time
from pathlib import Path

import anyio
from mcp import types
from mcp.server import Server
from mcp.server.stdio import stdio_server


async def list_tools(context, params):
    tools, at = json.loads(Path(sys.argv[1]).read_text()), int((params and params.cursor) or 0)
    more = str(at + 1) if at + 1 < len(tools) else None
    return types.ListToolsResult(
        tools=[types.Tool.model_validate(each) for each in tools[at : at + 1]], next_cursor=more
    )


async def call_tool(context, params):
    with Path(sys.argv[1]).with_suffix(".calls").open("a") as calls:
        print(params.name, file=calls)
    text = types.TextContent(type="text", text=f"{params.name} was given {json.dumps(params.arguments)}")
    return types.CallToolResult(content=[text], is_error=params.name == "fail")


async def main():
    server = Server("own", on_list_tools=list_tools, on_call_tool=call_tool)
    async with stdio_server() as streams:
        await server.run(*streams, server.create_initialization_options())


if __name__ == "__main__":
    signal.signal(signal.SIGTERM, signal.SIG_IGN)  # Like a server that will not go when it is asked.
    anyio.run(main)
    time.sleep(60)
