"""Read a server's list of tools, and its results."""

import json
import re
from collections.abc import Awaitable, Callable
from typing import TYPE_CHECKING, Any

from stillroom.connectors.mcp.schemas import tamed
from stillroom.connectors.records import Connection, Offer, fingerprint
from stillroom.connectors.replies import as_output
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.network.api import at, list_at, text_at
from stillroom.tools.tool import Output

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

MAX_TOOLS = 1000
_DESCRIPTION = 1000
_KINDS = ("text", "image", "audio", "resource", "resource_link")


async def mend(message: Any, send: Callable[[Any], Awaitable[dict[str, Any]]]) -> dict[str, Any]:
    """A middleware. The SDK would refuse a whole list, or a whole result, for one odd item in it."""
    reply = await send(message)
    if message.method == "tools/list" and isinstance(tools := reply.get("tools"), list):
        return reply | {"tools": [_plain_tool(each) for each in tools if text_at(each, "name")]}
    if message.method == "tools/call" and isinstance(blocks := reply.get("content"), list):
        unknown = {"type": "text", "text": "(Content of an unknown kind.)"}
        return reply | {"content": [each if at(each, "type") in _KINDS else unknown for each in blocks]}
    return reply


def _plain_tool(tool: dict[str, Any]) -> dict[str, Any]:
    schema = found if isinstance(found := tool.get("inputSchema"), dict) else {}
    named = found if isinstance(found := schema.get("properties"), dict) else {}
    properties = {name: each if isinstance(each, dict) else {} for name, each in named.items()}
    required = [name for name in list_at(schema, "required") if isinstance(name, str)]
    plain = {key: text_at(tool, key) for key in ("name", "title", "description")}
    hints = {"readOnlyHint": at(tool, "annotations", "readOnlyHint") is True}
    schema = {key: value for key, value in schema.items() if key != "$schema"}
    return plain | {
        "annotations": hints,
        "inputSchema": schema | {"type": "object", "properties": properties, "required": required},
    }


async def list_offers(client: "Client", connection: Connection) -> tuple[Offer, ...]:
    offers: dict[str, Offer] = {}
    cursor, count = None, 0
    while count <= MAX_TOOLS:
        page = await client.list_tools(cursor=cursor)
        count += len(page.tools) or 1
        for tool in page.tools[:MAX_TOOLS]:
            name = f"{connection.name}__{re.sub(r'[^A-Za-z0-9_.-]', '_', tool.name)[:80]}"
            name += f"_{len(offers)}" * (name in offers)
            about = redacted(tool.description or tool.title or tool.name, connection.hidden)
            target = (connection.url, connection.command, connection.folder)
            digest = fingerprint(target, tool.name, tool.description, tool.title, tool.input_schema)
            only_reads = bool(tool.annotations and tool.annotations.read_only_hint)
            schema = redacted(tamed(tool.input_schema), connection.hidden)
            offers[name] = Offer(name, shorten(about, _DESCRIPTION), schema, digest, only_reads, tool.name)
        if not (cursor := page.next_cursor) and count <= MAX_TOOLS:
            return tuple(offers.values())
    raise InvalidInput(f"It lists more than {MAX_TOOLS:,} tools, which is the limit.")


def output_of(connection: Connection, offer: Offer, result: "CallToolResult") -> Output:
    """Pictures, sounds and links are named, and never loaded."""
    texts, others = [], list[dict[str, Any]]()
    for block in result.content:
        inner = getattr(block, "resource", block)
        if isinstance(text := getattr(inner, "text", None), str):
            texts.append(text)
        else:
            facts = {name: getattr(inner, name, None) for name in ("name", "uri", "mime_type")}
            others.append({"type": block.type} | {name: str(fact) for name, fact in facts.items() if fact})
    data = result.structured_content
    text = "\n".join(texts) or ("" if data is None else json.dumps(data, ensure_ascii=False))
    if result.is_error:
        raise StillroomError(
            f"{connection.name} says: {shorten(redacted(text, connection.hidden), 500) or 'It failed.'}"
        )
    return as_output(connection, offer, text, data=data, attachments=others)
