"""`ask`."""

import sys
import threading
from pathlib import Path
from typing import Annotated

import typer

from stillroom.chat.records import as_record
from stillroom.cli.answers import follow, print_answer, take_up, tell_progress
from stillroom.cli.approval import Yes, approver
from stillroom.cli.models import pull_model
from stillroom.cli.options import Batch, Json, SourceFilter, Tag, inputs, install_checker, install_embedder, with_tagged
from stillroom.cli.output import emit, say, warn
from stillroom.cli.signing_in import signed_in
from stillroom.cli.tools import wait_until_indexed
from stillroom.core.errors import InvalidInput
from stillroom.core.text import one_line


def ask(
    question: Annotated[str | None, typer.Argument()] = None,
    batch: Batch = None,
    model: Annotated[
        str | None, typer.Option(metavar="ID-or-GGUF", help="An id is installed if it is missing.")
    ] = None,
    sources: SourceFilter = None,
    documents: Annotated[
        list[str] | None,
        typer.Option("--document", metavar="NAME", help="Ask of this one alone. May be repeated. The chat keeps it."),
    ] = None,
    tag: Tag = None,
    look_further: Annotated[bool, typer.Option("--look-further", help="Read more, and think if it can.")] = False,
    agent: Annotated[str | None, typer.Option(metavar="NAME", help="By default the chat's, or else the first.")] = None,
    skills: Annotated[list[str] | None, typer.Option("--skill", metavar="NAME", help="May be repeated.")] = None,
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

    from stillroom.agent.events import Answer, Outcome
    from stillroom.chat.attachments import read_images

    if batch and chat:
        raise typer.BadParameter("Each line of a batch is a new chat, so --chat cannot go with --batch.")
    questions, failed = inputs(question, batch, "question"), False
    with signed_in() as (workspace, user):
        if vault:
            workspace.switches.hold_vault_mode()
        loaded = workspace.agents.load(user)
        if agent:
            loaded.find(agent)
        for problem in loaded.broken:
            warn(problem)
        if workspace.sources.select(user, sources):
            install_embedder(workspace)
        if model:
            pull_model(workspace, user, model)
        if model or workspace.models.current(user):
            install_checker(workspace)
        documents = with_tagged(workspace, tag, sources, documents)
        pictures = read_images(images or ())
        with Console(stderr=True, quiet=not sys.stderr.isatty()).status("Loading the model…"):
            workspace.chat.warm(user, threading.Event(), model, agent)
        for text in questions:
            try:
                events = workspace.chat.ask(
                    user,
                    text,
                    chat=chat,
                    sources=sources,
                    documents=documents,
                    look_further=look_further,
                    model=model,
                    agent=agent,
                    skills=skills,
                    images=pictures,
                    approve=approver(yes),
                    progress=tell_progress,
                    may_defer=True,
                )
                chat_id, answer = follow(events, live=not (as_json or batch) and sys.stderr.isatty())
                if answer.outcome is Outcome.UNDER_WAY and (job := workspace.jobs.next(user, chat_id)):
                    warn(answer.tools[-1].summary)
                    answer = take_up(workspace, job, model)
            except InvalidInput as error:
                chat_id, answer = None, Answer("", Outcome.FAILED, notice=str(error))
            failed |= not wait_until_indexed(workspace, user, answer.tools) or answer.outcome is Outcome.FAILED
            if as_json:
                emit(as_record(text, chat_id, answer))
            elif batch:
                say(one_line(" ".join([answer.flagged_text, *(f"[{c.number}] {c.place}" for c in answer.citations)])))
            else:
                print_answer(answer)
            if answer.notice:
                warn(answer.notice)
            if chat_id and not (as_json or batch or chat):
                warn(f"To ask a follow-up, add: --chat {chat_id}")
    raise typer.Exit(int(failed))
