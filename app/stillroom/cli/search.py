"""`search`."""

import textwrap
import time
from collections.abc import Iterable
from dataclasses import replace
from datetime import datetime
from pathlib import Path
from typing import Annotated

import typer

from stillroom.chat.records import hit
from stillroom.cli.approval import Yes, approver
from stillroom.cli.options import (
    Batch,
    Force,
    Json,
    SourceFilter,
    Tag,
    inputs,
    install_embedder,
    require_free,
    with_tagged,
)
from stillroom.cli.output import report, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.citation import Passage
from stillroom.core.fields import changed
from stillroom.core.text import counted, one_line, shorten
from stillroom.knowledge.search.options import MAX_TOP_K, Expansion, Fusion, Mode, Preset, Reranker

Day = Annotated[datetime | None, typer.Option(formats=["%Y-%m-%d"], help="By the document's date, that day included.")]


def search(
    query: Annotated[str | None, typer.Argument(help="Any text.")] = None,
    batch: Batch = None,
    sources: SourceFilter = None,
    preset: Annotated[Preset | None, typer.Option(help="Up to 3, 5 or 10 passages, if they are relevant.")] = None,
    top_k: Annotated[
        int | None, typer.Option(min=1, max=MAX_TOP_K, metavar="N", help="This many passages, however weak.")
    ] = None,
    mode: Annotated[Mode | None, typer.Option(help="By meaning, by words, or both.")] = None,
    min_score: Annotated[
        float | None, typer.Option(min=0, max=1, metavar="S", help="Leave out what scores less.")
    ] = None,
    fusion: Annotated[Fusion | None, typer.Option(help="How hybrid mode joins the two rankings.")] = None,
    reranker: Annotated[Reranker | None, typer.Option(help="What reads the best passages again.")] = None,
    expansion: Annotated[Expansion | None, typer.Option(help="When the model adds two other wordings.")] = None,
    name: Annotated[str, typer.Option(metavar="TEXT", help="Only files with this in their name.")] = "",
    kinds: Annotated[
        list[str] | None, typer.Option("--type", metavar="TYPE", help="Such as pdf. May be repeated.")
    ] = None,
    author: Annotated[str, typer.Option(metavar="TEXT", help="Only what has this in its author or sender.")] = "",
    tag: Tag = None,
    since: Day = None,
    until: Day = None,
    every: Annotated[bool, typer.Option("--all", help="Every full-text match, whatever the mode.")] = False,
    export: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the hits to a CSV file.")] = None,
    force: Force = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Find the passages that best match a query. What is not given here comes from `stillroom settings`."""
    from stillroom.knowledge.filters import Filters
    from stillroom.tools.tool import Caller

    queries = inputs(query, batch, "query")
    if export and batch:
        raise typer.BadParameter("--export takes the hits of one query, not of a batch.")
    if export:
        require_free(export, force=force)
    days = since.date() if since else None, until.date() if until else None
    filters = Filters(name, tuple(kinds or ()), *days, author=author)
    with signed_in() as (workspace, user):
        filters = replace(filters, documents=tuple(with_tagged(workspace, tag, sources, None) or ()))
        amount = {"preset": preset, "top_k": top_k or (0 if preset else None), "min_score": min_score}
        method = {"mode": mode, "fusion": fusion, "reranker": reranker, "expansion": expansion}
        options = changed(workspace.finder.options(user), {**amount, **method})
        if options.mode is not Mode.FULLTEXT and not every and workspace.sources.all(user):
            install_embedder(workspace)

        def find(text: str) -> Iterable[Passage]:
            if every:
                matches = workspace.search.every_match(user, text, sources, filters)
                return (passage for passage in matches if passage.score >= (min_score or 0))
            found = workspace.finder.find(Caller(user, approver(yes)), text, sources, options, filters)
            for notice in found.notices:
                warn(notice)
            return found.passages

        if export:
            count = workspace.exports.hits(user, find(queries[0]), export, replace=force)
            warn(f"Wrote {counted(count, 'hit')} to {export}, which is not encrypted.")
            return
        for text in queries:
            started = time.monotonic()
            passages = list(find(text))
            record = {"query": text, "seconds": round(time.monotonic() - started, 4), "hits": list(map(hit, passages))}
            shown = "; ".join(p.place for p in passages) if batch else "\n\n".join(map(_in_full, passages))
            report(as_json, record, shown or "Nothing was found.")


def _in_full(passage: Passage) -> str:
    title = "  ".join(filter(None, (f"{passage.score:.2f}", passage.place, shorten(passage.heading, 80))))
    return f"{title}\n{textwrap.indent(textwrap.fill(one_line(passage.text), 94), ' ' * 6)}"
