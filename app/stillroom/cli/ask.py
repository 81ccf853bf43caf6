"""`ask`."""

import sys
import threading
from collections.abc import Generator
from contextlib import closing
from dataclasses import asdict
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

import typer

from stillroom.agent.events import (
    AgentEvent,
    Answer,
    Finished,
    Outcome,
    Reasoning,
    Text,
    ToolStarted,
    Working,
    changes_in_words,
)
from stillroom.cli.approval import Yes, approver
from stillroom.cli.models import pull_model
from stillroom.cli.options import Batch, Json, SourceFilter, inputs, install_embedder
from stillroom.cli.output import emit, say, warn
from stillroom.cli.search import hit
from stillroom.cli.signing_in import signed_in
from stillroom.cli.tools import wait_until_indexed
from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line, shorten

if TYPE_CHECKING:
    from stillroom.chat.chat import Started


def ask(
    question: Annotated[str | None, typer.Argument()] = None,
    batch: Batch = None,
    model: Annotated[
        str | None, typer.Option(metavar="ID-or-GGUF", help="An id is installed if it is missing.")
    ] = None,
    sources: SourceFilter = None,
    chat: Annotated[str | None, typer.Option(metavar="ID", help="Continue this chat.")] = None,
    images: Annotated[
        list[Path] | None,
        typer.Option("--image", metavar="FILE", exists=True, dir_okay=False, help="Ask about it. May be repeated."),
    ] = None,
    vault: Annotated[bool, typer.Option("--vault", help="Vault Mode, for this command alone.")] = False,
    yes: Yes = False,
    as_json: Json = False,
) -> None:
    """Answer a question from the documents, with citations."""
    from rich.console import Console

    from stillroom.chat.attachments import read_images

    if batch and chat:
        raise typer.BadParameter("Each line of a batch is a new chat, so --chat cannot go with --batch.")
    questions, failed = inputs(question, batch, "question"), False
    with signed_in() as (workspace, user):
        if vault:
            workspace.switches.hold_vault_mode()
        if workspace.sources.select(user, sources):
            install_embedder(workspace)
        if model:
            pull_model(workspace, user, model)
        pictures = read_images(images or ())
        with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Loading the model…"):
            workspace.chat.warm(user, threading.Event(), model)
        for text in questions:
            try:
                events = workspace.chat.ask(
                    user, text, chat=chat, sources=sources, model=model, images=pictures, approve=approver(yes)
                )
                chat_id, answer = _follow(events, live=not (as_json or batch) and sys.stderr.isatty())
            except InvalidInput as error:
                chat_id, answer = None, Answer("", Outcome.FAILED, notice=str(error))
            failed |= not wait_until_indexed(workspace, user, answer.tools) or answer.outcome is Outcome.FAILED
            if as_json:
                emit(_record(text, chat_id, answer))
            elif batch:
                say(one_line(" ".join([answer.text, *(f"[{c.number}] {c.passage.place}" for c in answer.citations)])))
            else:
                _print(answer)
            if answer.notice:
                warn(answer.notice)
            if chat_id and not (as_json or batch or chat):
                warn(f"To ask a follow-up, add: --chat {chat_id}")
    raise typer.Exit(int(failed))


def _follow(events: Generator["Started | AgentEvent", None, None], *, live: bool) -> tuple[str, Answer]:
    """On a terminal, show the answer as it is written, until the final text with its markers takes its place."""
    from rich import console, text
    from rich.live import Live

    from stillroom.chat.chat import Started

    chat_id, draft = "", ""
    with closing(events), Live(console=console.Console(stderr=True, quiet=not live), transient=True) as view:
        for event in events:
            match event:
                case Started():
                    chat_id = event.chat
                case ToolStarted():
                    view.update("")
                    view.stop()  # The call may ask for approval on this terminal.
                case Working():
                    view.start()
                    view.update(text.Text(f"{event.activity}…", style="dim"))
                case Reasoning():
                    view.update(text.Text("Thinking…", style="dim"))
                case Text():
                    view.update(text.Text(draft := draft + event.text))
                case Finished():
                    return chat_id, event.answer
    raise AssertionError("A turn ends in Finished")


def _print(answer: Answer) -> None:
    for call in answer.tools:
        warn(f"{call.tool_name}: {call.status}. {call.summary}")
    warn(f"Tool use: {changes_in_words(answer.tools)}.")
    if answer.text:
        say(answer.text)
    for citation in answer.citations:
        place = ", ".join(filter(None, (citation.passage.place, shorten(citation.passage.heading, 80))))
        say(f"\n[{citation.number}] {place}\n    “{shorten(citation.quote, 300)}”")


def _record(question: str, chat: str | None, answer: Answer) -> dict[str, Any]:
    return {
        "question": question,
        "answer": answer.text,
        "chat": chat,
        "outcome": answer.outcome,
        "notice": answer.notice,
        "citations": [{"number": c.number, "quote": c.quote, **hit(c.passage)} for c in answer.citations],
        "tools": [
            {
                "name": c.tool_name,
                "arguments": c.arguments,
                "status": c.status,
                "summary": c.summary,
                "changed": c.changed,
            }
            for c in answer.tools
        ],
        "model": answer.model,
        "first_token_seconds": round(answer.first_token_seconds, 3),
        "seconds": round(answer.seconds, 3),
        "reasoning": answer.reasoning,
        "timing": asdict(answer.timing),
    }
