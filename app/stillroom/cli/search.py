"""`search`."""

import textwrap
import time
from typing import Annotated, Any, Literal

import typer

from stillroom.cli.options import Batch, Json, SourceFilter, inputs, install_embedder, signed_in
from stillroom.cli.output import report
from stillroom.core.citation import Passage
from stillroom.core.text import one_line, shorten


def search(
    query: Annotated[str | None, typer.Argument(help="Any text.")] = None,
    batch: Batch = None,
    sources: SourceFilter = None,
    top_k: Annotated[int, typer.Option(min=1, max=1000, metavar="N", help="How many passages.")] = 5,
    mode: Annotated[
        Literal["hybrid", "vector", "fulltext"], typer.Option(help="By meaning, by words, or both.")
    ] = "hybrid",
    as_json: Json = False,
) -> None:
    """Find the passages that best match a query."""
    from stillroom.knowledge.search import Mode

    queries = inputs(query, batch, "query")
    with signed_in() as (workspace, user):
        if mode != "fulltext" and workspace.sources.all(user):
            install_embedder(workspace)
        for text in queries:
            started = time.monotonic()
            passages = workspace.search.find(user, text, sources, top_k, Mode(mode))
            record = {"query": text, "seconds": round(time.monotonic() - started, 4), "hits": list(map(hit, passages))}
            shown = "; ".join(p.place for p in passages) if batch else "\n\n".join(map(_in_full, passages))
            report(as_json, record, shown or "Nothing was found.")


def hit(passage: Passage) -> dict[str, Any]:
    return {
        "document": passage.document,
        "document_id": passage.document_id,
        "source": passage.source,
        "page": passage.page,
        "page_label": passage.page_label,
        "part": passage.part,
        "heading": passage.heading,
        "text": passage.text,
        "score": round(passage.score, 4),
        "url": passage.url,
    }


def _in_full(passage: Passage) -> str:
    title = "  ".join(filter(None, (f"{passage.score:.2f}", passage.place, shorten(passage.heading, 80))))
    return f"{title}\n{textwrap.indent(textwrap.fill(one_line(passage.text), 94), ' ' * 6)}"
