"""`check`, `resume` and `export`."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from stillroom.chat.records import as_record
from stillroom.cli.answers import follow, print_answer, take_up
from stillroom.cli.options import Force, Json, SourceFilter, inputs, install_checker, install_embedder, require_free
from stillroom.cli.output import emit, warn
from stillroom.cli.signing_in import signed_in
from stillroom.core.errors import NotFound


def check(
    file: Annotated[Path, typer.Argument(help="Plain text or Markdown. - is stdin.")],
    sources: SourceFilter = None,
    as_json: Json = False,
) -> None:
    """Check each claim of a draft against the documents. It fails if any does not pass."""
    from stillroom.agent.events import Outcome

    draft = "\n".join(inputs(None, file, "draft"))
    with signed_in() as (workspace, user):
        install_embedder(workspace)
        install_checker(workspace)
        events = workspace.chat.ask(user, draft, sources=sources, is_draft=True)
        chat, answer = follow(events, live=sys.stderr.isatty())
    emit(as_record(draft, chat, answer)) if as_json else print_answer(answer)
    if answer.notice:
        warn(answer.notice)
    raise typer.Exit(int(answer.outcome is not Outcome.ANSWERED or any(mark.word for mark in answer.marks)))


def resume(as_json: Json = False) -> None:
    """Finish the long readings that were interrupted."""
    from stillroom.agent.events import Outcome

    failed = False
    with signed_in() as (workspace, user):
        if not (jobs := workspace.jobs.waiting(user)):
            warn("No reading is waiting.")
        for job in jobs:
            answer = take_up(workspace, job)
            emit(as_record(job.question, job.chat, answer)) if as_json else print_answer(answer)
            if answer.notice:
                warn(answer.notice)
            failed |= answer.outcome is not Outcome.ANSWERED
    raise typer.Exit(int(failed))


def export(
    chat: Annotated[str, typer.Argument(help="Its id, as `ask` gives it.")],
    file: Annotated[
        Path, typer.Argument(help="Ending in .docx, .pdf, .md; .csv for a table, .xlsx for a calculation.")
    ],
    answer: Annotated[int | None, typer.Option(min=1, metavar="N", help="Only the chat's Nth answer.")] = None,
    appendix: Annotated[bool, typer.Option(help="End a memo with the model, the tool calls and the hashes.")] = True,
    force: Force = False,
) -> None:
    """Write a chat as a memo, with a footnote for each citation."""
    require_free(file, force=force)
    with signed_in() as (workspace, user):
        turns = workspace.conversations.turns(user, chat)
        if answer and answer > len(turns):
            raise NotFound(f"That chat has only {len(turns)}.")
        workspace.chat_exports.write(
            user, chat, file, turns[answer - 1].id if answer else None, replace=force, appendix=appendix
        )
    warn(f"Wrote {file}, which is not encrypted.")
