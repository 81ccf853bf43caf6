"""Read a server's list of tools, and its results."""

import json
import re
from typing import TYPE_CHECKING, Any

from stillroom.connectors.mcp.schemas import tamed
from stillroom.connectors.records import Connection, Offer, fingerprint
from stillroom.connectors.replies import as_output
from stillroom.core.errors import InvalidInput, StillroomError
from stillroom.core.redaction import redacted
from stillroom.core.text import shorten
from stillroom.tools.tool import Output

if TYPE_CHECKING:
    from mcp import Client
    from mcp.types import CallToolResult

MAX_TOOLS = 1000
_DESCRIPTION = 1000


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
