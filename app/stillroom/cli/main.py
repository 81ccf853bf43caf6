"""The `stillroom` command."""

import io
import os
import sys
from contextlib import closing
from pathlib import Path
from typing import Annotated

import typer

from stillroom.cli import (
    adding,
    agents,
    ask,
    audit,
    backup,
    chains,
    chats,
    comparing,
    connect,
    credentials,
    doctor,
    documents,
    languages,
    models,
    notes,
    privacy,
    recovery,
    references,
    reviews,
    search,
    serving,
    skills,
    sources,
    team,
    tools,
    trash,
    users,
)
from stillroom.cli.output import warn
from stillroom.cli.settings import settings
from stillroom.core.errors import StillroomError
from stillroom.core.faults import describe, keep_log
from stillroom.core.paths import Folders

app = typer.Typer(
    help="Ask questions of your private documents. With no command, or with files, this opens the window.",
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
_COMMANDS = (adding.add, documents.show, documents.original, search.search, ask.ask, settings, privacy.vault)
for command in (
    *_COMMANDS,
    chats.check,
    chats.resume,
    chats.export,
    comparing.compare,
    backup.backup,
    backup.restore,
    backup.rescue,
    serving.serve,
    serving.mcp,
    doctor.doctor,
):
    app.command()(command)
app.add_typer(models.app, name="model")
app.add_typer(sources.app, name="source")
app.add_typer(reviews.app, name="review")
app.add_typer(notes.app, name="note")
app.add_typer(notes.tags, name="tag")
app.add_typer(references.app, name="reference")
app.add_typer(trash.app, name="trash")
app.add_typer(languages.app, name="language")
app.add_typer(tools.app, name="tool")
app.add_typer(connect.app, name="connect")
app.add_typer(credentials.app, name="credential")
app.add_typer(agents.app, name="agent")
app.add_typer(skills.app, name="skill")
app.add_typer(chains.app, name="chain")
app.add_typer(serving.keys, name="key")
app.add_typer(users.app, name="user")
app.add_typer(team.app, name="team")
app.add_typer(audit.app, name="audit")
app.add_typer(privacy.app, name="privacy")
app.add_typer(recovery.app, name="recovery")


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        typer.echo(f"Stillroom {version('stillroom')}")
        raise typer.Exit


@app.callback()
def options(
    debug: Annotated[bool, typer.Option("--debug", help="Show a traceback on failure.")] = False,
    version: Annotated[bool, typer.Option("--version", help="Show the version.", callback=_show_version)] = False,
) -> None:
    """`main` acts on `--debug`, wherever it stands. It is declared here for the help text."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="replace")
    words = sys.argv[1:]
    debug = "--debug" in words[: words.index("--") if "--" in words else None]
    if debug:
        words.remove("--debug")
    keep_log(Folders.from_environment().home)
    try:
        if _names_only_files(words):
            sys.exit(_open_window([Path(word) for word in words]))
        app(words, prog_name="stillroom")
    except Exception as error:
        if debug:
            raise
        warn(describe(error))
        sys.exit(1)


def _names_only_files(words: list[str]) -> bool:
    """The commands are listed last, because that is slow."""
    exist = all(Path(word).exists() for word in words)
    return not words or (exist and words[0] not in typer.main.get_group(app).commands)


def _open_window(files: list[Path]) -> int:
    if sys.platform == "linux" and not any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"))):
        raise StillroomError("There is no display to open the window on. For the commands, see: stillroom --help")
    from stillroom.desktop.instance import Instance

    with closing(Instance(Folders.from_environment().home)) as instance:
        if not instance.claim_or_hand_over(files):
            return 0
        from stillroom.desktop.app import run

        return run(files, instance)
